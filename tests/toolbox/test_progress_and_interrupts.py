"""Progress lines, the bar, Ctrl-C and the memory limit, the last three in real processes."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import numpy as np
import pytest

from nntoolbox import *

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")

NUMBER = r"[-+.e\d]+"
ENDLESS = """
import signal
from nntoolbox import *
signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs inherit "ignore"
x, t = simplefit_dataset()
net = newff(minmax(x), [3, 1], ["tansig", "purelin"], "traingd")
net.trainParam = {"epochs": 10**9, "min_grad": 0, "time": 30}
"""
TWO_RUNS = f"""{ENDLESS}
net.trainParam.showCommandLine, net.trainParam.show = True, 10**9
for _ in range(2):
    trained, tr = train(net, x, t)
    print("result", tr.stop, abs(mse(t - trained(x)) / tr.best_perf - 1) < 1e-9)
    net.trainParam.time = float(input())
"""


@pytest.mark.parametrize(
    ("name", "trainer", "param", "pattern"),
    [
        ("R14", "trainbr", {}, "TRAINBR, Epoch 0/3, SSE #/0, SSW #, Grad #/1.00e-10, .Par #/7"),
        ("R14", "traingd", {"time": 60}, "TRAINGD, Epoch 0/3, Time 0.0%, MSE #/0, Gradient #/#"),
        ("R14", "trainb", {}, "TRAINB, Epoch 0/3, MSE #/0."),
        ("R14", "trainc", {}, "TRAINC, Epoch 0/3"),
        ("R2007b", "traingd", {}, "TRAINGD, Epoch 0/3, MSE 0.508754/0, Gradient 1.3897/1e-10"),
    ],
)
def test_old_progress_lines(parabola, capsys, name, trainer, param, pattern):
    release(name)
    train(*parabola(trainer, show=2, epochs=3, **param))
    out = capsys.readouterr().out
    assert re.fullmatch(pattern.replace("#", NUMBER), out.splitlines()[0])
    assert re.findall(r"Epoch (\d)", out) == ["0", "2", "3"]


def test_new_progress_lines(parabola, capsys):
    release("R2016a")
    train(*parabola("trainlm", show=1, epochs=1, showCommandLine=True))
    out = re.sub(f"Time {NUMBER}", "Time", capsys.readouterr().out)
    assert out.splitlines()[:2] == [
        "Training Custom Neural Network with TRAINLM.",
        "Epoch 0/1, Time, Performance 0.50875/0, Gradient 1.3897/1e-07, Mu 0.001/10000000000, "
        "Validation Checks 0/6",
    ]
    assert out.endswith("Training with TRAINLM completed: Maximum epoch reached.\n\n")


@pytest.mark.parametrize(("name", "show"), [("R14", np.nan), ("R14", np.inf), ("R2008a", 1)])
def test_silence(parabola, capsys, name, show):
    release(name)
    train(*parabola("trainlm", show=show, epochs=3))
    assert capsys.readouterr() == ("", "")


@contextmanager
def python(script, **streams):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams
    with subprocess.Popen([sys.executable, "-uc", script], text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def interrupt_training(process):
    next(line for line in process.stdout if line.startswith("Epoch 0"))
    process.send_signal(signal.SIGINT)


@posix
def test_ctrl_c_ends_training_and_keeps_the_result():
    with python(TWO_RUNS) as process:
        interrupt_training(process)
        out, err = process.communicate("0\n0\n", timeout=20)
    assert (process.returncode, out.count("result")) == (0, 2)
    assert "result User stop. True" in out
    assert "ToolboxWarning: Training was stopped" in err


@posix
def test_a_second_ctrl_c_ends_the_program():
    with python(TWO_RUNS) as process:
        process.stdin.write("30\n")
        process.stdin.flush()
        interrupt_training(process)
        interrupt_training(process)
        out, err = process.communicate(timeout=20)
    assert (process.returncode, "result" in out) == (-signal.SIGINT, False)
    assert err.endswith("KeyboardInterrupt\n")


def shown_on_a_terminal(script):
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    shown = b""
    with python(script, stdout=theirs, stderr=theirs), open(ours, "rb", buffering=0) as terminal:
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the other end is closed
            while chunk := terminal.read(4096):
                shown += chunk
    return shown.decode()


@posix
def test_lasting_training_shows_a_bar_on_a_terminal():
    shown = shown_on_a_terminal(f"""{ENDLESS}
for seconds, window in (0.05, True), (0.7, False), (0.7, True):
    print("start")
    net.trainParam.time, net.trainParam.showWindow = seconds, window
    train(net, x, t)
""")
    _, brief, hidden, lasting = shown.split("start\r\n")
    assert hidden == ""
    assert re.fullmatch(
        rf"traingd, \d+ epochs: .*time.* mse at epoch \d+: training {NUMBER}\r\n", brief
    )
    assert re.search(rf"traingd: .*\d+/1000000000 .*mse {NUMBER}", lasting)


def test_a_notebook_gets_the_bar_on_its_plain_output(parabola, capsys, monkeypatch):
    monkeypatch.setattr("ipykernel.kernelbase.Kernel.initialized", lambda: True)
    train(*parabola("traingd", epochs=np.inf, min_grad=0, time=0.6))
    out, err = capsys.readouterr()
    assert ("traingd: " in out, err) == (True, "")


def test_a_pipe_gets_no_bar():
    with python(f"{ENDLESS}net.trainParam.time = 0.7\ntrain(net, x, t)") as process:
        assert process.communicate(timeout=20) == ("", "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory")
def test_20000_neurons_in_3_gb():
    """With few samples the step is solved in their space. With many, the job is refused."""
    with python("""
import resource
resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30, 3 * 2**30))
from nntoolbox import *
for trainer, samples in ("trainlm", 30), ("trainlm", 30_000), ("trainbfg", 30):
    net, x = feedforwardnet(20_000, trainer), rand(1, samples)
    net.trainParam.epochs = 1
    try:
        _, tr = train(net, x, x**2)
        print(tr.perf[1] < tr.perf[0])
    except ValueError as error:
        print(error)
""") as process:
        out, err = process.communicate(timeout=60)
    few, *refusals = out.splitlines()
    assert (few, len(refusals), err) == ("True", 2, "")
    assert all(re.search(r"60,001 weights.* GiB of memory.*trainscg", line) for line in refusals)
