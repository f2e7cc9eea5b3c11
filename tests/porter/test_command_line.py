import signal
import subprocess
import sys

import pytest
from matplotlib import pyplot

from nntoolbox.cli import main
from nntoolbox.files import load


@pytest.fixture
def script(tmp_path):
    (tmp_path / "data.txt").write_text("1 2 3\n")
    (tmp_path / "half.m").write_text("function y = half(x)\ny = x / 2;")
    path = tmp_path / "作业 1.m"
    path.write_text("load data.txt\nx = half(data); u = rand;\nfprintf('%g\\n', sum(x))")
    return path


def test_what_port_writes_runs_alone_and_prints_what_run_prints(script, capsys):
    assert main(["run", str(script)]) == 0
    assert capsys.readouterr().out == "3\n"
    assert main(["port", str(script)]) == 0
    command = [sys.executable, script.with_suffix(".py")]
    assert subprocess.check_output(command, cwd=script.parent, text=True) == "3\n"


def test_run_leaves_nothing_beside_the_script(script):
    before = set(script.parent.iterdir())
    main(["run", str(script)])
    assert set(script.parent.iterdir()) == before


def test_port_replaces_files_only_by_force(script, capsys):
    mine = script.with_name("half.py")
    mine.write_text("mine")
    assert main(["port", str(script)]) == 1
    assert "--force" in capsys.readouterr().err
    assert mine.read_text() == "mine"
    assert not script.with_suffix(".py").exists()
    assert main(["port", str(script), "-o", str(script.parent / "out")]) == 0
    assert main(["port", str(script), "--force"]) == 0
    assert mine.read_text() == (script.parent / "out" / "half.py").read_text()


def test_save_and_release(script, tmp_path):
    saved = tmp_path / "final.mat"
    assert main(["run", str(script), "--save", str(saved), "--release", "R14"]) == 0
    assert load(saved).x.tolist() == [[0.5, 1, 1.5]]
    assert load(saved).u == pytest.approx(0.9501, abs=1e-4)


def test_figures_are_saved(tmp_path):
    (tmp_path / "a.m").write_text("plot(1:3); figure(4); bar(1:3)")
    assert main(["run", str(tmp_path / "a.m"), "--figures", str(tmp_path / "out")]) == 0
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == [
        "figure1.png",
        "figure4.png",
    ]


def test_encoding_overrides_detection(tmp_path, capsys):
    (tmp_path / "a.m").write_bytes("disp('ş')".encode("cp1254"))
    assert main(["run", str(tmp_path / "a.m"), "--encoding", "cp1254"]) == 0
    assert capsys.readouterr().out == "ş\n"


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (None, [], "no such file"),
        ("x = y(", [], "a.m:1: syntax error"),
        ("simset(1)", [], "Simulink is not supported.\n  at a.m:1"),
        ("x = 1;", ["--release", "R99"], "R99"),
        ("x = 1;", ["--encoding", "klingon"], "klingon"),
    ],
)
def test_failures_are_messages_and_not_tracebacks(tmp_path, capsys, source, options, message):
    if source:
        (tmp_path / "a.m").write_text(source)
    assert main(["run", str(tmp_path / "a.m"), *options]) == 1
    assert message in capsys.readouterr().err


def test_python_dash_m_is_the_same_command(script):
    command = [sys.executable, "-m", "nntoolbox", "run", script]
    assert subprocess.check_output(command, text=True) == "3\n"


@pytest.mark.parametrize(("backend", "has_screen"), [("svg", True), ("agg", False)])
def test_figures_are_shown_or_their_loss_is_told(
    tmp_path, monkeypatch, capsys, backend, has_screen
):
    shown = []
    monkeypatch.setattr(pyplot, "get_backend", lambda: backend)
    monkeypatch.setattr(pyplot, "pause", lambda seconds: None)
    monkeypatch.setattr(pyplot, "show", lambda: shown.extend(pyplot.get_fignums()))
    (tmp_path / "a.m").write_text("plot(1); drawnow; figure(3); plot(2); close(1)")
    assert main(["run", str(tmp_path / "a.m")]) == 0
    assert shown == [3] * has_screen
    assert ("--figures" in capsys.readouterr().err) != has_screen


def test_path_adds_a_folder(script, tmp_path, capsys):
    (tmp_path / "lib").mkdir()
    (tmp_path / "half.m").rename(tmp_path / "lib" / "half.m")
    assert main(["run", str(script)]) == 1
    assert main([str(script), "--path", str(tmp_path / "lib")]) == 0
    assert capsys.readouterr().out == "3\n"


def test_what_there_is_is_kept_after_an_error(tmp_path):
    (tmp_path / "a.m").write_text("x = 2; plot(1:3); error('late')")
    options = ["--save", str(tmp_path / "x.mat"), "--figures", str(tmp_path / "out")]
    assert main(["run", str(tmp_path / "a.m"), *options]) == 1
    assert load(tmp_path / "x.mat").x == 2
    assert (tmp_path / "out" / "figure1.png").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_variables_are_saved_after_a_signal(tmp_path, stop):
    (tmp_path / "a.m").write_text("x = 2; fprintf(2, 'on\\n'); while true, x = 2; end")
    command = [sys.executable, "-m", "nntoolbox", "run", "a.m", "--save", "x.mat"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as running:
        running.stderr.readline()
        running.send_signal(stop)
        assert running.wait(60) == 128 + stop
    assert load(tmp_path / "x.mat").x == 2


@pytest.mark.parametrize("option", [["--save", "nowhere/x.mat"], ["--figures", "a.m/out"]])
def test_a_bad_destination_is_noticed_before_the_run(tmp_path, monkeypatch, capsys, option):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.m").write_text("disp('ran')")
    assert main(["run", "a.m", *option]) == 1
    out, err = capsys.readouterr()
    assert (out, "Cannot write" in err) == ("", True)


def test_a_function_is_the_same_whatever_was_loaded_before_it(tmp_path):
    (tmp_path / "a.m").write_text("tansig(1); rng('default'), disp(min(randperm(3)))")
    command = [sys.executable, "-m", "nntoolbox", "run", tmp_path / "a.m"]
    assert subprocess.check_output(command, text=True).split() == ["1"]
