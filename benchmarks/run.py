"""Run every benchmark, one after another. The peers come with the extra `benchmarks`."""

import subprocess
import sys
from pathlib import Path

SCRIPTS = [
    "speed",
    "long_runs",
    "process",
    "trainers",
    "families",
    "study",
    "estimators",
    "files",
    "porter",
    "hot_loops",
]

if __name__ == "__main__":
    for name in sys.argv[1:] or SCRIPTS:
        print(f"## {name}\n", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
