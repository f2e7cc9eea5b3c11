"""What the porter writes."""

import ast
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nntoolbox.porter import port


def body(result):
    return result.files["main.py"].split("begin_script()\n\n")[1].split("\n\nend_script()")[0]


def test_lines_names_comments_and_sections_are_kept(ported):
    source = """\
        %% Train
        w = zeros(1, 3); rate = 0.5;   % start

        for k = 1:length(w)
            if k > 1 && w(k - 1) < 2
                w(k) = rate * k;
            end
        end
        [best, where] = max(w(2:end));
        plot(w, 'r-o'); title('weights')
    """
    expected = """\
        # %% Train
        w = zeros(1, 3)
        rate = 0.5  # start

        for k in range(1, length(w) + 1):
            if k > 1 and w[k - 1] < 2:
                w[k] = rate * k
        best, where = max(w[2:end], nargout=2)
        plot(w, "r-o")
        title("weights")"""
    assert body(ported(source)) == textwrap.dedent(expected)


def test_a_name_changes_only_if_python_or_a_function_needs_it(ported):
    code = body(ported("input = 1;\nlambda = 2;\nmax = max(input, lambda);"))
    assert code == "input = 1\nlambda_ = 2\nmax_ = max(input, lambda_)"


def test_a_counter_stays_a_number_though_its_name_is_an_array_elsewhere(ported):
    code = body(ported("k = [1 2];\nk(2) = 0;\nfor k = 1:2\n  s = k;\nend"))
    assert code.endswith("for k in range(1, 3):\n    s = k")


def test_load_becomes_an_assignment(ported, tmp_path):
    (tmp_path / "readings.txt").write_text("1 2\n3 4\n")
    result = ported("load readings.txt\nx = readings(2, 1);")
    assert body(result).startswith('readings = load_variables("readings.txt", "readings")')
    assert result.run()["x"] == 3


def test_each_function_file_becomes_a_module(ported):
    result = ported(
        "y = outer(2);",
        outer="function y = outer(x)\ny = inner(x) + 1;",
        inner="function y = inner(x)\ny = 2 * x;",
        unused="function unused",
    )
    assert list(result.files) == ["main.py", "outer.py", "inner.py"]
    assert result.run()["y"] == 5


def test_a_module_does_not_hide_one_of_pythons(ported):
    result = ported("y = random(2);", random="function y = random(x)\ny = x;")
    assert "random_.py" in result.files
    assert result.run()["y"] == 2


ONE_LINE = st.text(
    st.characters(exclude_characters="\n\r\0", exclude_categories=["Cs"]), min_size=1
)
TRAPS = st.lists(
    st.sampled_from(['"', "'", "\\", '"""', "{x}", "#", "\f", "\u2028", ");import os#"]), min_size=1
).map("".join)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(ONE_LINE | TRAPS)
def test_strings_and_comments_stay_text(tmp_path_factory, words):
    script = tmp_path_factory.mktemp("text") / "main.m"
    script.write_text(f"""% {words}\nx = '{words.replace("'", "''")}'; % {words}\n""", "utf-8")
    result = port(script, "utf-8")
    assert len(ast.parse(result.files["main.py"]).body) == 5
    assert "".join(np.asarray(result.run()["x"])[0]) == words


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "神经网络的预测误差与训练次数"),
        ("utf-8", "神经网络的预测误差"),
        ("utf-8-sig", "Gizli nöron sayısı"),
        ("utf-16", "误差"),
        ("cp1251", "Обучение нейронной сети и ошибка прогноза"),
        ("cp1252", "Evolución del error según el tamaño de la función"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, words, newline):
    script = tmp_path / "main.m"
    script.write_bytes(f"disp('{words}'){newline}% {words}".encode(encoding))
    assert body(port(script)) == f'disp("{words}")\n# {words}'


def test_help_comments_become_docstrings(ported):
    result = ported(
        '% Fit a "line"\n%   by hand \\o/\n\ny = half(2);',
        half="function y = half(x)\n%HALF One half.\n\n% the work\ny = x / 2;",
    )
    script, half = (ast.parse(result.files[name]) for name in ("main.py", "half.py"))
    assert ast.get_docstring(script).startswith('Fit a "line"\n')
    assert "by hand \\o/" in ast.get_docstring(script)
    assert ast.get_docstring(half.body[-1]) == "HALF One half."
    assert "# the work" in result.files["half.py"]


def test_a_scope_that_only_running_can_settle_uses_a_workspace(ported):
    result = ported("load data\ny = half(P(2));", half="function y = half(x)\ny = x / 2;")
    assert "ws.y = ws.half(ws.P[2])" in result.files["main.py"]
    assert "    y = x / 2" in result.files["half.py"]


def test_a_folder_is_ported_whole(tmp_path):
    sources = {"a": "b; x = y;", "b": "y = f(1);", "f": "function y = f(x)\ny = x;", "bad": "x = ("}
    for name, text in sources.items():
        (tmp_path / f"{name}.m").write_text(text)
    result = port(tmp_path)
    assert sorted(result.files) == ["a.py", "b.py", "f.py"]
    assert [line.split(";")[0] for line in result.unsupported] == ["bad.m:1: syntax error"]
    result.write(tmp_path / "out")
    for script in ("a.py", "b.py"):
        subprocess.run([sys.executable, script], cwd=tmp_path / "out", check=True)
