"""Zhang, "System Identification with BP Neural Network": listing (1), for sin x.

The listing's opening comment says 4 hidden neurons. Its code has 5, and so has this.
"""

import math

import matplotlib.pyplot as plt
import numpy as np
from common.figures import save_and_show

from nntoolbox import rand  # it starts as MATLAB's does, so the weights are MATLAB's

LIMIT = 50000  # ours: the listing has no epoch limit, and some settings never converge

# The last hundred epochs are chaotic: one rounding that differs changes T. So that every processor
# rounds alike, this uses the C library's exp, and np.sum for the product x1'*wo.
exp = np.vectorize(math.exp, otypes=[float])

x = np.linspace(0, 2 * np.pi, 9)  # 0:2*pi/8:2*pi
d = np.sin(x)
y = np.zeros(9)
n = 9
wi = rand(5, 1).ravel()  # ravel makes a column a plain vector
wo = rand(5, 1).ravel()
theta1 = rand(5, 1).ravel()
theta2 = rand(1)
s1 = np.zeros(5)
x1 = np.zeros(5)
u = 0.2
e = 10
T = 0
E = [0]  # so the curve starts from a 0 that is no error
while e > 0.01 and T < LIMIT:
    for i in range(n):  # positions count from 0
        s1 = x[i] * wi - theta1
        x1 = 1 / (1 + exp(-s1))
        y[i] = np.sum(x1 * wo) - theta2
        delta2 = (d[i] - y[i]) * 1
        delta1 = (delta2 * wo) * x1 * (1 - x1)
        wo = wo + u * delta2 * x1
        wi = wi + u * delta1 * x[i]
        theta2 = theta2 - u * delta2
        theta1 = theta1 - u * delta1
    error = y - d  # y was taken while the weights moved, so e is not the final network's error
    e = 1 / 2 * np.sum(error**2)
    E.append(e)
    T = T + 1

x_check = np.linspace(0, 2 * np.pi, 361)
d_check = np.sin(x_check)
y_bp = np.zeros(361)
for i in range(361):
    s_bp = x_check[i] * wi - theta1
    x1_bp = 1 / (1 + exp(-s_bp))
    y_bp[i] = np.sum(x1_bp * wo) - theta2
error_bp = d_check - y_bp

figure = plt.figure(layout="constrained")
plt.subplot(2, 1, 1)
plt.plot(E)
plt.title("E against the epoch (n=5)")
plt.ylabel("E = sum((d - y)²) / 2")
plt.xlabel("Epoch")
plt.subplot(2, 1, 2)
plt.plot(x_check, d_check, "r.", x_check, y_bp, "b-")
plt.title("The system and the network (n=5)")
plt.xlabel("x")
plt.ylabel("y")
plt.legend(["desired output", "network output"])

# Ours from here on.
print(f"T = {T}" + (" (the limit: the goal was not met)" if e > 0.01 else ""))
print(f"e = {e:.12g}")
print(f"Largest test error = {np.abs(error_bp).max():.12g}")
save_and_show(zhang_sine=figure)
