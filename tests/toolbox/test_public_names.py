"""The whole public interface, name by name."""

import ast
import builtins
import inspect
import pkgutil
import subprocess
import sys
from pathlib import Path

import nntoolbox
from nntoolbox.training.trainers import TRAINERS

PUBLIC = {name: getattr(nntoolbox, name) for name in nntoolbox.__all__}


def test_names_are_unique_and_shadow_no_built_in():
    assert len(PUBLIC) == len(nntoolbox.__all__)
    assert set(PUBLIC) & set(dir(builtins)) == set()


def test_everything_has_its_own_name_and_a_docstring():
    assert [name for name, x in PUBLIC.items() if x.__name__ != name or not x.__doc__] == []


def test_everything_has_an_example():
    assert [name for name, x in PUBLIC.items() if ">>> " not in x.__doc__] == []


def test_networks_are_made_and_run_through_real_signatures():
    makers = [x for name, x in PUBLIC.items() if name.startswith("new") or name.endswith("net")]
    trainers = [x for name, x in PUBLIC.items() if name.startswith("train")]
    for function in [*makers, *trainers, nntoolbox.sim, nntoolbox.adapt]:
        text = str(inspect.signature(function))
        assert "*arguments" not in text and not text.endswith(("-> Any", ")")), function.__name__


def test_each_trainer_gives_its_parameters_and_source():
    for name, trainer in TRAINERS.entries.items():
        wanted = ["References", *(f"trainParam.{x} =" for x in trainer.own)]
        assert [x for x in wanted if x not in PUBLIC[name].__doc__] == []


def test_no_module_shares_its_name_with_an_export():
    root = Path(nntoolbox.__file__).parent
    packages = [str(path.parent) for path in root.rglob("__init__.py")]
    assert {module.name for module in pkgutil.iter_modules(packages)} & set(PUBLIC) == set()


def test_heavy_libraries_wait_for_their_first_use():
    script = "import sys; from nntoolbox import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"scipy", "matplotlib", "tqdm", "joblib", "pandas", "sklearn"} & set(loaded) == set()


def test_editors_can_see_the_names():
    """They read source without running it, so a computed ``__all__`` would hide its names."""
    for file in Path(nntoolbox.__file__).parent.rglob("*.py"):
        for node in ast.parse(file.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
                assert all(isinstance(name, ast.Constant) for name in node.value.elts), file
