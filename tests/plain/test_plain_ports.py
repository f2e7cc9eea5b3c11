"""What `port --plain` writes. Each port has already been checked against its script."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from nntoolbox.porter.checking import check
from nntoolbox.porter.plain import patterns, port_plain

ROOT = Path(__file__).parents[2]


def test_the_manual_shows_what_is_written(plain):
    page = (ROOT / "docs" / "plain.md").read_text(encoding="utf-8")
    script, python = (
        re.search(rf"```{x}\n(.*?)```", page, re.DOTALL)[1] for x in ("matlab", "python")
    )
    assert plain(script).code == python


def test_growth_copies_and_functions_are_written_as_a_numpy_user_would(plain):
    ported = plain(
        """
        P = [1 2 3; 4 5 6]; rows = [];
        same = P; changed = P; changed(1, 1) = 0.5;
        for j = 1:size(P, 2)
            total(j) = sum(P(:, j));
            rows = [rows; P(:, j)' j];
        end
        [best, k] = max(total); column = halved(P(:, k));
        """,
        halved="function x = halved(x)\n% Halve the first element.\nx(1) = x(1) / 2;",
    )
    assert ported.share == 1
    for line in [
        "same = P\n",
        "changed = P.astype(float)\n",
        "total = np.zeros(P.shape[1], dtype=int)\nfor j in range(P.shape[1]):\n",
        "rows.append(np.append(P[:, j], j + 1))",
        "best, k = np.max(total), np.argmax(total)",
        'def halved(x: np.ndarray) -> np.ndarray:\n    """Halve the first element."""',
        "    x = x.copy()\n",
    ]:
        assert line in ported.code


def test_whole_numbers_never_cut_fractions_or_overflow(plain):
    ported = plain(
        """
        x = [1 2 3]; y = x .^ -1; big = x .^ 50; z = x; z(2) = 0.5;
        s.w = [1 2]; s.w(1) = 0.25; c = {[4 5]}; c{1}(2) = 0.5; both = (x > 1) + (x > 2);
        """
    )
    assert ported.share == 1


def test_layers_in_a_structs_cells_and_solid_plots_are_plain(plain):
    ported = plain(
        """
        sizes = [2 3 1]; a = rand(2, 1);
        for k = 1:2, nn.W{k} = unifrnd(-1, 1, sizes(k + 1), sizes(k)); end
        for k = 1:2, a = tanh(nn.W{k} * a); end
        for i = randperm(3), seen(i) = a * i; end
        plot(seen); plot(2 * seen); figure; surf(nn.W{1}); colorbar
        """
    )
    assert ported.share == 1
    for line in ["nn.W.append(", "seen = np.zeros(3)", "plt.cla()", "ax.plot_surface("]:
        assert line in ported.code


# Arguments for each letter of a pattern.
EXAMPLES = {
    "v": "v", "V": "v", "r": "v", "A": "v", "c": "v'", "B": "v > 2", "b": "v > 2", "P": "1:3",
    "m": "M", "M": "M", "T": "M > 2", "a": "M", "?": "v", "N": "ones(1, 2, 3)", "e": "u", "p": "v",
    "s": "2.5", "f": "2.5", "n": "2", "i": "2", "k": "2", "K": "1", "d": "2", "D": "2", "t": "'7'",
    "l": "{'7', 'b'}", "S": "S",
}  # fmt: skip
UNFIT = {"tic", "toc", "cputime", "acosh", "norm", "vecnorm", "ind2sub", "sub2ind", "dot", "histc"}
UNFIT |= {"interp1", "polyfit", "eps"}  # these need particular arguments, which follow
PARTICULAR = """
a = norm(v); b = norm(M); c = norm(M, 'fro'); d = norm(v, 1); e = vecnorm(M); f = acosh(v + 1);
[g, h] = ind2sub([3 2], 5); k = sub2ind([3 2], 2, 2); m = dot(v, u); n = histc(v, 1:4);
p = interp1(1:4, v, [0 1.5]); q = polyfit(u, v, 1); r = 1 / eps; t0 = tic; t = toc(t0); w = cputime;
"""


def test_every_form_in_the_table_agrees_with_its_function(plain):
    lines = ["v = [3 1 4 1.5]; u = [0.3 0.1 0.8 0.5]; M = [4 1 2; 3 7 5; 9 0 6]; S.a = 1;"]
    for name, forms in patterns.forms().items():
        for form in (form for form in forms if name not in UNFIT and "o" not in form.pattern):
            letters = (letter if letter == "?" else letter.rstrip("?") for letter in form.pattern)
            outputs = ", ".join(f"x{len(lines)}_{k}" for k in range(len(form.outputs)))
            lines.append(f"[{outputs}] = {name}({', '.join(EXAMPLES.get(x, x) for x in letters)});")
    ported = plain("\n".join(lines) + PARTICULAR)
    assert [lines[int(x.split(":")[1]) - 1] + x for x in ported.kept] == []
    assert ported.share == 1


def test_what_has_no_plain_form_stays_matlab_and_exchanges_its_values(plain):
    ported = plain(
        """
        c = [3; 1; 2];
        [~, k] = min(c); first = c(k);
        d = mat2cell(c, [k 1]);
        [x, f] = fminsearch(@(w) cost(w, c), [0; 0; 0]);
        if any(isspace('a b')), y = round(x') * c + d{2}; end
        if f > 1, z = hilb(3); end
        """,
        cost="function e = cost(w, c)\ne = (w - c)' * (w - c);",
    )
    assert [line.rpartition(" ")[2] for line in ported.kept] == [
        "mat2cell", "fminsearch", "isspace", "hilb",
    ]  # fmt: skip
    assert "# MATLAB: no plain form for mat2cell\n" in ported.code
    assert "c=c[:, None], k=k + 1" in ported.code
    assert "if f > 1:  # never ran, so not checked\n" in ported.code


def test_a_difference_is_traced_to_its_statement(plain):
    ported = plain(
        "x = [2 NaN 1];\ny = sort(x, 'descend');\nz = 2 * y;"
    )  # NaN goes first in MATLAB
    wrong = plain("x = [2 NaN 1];\n[y, k] = sort(x, 'descend');\nz = 2 * k;")
    assert ported.kept == ()
    assert [line.partition(": ")[0] for line in wrong.kept] == ["main.m:2"]


def test_a_script_with_no_plain_form_gets_the_exact_port(plain, folder):
    ported = plain("for k = 1:2, eval(sprintf('x%d = k;', k)); end")
    assert (ported.share, ported.kept) == (0, ("it uses eval",))
    assert check(folder / "main.m", folder / "main.py")


def test_other_data_agree_or_fail_loudly(plain, folder):
    data = np.arange(120.0).reshape(40, 3) % 7
    np.savetxt(folder / "data.txt", data)
    np.savetxt(folder / "t.txt", data[:, 0])
    ported = plain("""
        load data.txt; t = load('t.txt'); n = round(0.75 * size(data, 1));
        for i = 1:n, P(:, i) = data(i, 1:2)'; end
        wrong = find(data(:, 3) == 9 - t); count = numel(wrong); first = data(1:25, 1);
        """)
    assert "data 40×3" in ported.code
    files = folder / "main.m", folder / "main.py"
    np.savetxt(files[0].with_name("data.txt"), data[:30] + 1)  # 22.5 rounds up
    np.savetxt(files[0].with_name("t.txt"), data[:30, 0])
    assert check(*files)
    for name, other, error in [("t", data[:30], "ValueError"), ("data", data[:20], "samples")]:
        np.savetxt(folder / "t.txt", data[:20, 0])
        np.savetxt(folder / f"{name}.txt", other)
        run = subprocess.run([sys.executable, files[1]], cwd=folder, capture_output=True, text=True)
        assert run.returncode
        assert error in run.stderr


@pytest.mark.parametrize("name", ["a_cells_structs", "a_functions", "a_pso_fit", "b_newff_xlsread"])
def test_coursework_is_plain_and_passes_ruff(name, reference):
    ported = port_plain(reference / "scripts" / name / f"{name}.m")
    assert ported.share > 0.95
    command = [sys.executable, "-m", "ruff", "check", "--no-cache", "--ignore=ANN", "-"]
    text = ported.files[f"{name}.py"].encode()
    assert subprocess.run(command, input=text, cwd=ROOT, capture_output=True).returncode == 0
