"""Time whole processes, from start to exit, and measure the memory of a large job."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import duration, least_time, print_table

DATA = """
import numpy as np
from workloads import Workload
job = Workload("lm", {sizes}, {samples}, {epochs})
x, t, layers = job.data()
"""
OURS = DATA + "import ours; ours.nntoolbox(job, x, t, layers)()"
SCIPY = DATA + "import peers; peers.scipy(job, x, t, layers)()"
PEAK = "\nprint([x.split()[1] for x in open('/proc/self/status') if x.startswith('VmHWM')][0])"
SCRIPT = """
x = rands(13, 506); t = sin(sum(x));
net = newff(minmax(x), [10 1], {'tansig', 'purelin'}, 'trainlm');
net.trainParam.epochs = 20;
net = train(net, x, t);
"""


def main():
    with tempfile.TemporaryDirectory() as folder:
        # An installed package has its bytecode compiled, so this one gets that too.
        env = {k: x for k, x in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
        env |= {"PYTHONPYCACHEPREFIX": folder}

        def python(*arguments):
            command = [sys.executable, *arguments]
            return subprocess.check_output(command, env=env, cwd=Path(__file__).parent, text=True)

        script = Path(folder, "script.m")
        script.write_text(SCRIPT)
        small = {"sizes": (13, 10, 1), "samples": 506, "epochs": 20}
        commands = {
            "SciPy script": ["-c", SCIPY.format(**small)],
            "nntoolbox script": ["-c", OURS.format(**small)],
            "`nntoolbox run script.m`": ["-m", "nntoolbox", "run", script],
            "`import numpy` alone": ["-c", "import numpy"],
        }
        times = {name: least_time(lambda x=x: python(*x), 2) for name, x in commands.items()}
        rows = [[k, duration(x), f"{times['SciPy script'] / x:.1f}×"] for k, x in times.items()]
        print_table(["Import, build, 20 trainlm epochs of 13-10-1 × 506", "Time", "Speed"], rows)

        if sys.platform == "linux":
            large = OURS.format(sizes=(10, 50, 1), samples=200_000, epochs=2)
            peak = int(python("-c", large + PEAK)) / 1024
            print(f"trainlm on 10-50-1 × 200,000 peaks at {peak:.0f} MiB, data included.\n")


if __name__ == "__main__":
    main()
