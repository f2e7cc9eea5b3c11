"""`check` finds each kind of difference, and leaves the user's files alone."""

import pytest

from nntoolbox.cli import main
from nntoolbox.errors import FileError
from nntoolbox.porter import port
from nntoolbox.porter.checking import check

NUMPY = "import numpy as np\nimport matplotlib.pyplot as plt\nfrom nntoolbox import *\n"
CHAOS = "x = 0.3; for k = 1:200, x = 0.99 * sin(pi * x); E(k) = x; end"


@pytest.mark.parametrize(
    ("script", "right", "wrong", "message"),
    [
        ("a = 1; b = [1 2; 3 4]';", "b = [[1, 3], [2, 4]]", "b = [[1, 2], [3, 4]]", "b: at [0, 1]"),
        ("x = rand(3, 1);", "x = rand(3, 1).ravel()", "x = rand(4, 1).ravel()", "shape (4,)"),
        ("s.a = 1; s.b = {1, [2 3]};", "s = Struct(a=1, b=[1, [2, 3]])",
         "s = Struct(a=1, b=[1, [2, 4]])", "s: in the field b, in item 1, at [1]"),
        ("net = newp([0 1], 1);", "net = newp([[0, 1]], 1)",
         "net = newp([[0, 1]], 1); net.b[1] = 2", "net: in the weights, at [0]"),
        ("n = numel(1:5);", "n = 5", "n = 4", "n: the script has 5"),  # a count is no position
        ("fprintf('e = %.3f\\n', 1/3)", "print('e =', 1 / 3)", "print('e = 0.34')", "main.m:1"),
        ("disp(1e4 * [1:20; 2:21] / 3)", "print(1e4 * np.array([np.r_[1:21], np.r_[2:22]]) / 3)",
         "print(1e4 * np.array([np.r_[1:21], np.r_[2:21, 0]]) / 3)", "does not print"),
        ("x = [1; 2]; save out x; clear", "save('out', x=[[1], [2]])", "save('out', x=[1, 2])",
         "other data in out.mat"),
        ("plot([4 5 6])", "plt.plot([4, 5, 6])", "plt.plot([4, 6, 5])", "points of figure 1"),
        ("bar([4 5])", "plt.bar([1, 2], [4, 5])", "plt.bar([1, 2], [5, 4])", "bars of figure 1"),
        ("x = 1;", "x = 1", "x = [1][1]", "fails at line 4: IndexError"),
        ("x = 1;", "x = 1", "y = 1", "Nothing can be compared"),
    ],
)  # fmt: skip
def test_a_right_port_passes_and_a_wrong_one_is_named(checked, script, right, wrong, message):
    assert checked(script, NUMPY + right)
    verdict = checked(script, NUMPY + wrong)
    assert not verdict
    assert message in str(verdict)


def test_positions_may_count_from_zero_and_are_listed(checked):
    verdict = checked("[m, k] = max([1 5 2]); t = toc(tic);", "m, k = 5, 1")
    assert (verdict.faults, verdict.shifted, verdict.absent) == ([], ["k"], ["t"])


def test_another_seed_changes_even_a_seeded_script(checked):
    script, port = "rng(0); x = rand;", "x = 0.8147236863931789"
    assert checked(script, port)
    assert not checked(script, port, seed=1)


def test_rounding_along_a_chaotic_run_is_told_from_a_fault(checked):
    port = NUMPY + "x, E = 0.3, []\nfor k in range(200):\n    E.append(x := {} * np.sin(np.pi * x))"
    rounded = checked(CHAOS, port.format("(0.99 + 2e-16)"))
    assert rounded
    assert [difference.name for difference in rounded.rounding] == ["x", "E"]
    assert [fault.name for fault in checked(CHAOS, port.format("0.9901")).faults] == ["E"]


def test_neither_program_changes_the_users_files(checked, write, folder):
    write("kept.txt", "1 2")
    write("../beside.txt", "3 4")
    script = "x = load('../beside.txt'); delete kept.txt; csvwrite('new.csv', x);"
    assert checked(script, "import os\nos.remove('kept.txt')\nopen('new.csv', 'w').write('3,4')")
    assert sorted(path.name for path in folder.iterdir()) == ["kept.txt", "main.m", "main.py"]


@pytest.mark.parametrize(
    ("script", "port"),
    [
        ("x = 1; try, csvwrite('{}', 5); end", "x = 1"),
        ("x = 1; delete('{}');", "x = 1"),
        ("x = 1; f = fopen('../beside.txt', 'w');", "x = 1"),
        ("x = 1;", "open('{}', 'w')"),
    ],
)
def test_a_change_outside_the_copy_is_refused(checked, write, script, port):
    beside = write("../beside.txt", "mine").resolve()
    with pytest.raises(FileError, match="outside the scratch copy"):
        checked(script.format(beside), port.format(beside))
    assert beside.read_text() == "mine"


def test_the_exact_port_passes(write):
    script = write("main.m", "eval('x = rand(2)'); for i = 1:2, plot(x(i, :)); end")
    assert check(script, port(script).write()[0]).compared == ["x", "i"]


def test_the_command_gives_a_status(write, capsys):
    files = [str(write("main.m", "x = 2;")), str(write("main.py", "x = 3"))]
    assert main(["check", *files]) == 1
    assert "x: the script has 2 and the port has 3." in capsys.readouterr().out
    assert main(["check", *files[::-1]]) == 1
    assert main(["port", "--plain", "--force", files[0]]) == 0
    assert "1 of 1 statements are plain (100%)" in capsys.readouterr().out
    assert main(["check", *files]) == 0
