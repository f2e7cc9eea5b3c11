"""The prompt, through a pipe and through a pseudo-terminal."""

import io
import os
import sys

import pytest

from nntoolbox.cli import main
from nntoolbox.interactive.completion import completions
from nntoolbox.matlab import Session
from nntoolbox.matlab.syntax.spacing import open_blocks


@pytest.fixture
def piped(monkeypatch, capsys, tmp_path):
    def piped(typed, *arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        status = main(list(arguments))
        out, err = capsys.readouterr()
        return status, " ".join(out.split()), err

    return piped


def test_a_pipe_is_read_with_blocks_ans_and_errors(piped):
    typed = "x = 2;\nfor k = 1:2\n  x = x * 3;\nend\nplto(x)\n1 + x\nans * 2\ny = [1\n2];\ndisp(y')"
    status, out, err = piped(typed)
    assert (status, out) == (0, "ans = 19 ans = 38 1 2")
    assert err == "Error: Unrecognized function or variable 'plto'. Did you mean 'plot'?\n"


def test_input_reads_the_next_line_of_a_pipe(piped):
    assert piped("a = 2;\nn = input('');\na + 3\ndisp(n)")[1] == "5"


def test_exit_gives_its_status(piped):
    assert piped("exit(3)\ndisp(1)")[:2] == (3, "")


def test_the_prompt_takes_a_release(piped):
    assert piped("disp(rand)", "--release", "R14")[1] == "0.9501"


def test_an_unfinished_block_is_reported(piped):
    assert "no end" in piped("if 1\n  disp(1)")[2]


@pytest.mark.parametrize("ending", ["", "error('stop');"])
def test_run_stays_at_the_prompt_even_after_an_error(piped, tmp_path, ending):
    (tmp_path / "a.m").write_text(f"w = 7; {ending}")
    status, out, err = piped("disp(w)", "run", "-i", "a.m")
    assert (status, out, "stop" in err) == (0, "7", bool(ending))


def test_help_writes_outputs_and_positions_as_matlab_does(piped):
    out = piped("help train\nhelp divideind\nhelp removerows\nhelp dividevec")[1]
    assert "[net, tr] = train(net, P, T)" in out
    assert out.count("counted from 1") >= 2
    assert "counted from 0" not in out
    assert "count from 0" not in out
    assert "from 0" in piped("help csvread")[1]


def test_help_and_which(piped, tmp_path):
    (tmp_path / "mine.m").write_text("function mine\n% Does my work.\n")
    out = piped("help newff\nhelp mine\nwhich mine\nwhich sin\nx = 1;\nwhich x")[1]
    assert "feed-forward" in out
    assert ">>>" not in out
    assert f"Does my work. {tmp_path / 'mine.m'} built-in" in out
    assert out.endswith("x is a variable.")


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("x = y(end)", 0),
        ("if a, b, end", 0),
        ("for k = 1:2\n  while 1", 2),
        ("try, x; catch", 1),
        ("if a, else if b, end", 1),
        ("disp('if') % for", 0),
        ("c = {1,", 1),
        ("x = (1", 0),
        ("%{\nwords", 1),
        ("%{\nwords\n%}", 0),
        ("s.end = 1; end", 0),
    ],
)
def test_what_is_unfinished(source, count):
    assert open_blocks(source) == count


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("y = hidden", "hiddenSize"),
        ("newf", "newff"),
        ("net.trainP", "trainParam"),
        ("net.trainParam.ep", "epochs"),
        ("1 + net.layers{1}.tra", "transferFcn"),
        ("s(2).", "rate"),
        ("x = load('da", "data.txt"),
        ("load da", "data.txt"),
        ("x' + myf", "myfile"),
    ],
)
def test_completion(tmp_path, typed, word):
    (tmp_path / "data.txt").touch()
    (tmp_path / "myfile.m").touch()
    with Session(tmp_path) as session:
        session.execute("hiddenSize = 2; net = fitnet(2); s(2).rate = 1;")
        count, words = completions(session, typed)
    assert word in words
    assert word.startswith(typed[len(typed) - count :])


def test_completion_calls_nothing(capsys):
    with Session() as session:
        session.execute("f = @(k) disp('called');")
        assert completions(session, "f(1).").words == []
    assert not capsys.readouterr().out


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_a_terminal_session(tmp_path):
    import pexpect

    environment = os.environ | {
        "HOME": str(tmp_path),
        "TERM": "xterm",
        "PROMPT_TOOLKIT_NO_CPR": "1",
    }
    terminal = pexpect.spawn(sys.executable, ["-m", "nntoolbox"], env=environment, timeout=60)

    def enter(keys, expected):
        terminal.expect_exact("\x1b[?2004h")  # the editor has taken the terminal
        terminal.send(keys + "\r")
        terminal.expect(expected)

    enter("hiddenSize = 6 * 7", r"hiddenSize =\s+42")
    enter("for k = 1:3\rtotal = k * 111;\rend, total", r"total =\s+333")
    enter("total(5)", "Error: Index 5 exceeds")
    enter("disp(900 + 9), while true, end", "909")
    terminal.sendintr()
    terminal.expect("Interrupted")
    terminal.expect_exact("\x1b[?2004h")
    terminal.send("hiddenS\t")
    terminal.expect("ize")
    terminal.send("\x05 + total\r")
    terminal.expect(r"ans =\s+375")
    enter("total = 1;", r"\x1b\[\?2004l")
    enter("hidden\x1b[A", r"ans =\s+43")  # the last command that began so
    enter("exit", pexpect.EOF)
    terminal.close()
    assert terminal.exitstatus == 0
    assert "hiddenSize = 6 * 7" in (tmp_path / ".nntoolbox_history").read_text()
