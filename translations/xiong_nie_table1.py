"""Xiong and Nie, "BP Neural Network principle and MATLAB Simulation": Table 1.

The paper gives no seed, and needs none: its rows are those of the listing run again and again
in one MATLAB, with the trainer changed. Each `newff` takes the next numbers of the random
stream, so a row depends only on how many networks came before it. xiong_nie_spread.py finds
those counts from the printed figures.
"""

from common.xiong_nie import TABLE_1, P, T, listing

from nntoolbox import release, train

NETWORK = {"traingd": 7, "traingdm": 9, "trainlm": 13, "traingdx": 14, "traingda": 15}
ROW = "{:<8}  {:>7}  {:>12}  {:>6}  {:>9}  {:>9}  {}"

print("Xiong and Nie, Table 1\n")
print(ROW.format("Trainer", "Network", "Paper epochs", "Ours", "Paper mse", "Ours", "Equal"))
for trainFcn, (limit, paper_epochs, paper_mse) in TABLE_1.items():
    release("R14")  # start MATLAB 7.0 afresh
    for _ in range(NETWORK[trainFcn]):
        net = listing(trainFcn, limit)
    net, tr = train(net, P, T)

    epochs, mse = tr.num_epochs, f"{tr.perf[-1]:g}"  # six digits, as MATLAB prints it
    equal = "yes" if (epochs, mse) == (paper_epochs, paper_mse) else "NO"
    print(ROW.format(trainFcn, NETWORK[trainFcn], paper_epochs, epochs, paper_mse, mse, equal))
