"""Compiled loops against the ordinary way: the same variables, output and errors."""

import _thread
import contextlib
import importlib.util
import io
import re
import shutil
import threading
import time
from pathlib import Path

import numpy as np
import pytest

from nntoolbox.cli import main
from nntoolbox.matlab import Session
from nntoolbox.matlab.native.hot import WorkCount
from nntoolbox.matlab.runtime.failures import ScriptError
from nntoolbox.matlab.values.bases import Opaque
from nntoolbox.matlab.values.dtypes import nd

pytest.importorskip("llvmlite")

BENCHMARKS = Path(__file__).parents[2] / "benchmarks" / "loops"

_spec = importlib.util.spec_from_file_location("p", Path(__file__).with_name("loop_programs.py"))
programs = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(programs)


class Run:
    """A script's outcome. If it is `eager`, each loop is compiled after its first pass."""

    def __init__(self, source, folder, eager):
        (script := folder / "script.m").write_text(source)
        printed, self.error = io.StringIO(), None
        with (
            pytest.MonkeyPatch.context() as patch,
            contextlib.redirect_stdout(printed),
            contextlib.redirect_stderr(printed),
            Session(folder) as session,
        ):
            patch.setenv("NNTOOLBOX_FAST", str(int(eager)))
            counter = session.part(WorkCount)
            counter.make_eager()
            try:
                session.run(script)
            except ScriptError as error:
                self.error = str(error)
            session.execute("draws = [rand randn];")
        self.variables, self.printed = session.variables, printed.getvalue()
        self.hot = [place for place in counter.places.values() if place.compilations]


def assert_same(ours, expected, name):
    if isinstance(expected, Opaque):
        assert repr(ours) == repr(expected), name
        return
    a, b = nd(ours), nd(expected)
    assert (a.dtype, a.shape) == (b.dtype, b.shape), name
    if a.dtype.hasobject:
        for field in a.dtype.names or [...]:
            for x, y in zip(a[field].flat, b[field].flat):
                assert_same(x, y, f"{name} {field}")
    elif a.dtype.kind in "fc":
        closeness = 1e-9 if a.dtype != np.float32 else 1e-5
        np.testing.assert_allclose(a, b, closeness, closeness, err_msg=name)
    else:
        np.testing.assert_array_equal(a, b, err_msg=name)


def compared(source, folder):
    """Return the compiled run of a script, which must agree with the ordinary one."""
    compiled, ordinary = Run(source, folder, eager=True), Run(source, folder, eager=False)
    assert compiled.error == ordinary.error
    assert compiled.printed == ordinary.printed
    assert compiled.variables.keys() == ordinary.variables.keys()
    for name, value in ordinary.variables.items():
        assert_same(compiled.variables[name], value, name)
    return compiled


@pytest.mark.parametrize(("seed", "hazard"), list(enumerate(programs.HAZARDS)))
def test_random_programs(seed, hazard, tmp_path):
    compared(programs.program(seed, hazard), tmp_path)


@pytest.mark.parametrize("seed", range(0, len(programs.ANY_SIZE), 3))
def test_statements_on_arrays_of_any_sizes(seed, tmp_path):
    compared(programs.program_of_any_sizes(seed), tmp_path)


@pytest.mark.parametrize("script", sorted(BENCHMARKS.glob("*.m")), ids=lambda path: path.stem)
def test_students_loops_are_compiled_but_for_their_output(script, tmp_path):
    shortened = re.sub(r"(= |:)\d{4,}|(passes = )80|(1:)135", r"\1\2\g<3>4", script.read_text())
    shortened = re.sub(r"epochs = \d+", "epochs = 3", shortened)
    shutil.copytree(BENCHMARKS / "functions", tmp_path, dirs_exist_ok=True)
    run = compared(shortened.replace("N = 250", "N = 20").replace("(300,", "(20,"), tmp_path)
    assert run.error is None
    assert any(place.kernel for place in run.hot)
    left = {reason.split()[0] for place in run.hot for _, reason in place.ordinary}
    assert left <= {"fprintf", "disp", "randperm"}


@pytest.mark.parametrize(
    "seeding",
    ["rng(1)", "rand('state', 3); randn('seed', 2)", "rng(2, 'v4')", "rng(2, 'v5normal')"],
)
def test_the_random_stream_is_the_same(seeding, tmp_path):
    source = f"""{seeding}; r = 1:3;
        for k = 1:400
            x(k) = rand + sum(randn(1, 2));
            y(k) = sqrt(sum(rand(1, 90)) - 40);
            if mod(k, 70) == 0, p = randperm(5); end
            if k == 150, z = normrnd(0, 1); kept = rng; end
            if k == 300, rng(kept); end
            y = real(y);
        end"""
    assert compared(source, tmp_path).hot


def test_large_arrays_are_changed_in_place_but_never_through_a_copy(tmp_path):
    source = """global G; G = rand(60); A = rand(50, 60)'; B = A; s.W = A; V = rand(20, 20, 9);
        for k = 1:12
            A(k, :) = A(k + 1, :) + B(k, :); s.W(k, 2) = k; G(k) = peek(k); V(:, 1, 3) = k;
            if k == 4, t = s; C = A; f = @(j) A(j, 1); end
            if k == 6, B = A; end
            if k == 8, A(2, :) = []; end
            if k > 5, y(k) = f(k) + t.W(k, 2) + C(k); end
            if k == 10, A(70, 3) = 1; end
            total(k) = sum(A(:)) + sum(sum(A * A' * A));
        end
        function y = peek(k)
        global G
        y = G(max(k - 1, 1)) + evalin('base', 'A(k, 1)');
        end"""
    assert compared(source, tmp_path).hot


def test_nested_functions_see_what_a_compiled_loop_has_assigned(tmp_path):
    source = """[a, b] = outer();
        function [total, seen] = outer()
        total = 0; seen = []; step = 1;
        for k = 1:20
            total = total + step;
            note();
        end
            function note()
            seen(end + 1) = total; step = step + 1;
            end
        end"""
    assert compared(source, tmp_path).variables["a"] == 210


def test_an_error_in_an_inlined_function_has_the_same_lines(tmp_path):
    (tmp_path / "pick.m").write_text("function y = pick(x, k)\ny = 2 * x(k);\n")
    run = compared("x = 1:5;\nfor k = 1:9\n  s = k;\n  y = pick(x, k);\nend", tmp_path)
    assert re.findall(r"\w+\.m:\d", run.error) == ["pick.m:2", "script.m:4"]
    assert run.variables["s"] == 6
    assert run.hot


def test_functions_that_are_called_from_outside_a_loop_are_compiled(tmp_path):
    source = """c = 3; f = @(x) sum(sqrt(x - 0.1) * c);
        a = arrayfun(@(k) f(rand(1, 2)), 1:30);
        b = arrayfun(@(k) cost(k, [1 2]), 1:30);
        [d, e] = arrayfun(@cost, 1:30);
        function [y, n] = cost(k, w)
        persistent calls
        if isempty(calls), calls = 0; end
        if nargin < 2, w = 5; end
        calls = calls + 1; n = calls; y = 0;
        for j = 1:k
            y = y + sum(w * j);
            if y > 100, return; end
        end
        y = -y;
        if k > 28, y = cost(k - 20, w); end
        end"""
    compiled = {type(place.site.node).__name__ for place in compared(source, tmp_path).hot}
    assert compiled >= {"Function", "Lambda"}


def test_a_function_file_that_changes_is_read_again(tmp_path):
    source = """for k = 1:8
            if k == 1 || k == 5
                f = fopen('gain.m', 'w'); fprintf(f, 'function y = gain(x)\\ny = %d * x;', k);
                fclose(f); rehash;
            end
            y(k) = gain(k);
        end"""
    assert nd(compared(source, tmp_path).variables["y"])[0, -1] == 40


def test_ctrl_c_ends_an_endless_loop_and_keeps_its_variables(monkeypatch):
    monkeypatch.delenv("NNTOOLBOX_FAST", raising=False)
    with Session() as session:
        places = session.part(WorkCount).places

        def interrupt_once_running():
            while not any(place.kernel and place.kernel.is_running for place in [*places.values()]):
                time.sleep(0.01)
            time.sleep(0.02)
            _thread.interrupt_main()

        threading.Thread(target=interrupt_once_running, daemon=True).start()
        with pytest.raises(KeyboardInterrupt):
            session.execute("n = 0; while true, n = n + 1; end")
        assert session["n"] > 1e5


def test_a_short_loop_is_not_compiled(monkeypatch):
    monkeypatch.delenv("NNTOOLBOX_FAST", raising=False)
    with Session() as session:
        session.execute("s = 0; for k = 1:2000, s = s + k; end")
        assert [place.compilations for place in session.part(WorkCount).places.values()] == [0]


def test_the_profile_names_slow_lines_and_what_was_not_compiled(tmp_path, capsys, monkeypatch):
    monkeypatch.delenv("NNTOOLBOX_FAST", raising=False)
    (script := tmp_path / "slow.m").write_text(
        "s = 0;\nfor k = 1:1e5\n  s = s + sqrt(k);\n  if k == 9e4, x = svd(rand(50)); end\nend\n"
    )
    assert main(["run", "--profile", str(script)]) == 0
    _, *others = capsys.readouterr().err.splitlines()
    assert any(line.endswith("slow.m:4: if k == 9e4, x = svd(rand(50)); end") for line in others)
    assert others[-2:] == [
        "The loop at slow.m:2 was compiled.",
        "  slow.m:4 runs the ordinary way: svd is not compiled.",
    ]
