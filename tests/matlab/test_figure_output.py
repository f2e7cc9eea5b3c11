"""Where figures go: to picture files, .fig files, windows and notebooks."""

import subprocess
import sys

import numpy as np
import pytest
from matplotlib import pyplot
from PIL import Image

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.graphics.figures import Figures
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.state import State, owned


def call(name, *arguments):
    return FUNCTIONS[name].call(*arguments)


@pytest.fixture
def figures():
    with State().active():
        yield owned(Figures)
        owned(Figures).close()


@pytest.mark.parametrize(
    ("source", "pixels"),
    [
        ("saveas(gcf, 'a.png')", (875, 656)),
        ("set(gcf, 'Position', [0 0 300 200]); print('a', '-dpng', '-r0')", (300, 200)),
        ("set(gcf, 'Units', 'inches', 'Position', [0 0 2 1]); print -dpng -r300 a", (600, 300)),
        (
            "set(gcf, 'PaperUnits', 'centimeters', 'PaperPosition', [0 0 5.08 2.54]); "
            "figure; print -f1 -dpng -r100 a",
            (200, 100),
        ),
    ],
)
def test_size_and_resolution(run, tmp_path, source, pixels):
    run(f"{source}; close all")
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == pixels


def test_a_line_along_the_frame_is_seen(run, tmp_path):
    run("plot([0 0 1 1], 'r'); saveas(gcf, 'a.png'); close")
    with Image.open(tmp_path / "a.png") as picture:
        red, green, _ = np.asarray(picture.convert("RGB"), float).T
    assert (red - green > 128).any(axis=1).mean() > 0.7  # the slope alone is a third of the width


def test_each_format_is_written_under_the_name_asked_for(run, tmp_path):
    run("""
        figure('Position', [0 0 50 50]); print('-dpdf', 'b'); saveas(gcf, 'lr_0.01', 'png')
        saveas(gcf, 'c', 'epsc'); saveas(gcf, 'd.JPG'); print -dtiff e; saveas(gcf, 'f.bmp')
        exportgraphics(gca, 'g.svg'); close
    """)
    starts = {"b.pdf": b"%PDF", "lr_0.01": b"\x89PNG", "c.eps": b"%!PS", "d.JPG": b"\xff\xd8"}
    starts |= {"e.tif": b"II*", "f.bmp": b"BM", "g.svg": b"<?xml"}
    for name, start in starts.items():
        assert (tmp_path / name).read_bytes().startswith(start)
    assert {path.name for path in tmp_path.iterdir()} == {*starts, "main.m"}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("saveas(gcf, 'a.emf')", "cannot be saved as 'emf'"),
        ("saveas(gcf, 'lr_0.01')", "cannot be saved as '01'"),
        ("print -dpng", "name of one file"),
        ("print -dpng -shiny a", "no option '-shiny'"),
        ("print -dpng -r99999 a", "too many"),
        ("exportgraphics(gcf, 'a.png', 'Append', true)", "not supported"),
        ("saveas(gcf, 'no/a.png')", "folder does not exist"),
        ("h = plot(1:2, 1:2); h.YData = 1:3; saveas(gcf, 'a.png')", "could not be drawn"),
    ],
)
def test_a_failed_write_is_an_error_and_leaves_the_old_file(
    run, tmp_path, monkeypatch, source, message
):
    (tmp_path / "a.png").write_text("old")
    monkeypatch.setattr(Figures, "finish", Figures.close)
    with pytest.raises(ToolboxError, match=message):
        run(source)
    assert (tmp_path / "a.png").read_text() == "old"
    assert {path.name for path in tmp_path.iterdir()} == {"a.png", "main.m"}


def test_a_fig_file_gives_the_figure_back(run, tmp_path):
    found = run("""
        subplot(121); h = plot([1 2; 4 3]); legend(h(2), 'b'); title('T'); yyaxis right
        subplot(122); plotpv([0 1; 0 1], [0 1]);
        before = getframe(gcf); saveas(gcf, 'a'); savefig('b.fig')
        hgsave b; close(hgload('b')); close
        same = isequal(frame2im(getframe(openfig('a.fig'))), before.cdata); close
    """)
    assert found["same"]
    assert {path.name for path in tmp_path.iterdir()} == {"a.fig", "b.fig", "main.m"}


def test_a_figure_that_cannot_be_drawn_does_not_cost_the_others(figures, tmp_path):
    figures.folder = tmp_path
    call("set", call("plot", [1, 2], [1, 2]), "YData", [1, 2, 3])
    call("figure")
    with pytest.raises(ToolboxError, match="Figure 1 could not be drawn"):
        figures.finish()
    assert [path.name for path in tmp_path.iterdir()] == ["figure2.png"]


def test_a_notebook_gets_each_change_once(figures):
    call("figure")
    call("figure", "Visible", "off")
    call("figure")
    assert [picture[:4] for picture in figures.changed_pictures()] == [b"\x89PNG"] * 2
    call("figure", 1.0)
    assert figures.changed_pictures() == []
    call("title", "new")
    assert len(figures.changed_pictures()) == 1
    with State().active():
        assert owned(Figures).changed_pictures() == []


def test_windows_follow_the_figures(figures, monkeypatch):
    pyplot.close("all")
    monkeypatch.setattr(pyplot, "get_backend", lambda: "a screen")
    call("plot", [1, 2])
    call("figure")
    figures.refresh()
    [ax] = pyplot.figure(1).axes
    pyplot.close(2)  # as the user would
    figures.refresh()
    assert [window.handle for window in figures.root.children] == [1]
    assert pyplot.figure(1).axes == [ax]  # not drawn again
    call("close")
    figures.refresh()
    assert pyplot.get_fignums() == []


def test_recording_does_not_import_matplotlib():
    program = (
        "import sys; from nntoolbox.matlab.registry import FUNCTIONS as F; len(F); "
        "F['plot'].call([1, 2]); F['legend'].call('a'); assert 'matplotlib' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
