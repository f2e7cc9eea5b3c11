"""Xiong and Nie's Table 1 from its printed figures alone, and beside 100 runs of each trainer.

`findrun` finds which run after start-up each row was, and `compare` shows whether it was typical.
"""

from argparse import ArgumentParser

from common.figures import save_and_show
from common.xiong_nie import TABLE_1, P, T, listing

from nntoolbox import compare, findrun, release

parser = ArgumentParser(description=__doc__)
parser.add_argument("--runs", type=int, default=100, help="of each trainer (default: 100)")
parser.add_argument("--jobs", type=int, default=-1, help="workers (default: every core)")
options = parser.parse_args()

release("R14")
nets, paper = {}, {}
for trainFcn, (limit, epochs, mse) in TABLE_1.items():
    nets[trainFcn] = listing(trainFcn, limit)
    paper[trainFcn] = {"epochs": epochs, "perf": mse}
    match = findrun(nets[trainFcn], P, T, **paper[trainFcn], n_jobs=options.jobs)
    print(f"{trainFcn}: {match}\n")

study = compare(nets, P, T, runs=options.runs, n_jobs=options.jobs).against(paper)
print(study)
save_and_show(xiong_nie_spread=study.plot())
