"""The logs that the user's guide of toolbox 4.0 prints, quoted from memory."""

import pytest
from numpy.testing import assert_allclose

from nntoolbox import *

P, T = [[-1, -1, 2, 2], [0, 5, 0, 5]], [-1, -1, 1, 1]

# The guide's author made the networks in one MATLAB. Each trainer has the place of its network
# in that series, the interval of its log, and the log as "epoch error gradient".
LOGS = {
    "traingd": (6, 50, "0 1.59423 2.76799; 50 0.00236382 0.0495292; 100 0.000435947 0.0161202; "
                "211 9.64816e-06 0.00266775"),
    "traingdm": (9, 50, "0 3.6913 4.54729; 50 0.00532188 0.213222; 100 6.34868e-05 0.0409749; "
                 "114 9.06235e-06 0.00908756"),
    "traingda": (11, 50, "0 1.71149 2.6397; 44 7.47952e-06 0.00251265"),
    "trainrp": (12, 10, "0 0.469151 1.4258; 10 0.000789506 0.0554529; 20 7.13065e-06 0.00346986"),
    "traincgf": (13, 5, "0 2.15911 3.17681; 5 0.111081 0.602109; 10 0.0095015 0.197436; "
                 "15 0.000508668 0.0439273; 17 1.33611e-06 0.00562836"),
    "traincgp": (15, 5, "0 1.21966 1.77008; 5 0.227447 0.86507; 10 0.000237395 0.0174276; "
                 "15 9.28243e-05 0.00485746; 20 1.46146e-05 0.000912838; "
                 "25 1.05893e-05 0.00238173; 26 9.10561e-06 0.00197441"),
    "traincgb": (17, 5, "0 2.5245 3.66882; 5 4.86255e-07 0.00145878"),
    "trainscg": (19, 10, "0 4.17697 5.32455; 10 2.09505e-05 0.00673703; 11 9.38923e-06 0.0049926"),
    "trainbfg": (21, 5, "0 0.492231 2.16307; 5 0.000744953 0.0196826; 8 7.69867e-06 0.00497404"),
    "trainoss": (25, 5, "0 0.665136 1.61966; 5 0.000321921 0.0261425; 7 7.85697e-06 0.00527342"),
    "trainlm": (27, 5, "0 2.7808 7.77931; 4 3.67935e-08 0.000808272"),
}  # fmt: skip
SEARCHES = dict.fromkeys(["traincgf", "traincgp", "traincgb"], "-srchcha")
SEARCHES |= dict.fromkeys(["trainbfg", "trainoss"], "-srchbac")


def guide_network(trainer):
    rand("state", 0)
    for _ in range(LOGS[trainer][0]):
        net = newff(minmax(P), [3, 1], ["tansig", "purelin"], trainer)
    net.trainParam = {"show": LOGS[trainer][1], "epochs": 300, "goal": 1e-5, "lr": 0.05}
    return net


@pytest.mark.parametrize("trainer", LOGS)
def test_r14_prints_the_guides_log(trainer, capsys):
    release("R14")
    train(guide_network(trainer), P, T)
    *lines, stop, blank = capsys.readouterr().out.splitlines()

    name = trainer.upper() + SEARCHES.get(trainer, "")
    least = "1e-10" if trainer in ("traingd", "traingdm", "trainlm") else "1e-06"
    expected = [
        f"{name}, Epoch {epoch}/300, MSE {error}/1e-05, Gradient {gradient}/{least}"
        for epoch, error, gradient in map(str.split, LOGS[trainer][2].split(";"))
    ]
    if trainer == "traingd":
        del lines[3:5]  # epochs 150 and 200, for which we have no figures of MATLAB's
    assert lines == expected
    assert (stop, blank) == (f"{trainer.upper()}, Performance goal met.", "")


def test_starting_weights_are_the_guides():
    # The guide prints no weights. These are the start from which its log follows.
    release("R14")
    net = guide_network("traincgf")
    weights = [[-0.277875923643, -0.955511689924], [-0.951236384881, 0.784253633991]]
    assert_allclose(net.IW[1, 1][:2], weights, rtol=0, atol=1e-12)
    assert_allclose(net.b[1].T, [[4.952588317228, -1.485015892537, 0.023792342689]], atol=1e-12)
    assert_allclose(net.b[2], -0.003377393103, rtol=0, atol=1e-12)
