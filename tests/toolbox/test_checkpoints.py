"""`train` with a checkpoint file."""

import pytest
from numpy.testing import assert_array_equal

from nntoolbox import fitnet, getwb, load, train
from nntoolbox.errors import ToolboxError


@pytest.mark.parametrize(("delay", "written"), [(60, 2), (0, 5)])
def test_the_last_checkpoint_is_the_result(curve, tmp_path, delay, written):
    net = fitnet(2)
    net.trainParam.epochs = 3
    net, tr = train(net, *curve, "CheckpointFile", tmp_path / "run", CheckpointDelay=delay)
    saved = load(tmp_path / "run.mat").checkpoint
    assert (saved.number, saved.tr.stop) == (written, tr.stop)
    assert_array_equal(getwb(saved.net), getwb(net))


def test_a_crash_leaves_the_progress_so_far(curve, tmp_path, monkeypatch):
    net = fitnet(2)
    net.trainParam.showCommandLine, net.trainParam.show = True, 1

    def crashing(line):
        if line.startswith("Epoch 3"):
            raise RuntimeError

    monkeypatch.setattr("builtins.print", crashing)
    with pytest.raises(RuntimeError):
        train(net, *curve, CheckpointFile=tmp_path / "run", CheckpointDelay=0)
    saved = load(tmp_path / "run").checkpoint
    assert (saved.tr.num_epochs, len(saved.tr.stop)) == (2, 0)
    P, T = (x[:, saved.tr.trainInd] for x in curve)
    assert ((T - saved.net(P)) ** 2).mean() == pytest.approx(saved.tr.best_perf)


def test_a_file_that_cannot_be_written_is_an_error(curve, tmp_path):
    with pytest.raises((ToolboxError, OSError), match="missing"):
        train(fitnet(2), *curve, CheckpointFile=tmp_path / "missing" / "run")
