"""The Jupyter kernel, through nbclient, and the magic for Python notebooks."""

import base64
import time

import nbformat
import numpy as np
import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

import nntoolbox
from nntoolbox.cli import main

# Jupyter's own libraries leave event loops and sockets for the garbage collector.
pytestmark = pytest.mark.filterwarnings(
    "ignore::pytest.PytestUnraisableExceptionWarning", "ignore::ResourceWarning"
)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    assert main(["install-kernel", "--release", "R14"]) == 0


def test_a_notebook_runs(installed, tmp_path):
    sources = [
        "x = rand\nfunction y = twice(x)\ny = 2 * x;\nend",
        "plot(1:3); title('first')",
        "y = twice(1); z = y(3)",
        "disp(twice(y))",
    ]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
    client = NotebookClient(notebook, kernel_name="nntoolbox", allow_errors=True, timeout=60)
    client.execute(cwd=tmp_path)
    [shown], [figure], [error], [later] = (cell.outputs for cell in notebook.cells)
    assert shown.text.split() == ["x", "=", "0.9501"]
    assert base64.b64decode(figure.data["image/png"]).startswith(b"\x89PNG")
    assert error.traceback == ["Error: Index 3 exceeds the bounds of a 1×1 array."]
    assert later.text.strip() == "4"


def test_the_kernel_completes_asks_and_is_interrupted(installed):
    manager, client = start_new_kernel(kernel_name="nntoolbox")
    try:
        client.execute("s.rate = input('Rate? '); disp('begun'); while true, end", allow_stdin=True)
        assert client.get_stdin_msg(timeout=60)["content"]["prompt"] == "Rate? "
        client.input("1/4")
        while client.get_iopub_msg(timeout=60)["msg_type"] != "stream":
            time.sleep(0.01)
        manager.interrupt_kernel()
        while (reply := client.get_shell_msg(timeout=60))["msg_type"] == "kernel_info_reply":
            pass  # a kernel that starts slowly is asked more than once whether it is ready
        assert reply["content"]["ename"] == "Interrupted"
        assert client.complete("s.ra", reply=True, timeout=60)["content"]["matches"] == ["rate"]
        assert client.inspect("newff(", reply=True, timeout=60)["content"]["found"]
        checked = client.execute("assert(s.rate == 0.25)", reply=True, timeout=60)
        assert checked["content"]["status"] == "ok"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    InteractiveShell.clear_instance()
    shell = InteractiveShell.instance(user_ns={})
    shell.run_line_magic("load_ext", "nntoolbox")
    yield shell
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


def test_the_magic_copies_variables_both_ways(shell):
    shell.user_ns.update(P=np.array([1.0, 2, 3]), gain=2, net=nntoolbox.newlind([1, 2], [3, 6]))
    shell.run_cell_magic("matlab", "-i P,gain -i net -o T net", "T = gain * net(P); net.b{1} = 1;")
    shell.user_ns["P"][0] = shell.user_ns["T"][0, 0] = 0
    shell.run_cell_magic("matlab", "-o c", "c = {P(1), T(1)};")
    np.testing.assert_allclose(list(shell.user_ns["c"]), [1, 6])
    np.testing.assert_allclose(nntoolbox.sim(shell.user_ns["net"], [1]), [4])


def test_the_magic_shows_figures_and_names_mistakes(shell, capsys):
    shell.run_line_magic("matlab", "c = {1}; plot(1:3)")
    assert "Image" in capsys.readouterr().out
    with pytest.raises(UsageError, match="MATLAB has no such variable"):
        shell.run_cell_magic("matlab", "-o nothing", "x = 1;")
    shell.run_cell("%%matlab\nx = [1 2] * [3 4];")
    printed = capsys.readouterr().out
    assert "Error: Sizes 1×2 and 1×2" in printed
    assert "Traceback" not in printed
