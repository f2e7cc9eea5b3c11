"""Print a pin for the oldest version of each library that users install, extras included."""

import re
import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"]
for_users = re.findall(r"\w+", extras["all"][0].partition("[")[2])

for requirement in [*project["dependencies"], *(x for name in for_users for x in extras[name])]:
    if not (found := re.match(r"([\w.-]+)>=([\w.]+)", requirement)):
        sys.exit(f"pyproject.toml gives no oldest version in {requirement!r}.")
    print(f"{found[1]}=={found[2]}")
