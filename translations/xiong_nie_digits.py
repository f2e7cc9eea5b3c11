"""Xiong and Nie, "BP Neural Network principle and MATLAB Simulation": the listing, and Fig. 2.

A 25-10-4 network learns the binary codes of ten digits drawn on a 5×5 grid.
"""

import numpy as np
from common.figures import save_and_show

from nntoolbox import *

release("R14")  # ours: the paper's toolbox is version 4.0, that of MATLAB 7.0

le0 = [1, 1, 1, 1, 1, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1]
le1 = [0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0]
le2 = [1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 1]
le3 = [1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1]
le4 = [1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
le5 = [1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1]
le6 = [1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1]
le7 = [1, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0]
le8 = [1, 1, 1, 1, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1]
le9 = [1, 1, 1, 1, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1]
# A list is neither row nor column, so column_stack stands for the listing's transposes.
P = np.column_stack([le0, le1, le2, le3, le4, le5, le6, le7, le8, le9])
T = np.array([[0, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0], [0, 0, 1, 1], [0, 1, 0, 0],
              [0, 1, 0, 1], [0, 1, 1, 0], [0, 1, 1, 1], [1, 0, 0, 0], [1, 0, 0, 1]]).T  # fmt: skip

# Ours: Fig. 2 is of the 13th network made after MATLAB started, so make the 12 before it.
for _ in range(12):
    newff(minmax(P), [10, 4], ["logsig", "logsig"], "trainlm")

# Two pixels are the same in all ten digits, so two of the ranges in minmax(P) are empty.
net = newff(minmax(P), [10, 4], ["logsig", "logsig"], "trainlm")
net.trainParam.epochs = 5000
net.trainParam.goal = 0.1
net.trainParam.lr = 0.01  # trainlm has no learning rate
# The next two are not parameters. MATLAB ignores them in silence, and nntoolbox warns.
net.trainParam.mm = 0.95  # the momentum is mc
net.trainParam.er = 1.05  # the error ratio is max_perf_inc
net, tr = train(net, P, T)  # tr is ours: MATLAB draws Fig. 2 while it trains

# Ours from here on. The goal is met, but does the network read the digits?
wrong = np.flatnonzero((sim(net, P).round() != T).any(axis=0))
print("Digits that it reads wrongly:", *wrong)
save_and_show(xiong_nie_fig2=plotperform(tr))
