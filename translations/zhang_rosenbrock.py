"""Zhang, "System Identification with BP Neural Network": listing (3), for Rosenbrock's function.

Two hidden layers of 4 neurons learn it from a 9×9 grid, and are tested on one of 361×361.
"""

import matplotlib.pyplot as plt
import numpy as np
from common.figures import save_and_show

from nntoolbox import rand  # it starts as MATLAB's does, so the weights are MATLAB's

LIMIT = 5000  # ours: the listing has no epoch limit, and some settings never converge

wi = rand(4, 2)
wh = rand(4, 4)
wo = rand(4, 1).ravel()  # ravel makes a column a plain vector, so that temp2'*wo is temp2 @ wo
theta1 = rand(4, 1).ravel()
theta2 = rand(4, 1).ravel()
theta3 = rand(1)
d = np.zeros((9, 9))
y = np.zeros((9, 9))
u = 0.2
x1 = np.linspace(-5, 5, 9)  # -5:10/8:5
x2 = x1
T = 0
e = 1
E = [0]
while e > 0.0001 and T < LIMIT:
    for m in range(9):  # positions count from 0
        for n in range(9):
            # The inputs are x1[m] and x2[n], but the first term has m and n the other way round.
            # So the target is not the function of the inputs that the text names.
            d[m, n] = (100 * (x2[m] - x1[n] ** 2) ** 2 + (1 - x1[m]) ** 2) / 90036
            s1 = x1[m] * wi[:, 0] + x2[n] * wi[:, 1] - theta1
            temp1 = 1 / (1 + np.exp(-s1))
            s2 = wh @ temp1 - theta2
            temp2 = 1 / (1 + np.exp(-s2))
            y[m, n] = temp2 @ wo
            delta3 = (d[m, n] - y[m, n]) * 1
            delta2 = delta3 * wo * temp2 * (1 - temp2)
            # Our copy of the paper has lost its transposes. This one follows from its formula.
            delta1 = temp1 * (1 - temp1) * (wh.T @ delta2)
            wo = wo + u * delta3 * temp2
            wh = wh + np.outer(u * delta2, temp1)  # u*delta2*temp1'
            wi[:, 0] = wi[:, 0] + u * delta1 * x1[m]
            wi[:, 1] = wi[:, 1] + u * delta1 * x2[n]
            theta3 = theta3 - u * delta3  # updated, but never used
            theta2 = theta2 - u * delta2
            theta1 = theta1 - u * delta1
    # y was taken while the weights moved, so e is not the final network's error.
    e = 1 / 81 * 1 / 2 * np.sum((d - y) ** 2)
    E.append(e)
    T = T + 1

x1_check = np.linspace(-5, 5, 361)
x2_check = x1_check
d_ori = np.zeros((361, 361))
y_bp = np.zeros((361, 361))
for m in range(361):
    for n in range(361):
        d_ori[m, n] = 100 * (x2_check[m] - x1_check[n] ** 2) ** 2 + (1 - x1_check[m]) ** 2
        s1 = x1_check[m] * wi[:, 0] + x2_check[n] * wi[:, 1] - theta1
        temp1 = 1 / (1 + np.exp(-s1))
        s2 = wh @ temp1 - theta2
        temp2 = 1 / (1 + np.exp(-s2))
        y_bp[m, n] = temp2 @ wo * 90036
error = d_ori - y_bp

figure = plt.figure(figsize=(6, 8))
grid = np.meshgrid(x1_check, x2_check)  # surf makes this for itself
plt.subplot(2, 1, 1, projection="3d", title="The system").plot_surface(*grid, d_ori, cmap="viridis")
plt.subplot(2, 1, 2, projection="3d", title="The network").plot_surface(*grid, y_bp, cmap="viridis")

# Ours from here on.
print(f"T = {T}" + (" (the limit: the goal was not met)" if e > 0.0001 else ""))
print(f"e = {e:.12g}")
print(f"Largest test error = {np.abs(error).max():.12g}")
save_and_show(zhang_rosenbrock=figure)
