"""``nntoolbox run --report``."""

import pytest

from nntoolbox.cli import main

SCRIPT = """%% 混凝土 <script>alert(1)</script>
% First line,
% <b>second</b>.
%
% * an item

%% Numbers
x = twice(21)
disp('<script>中文</script>')  %% no section
%{
%% nor this
%}
for k = 1:2
    %% nor this, inside a loop
    plot(1:k + 1), snapnow
end
%% Nothing new
clear all
warning('careful')
%% Drawn again
title('again')
function y = twice(x)
y = 2 * x;
end
"""


@pytest.fixture
def report(tmp_path, parsed):
    def report(source, *more, status=0):
        (tmp_path / "study.m").write_text(source, encoding="utf-8")
        arguments = [tmp_path / "study.m", "--report", tmp_path / "page", *more]
        assert main(["run", *map(str, arguments)]) == status
        return parsed(tmp_path / "page.html")

    return report


def blocks(page):
    return " ".join(tag for tag in page.tags if tag.startswith(("h2", "pre", "img")))


def test_each_section_has_its_code_output_and_figures(report, capsys, tmp_path):
    page = report(SCRIPT)
    assert page.is_inert
    assert page.of("h1") == ["混凝土 <script>alert(1)</script>"]
    assert (page.of("p"), page.of("li")) == (["First line, <b>second</b>."], ["an item"])
    assert page.of("h2") == ["Numbers", "Nothing new", "Drawn again"]
    assert blocks(page) == (
        "h2 pre.code pre.output img img h2 pre.code pre.output h2 pre.code img pre.code"
    )
    assert page.of("pre.code")[0] == SCRIPT[SCRIPT.index("x = ") : SCRIPT.index("\n%% Nothing")]
    printed = capsys.readouterr()
    assert page.of("pre.output") == [printed.out.strip(), printed.err.strip()]
    assert "42" in printed.out
    assert printed.err == "Warning: careful\n"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["page.html", "study.m"]


def test_a_failure_is_shown_where_it_happened(report, tmp_path):
    source = "%% One\nplot(1:3), a = 1\nerror('It <b>broke')\n%% Two\nb = 2"
    page = report(source, "--figures", tmp_path / "out", status=1)
    assert blocks(page) == "h2 pre.code pre.output img pre.error h2 pre.code"
    assert page.of("pre.error")[0].startswith("Error: It <b>broke\n  at study.m:3")
    assert (tmp_path / "out" / "figure1.png").is_file()


@pytest.mark.parametrize("leave", ["return", "quit"])
def test_a_script_may_end_early(report, leave):
    page = report(f"disp(1)\n{leave}\n%% Two\ndisp(2)")
    assert (page.of("h1"), page.of("pre.output"), page.of("pre.error")) == (["study.m"], ["1"], [])


def test_a_function_file_has_sections_too(report):
    page = report("function study\n%% One\na = 1;\n%% Two\ndisp(a + 1)\nend")
    assert blocks(page) == "pre.code h2 pre.code h2 pre.code pre.output"


def test_long_output_keeps_its_ends(report):
    lines = report(r"fprintf('%d\n', 1:5000)").of("pre.output")[0].split("\n")
    assert lines[499:502] == ["500", "[4,000 lines are left out]", "4501"]


def test_the_report_cannot_replace_the_script(tmp_path, capsys):
    (tmp_path / "a.m").write_text("disp(1)")
    assert main(["run", str(tmp_path / "a.m"), "--report", str(tmp_path / "a.m")]) == 1
    assert "ends in .html" in capsys.readouterr().err
