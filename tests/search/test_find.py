import shlex
from pathlib import Path

import pytest
from joblib import parallel_config

from nntoolbox import rand, release
from nntoolbox.cli import main
from nntoolbox.search import script_search
from nntoolbox.search.script_search import find_script
from nntoolbox.training import loop

CASES = Path(__file__).parents[1] / "printed" / "cases"
TRAINING = """
x = -1:0.25:1;
net = newff([-1 1], [2 1], {'tansig', 'purelin'}, 'traingd');
net.trainParam.epochs = 10;
net.trainParam.show = 5;
net = train(net, x, x.^2);
y = sim(net, x)
"""


def case(name, **options):
    return find_script(CASES / f"{name}.m", (CASES / f"{name}.txt").read_text(), **options)


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "main.m"


@pytest.fixture
def printed_by(script, capsys):
    """Write a script, and return what it prints after some numbers were drawn."""

    def run(code, skip, under="R14"):
        script.write_text(code)
        assert main(["run", "--release", under, "--skip", str(skip), str(script)]) == 0
        return capsys.readouterr().out

    return run


def test_skip_draws_so_many_numbers(printed_by):
    with release("R14"):
        expected = rand(1, 70_001)[0, -1]
    assert float(printed_by("fprintf('%.17g', rand)", 70_000)) == expected


def test_the_command_ends_with_one_that_repeats_the_run(script, printed_by, capsys):
    text = printed_by(TRAINING, 45)
    messy = f"运行结果如下（见表 3）：\n{text}\n时间已过 1.503112 秒。\n".replace("e-", "e-0")
    Path("out put.txt").write_bytes(messy.replace("\n", "\r\n").encode("gbk"))
    assert main(["find", "main.m", "out put.txt", "--jobs", "1", "--within", "60"]) == 0
    report, complaints = capsys.readouterr()
    assert "Releases that fit: R12 to R2006b." in report
    assert complaints == ""
    assert main(shlex.split(report.splitlines()[-1])[1:]) == 0
    assert capsys.readouterr().out == text


def test_a_published_log_between_whole_runs():
    verdict = case("fourteen_samples_trainlm", release="R13", within=900)
    assert (bool(verdict), verdict.skip) == (True, 811)
    assert verdict.chance < 1e-4


def test_a_lost_sign_is_named_and_is_no_full_match(capsys):
    files = [str(CASES / f"parity4_trainlm.{extension}") for extension in ("m", "txt")]
    assert main(["find", *files]) == 1
    report = capsys.readouterr().out
    assert "54 of 55 figures agree.\n    line 11: 6.6699 differs in sign" in report
    assert "--release R14 --skip 0" in report


def test_figures_that_no_random_number_affects_are_no_evidence():
    report = str(case("wave_newrb_sse"))
    assert "Releases that fit: R12 to R2007a." in report
    assert "No figure that agrees depends on the position" in report
    assert "luck" not in report


def test_a_log_that_parts_from_ours(script, printed_by):
    lines = printed_by(TRAINING, 14).splitlines()[:2]
    lines.append("TRAINGD, Epoch 10/10, MSE 0.777777/0, Gradient 0.555555/1e-010")
    verdict = find_script(script, "\n".join(lines), release="R14")
    assert (bool(verdict), verdict.is_found, verdict.skip) == (False, True, 14)
    assert "agrees up to epoch 5." in str(verdict)


@pytest.mark.parametrize("lines", [slice(1, 2), slice(2, 4), slice(-5, None)])
def test_an_excerpt(lines, script, printed_by):
    excerpt = "\n".join(printed_by(TRAINING, 23).strip().splitlines()[lines])
    assert find_script(script, excerpt, release="R14", within=40).skip == 23


@pytest.mark.parametrize(
    "code",
    [
        "unused = rand(3); noise = randn(1, 5); plot(noise); x = noise + rand(1, 5)",
        "global g; g = [g 1]; a = rand; x = numel(g) + rand(1, 4)",
        "a = rand; b = rand(1, 4); x = eval('b')",
        "n = 0; while rand < 0.7, n = n + 1; end; a = rand(1, 2); x = n + rand(1, 3) + a(1)",
        "x = zeros(1, 4); k = rand; x = x + k * rand(1, 4)\nreturn\nx = 1.2345",
        "for k = 1:3, try, fprintf('e %.6f %.6f\\n', rand(1, 2)); catch, end, end",
        "function main\nx = f\nfunction y = f\npersistent p; p = [p 1]; y = rand(1, 4) * numel(p);",
        "tic; a = rand(1, 4); took = toc\nx = a",
    ],
)
def test_short_cuts_lose_no_run(code, script, printed_by):
    text = printed_by(code, 37, "R2020a")
    verdict = find_script(script, text, release="R2020a", within=50)
    assert verdict
    assert text.split()[-3:] == printed_by(code, verdict.skip, "R2020a").split()[-3:]


def test_trials_change_no_file_and_do_not_wait(script, printed_by, tmp_path):
    code = """
        load total
        total = total + 1; save total total
        x = total + rand(1, 4)
        file = fopen('log.txt', 'a'); fprintf(file, 'more'); fclose(file);
        mkdir('out'); delete('old.txt');
    """
    printed_by("total = 1; save total total", 0)
    Path("old.txt").write_text("old")
    text = printed_by(code, 9)
    printed_by("total = 1; save total total; rmdir('out');", 0)
    Path("old.txt").write_text("old")
    script.write_text("plot(1:3); pause(100); saveas(gcf, 'a.png');\n" + code)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert find_script(script, text, release="R14", within=20).skip == 9
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_full_path_is_not_written_either(script, printed_by, tmp_path):
    text = printed_by("x = rand(1, 4)", 5)
    script.write_text(f"x = rand(1, 4)\nsave('{tmp_path / 'x.mat'}')")
    verdict = find_script(script, text, release="R14", within=20)
    assert verdict.skip == 5
    assert "A search writes no files" in str(verdict)
    assert list(tmp_path.iterdir()) == [script]


def test_the_chance_of_luck_is_not_understated(script):
    # One uniform number has 10,000 printed values, whatever else is worked out from it.
    script.write_text("x = rand, same = x, twice = 2 * round(x * 1e4) / 1e4")
    with release("R14"):
        numbers = rand(1, 40)[0].round(4)
    for skip in (10, 25, 39):
        x = numbers[skip]
        text = f"x = {x:.4f}\nsame = {x:.4f}\ntwice = {2 * x:.4f}"
        verdict = find_script(script, text, release="R14", within=40)
        assert verdict.skip == skip
        assert skip / 10_000 / 4 < verdict.chance


def test_a_figure_that_many_starts_give_determines_nothing(script):
    script.write_text("u = rand; x = 11.7973 * (u < 0.05) + u * (u >= 0.05)")
    verdict = find_script(script, "x = 11.7973", release="R14", within=300)
    assert verdict
    assert "The position is not determined" in str(verdict)


def test_without_a_match_the_extent_is_given(script, capsys):
    script.write_text("x = rand(1, 3)")
    Path("printed.txt").write_text("x = 0.1234 0.2345 0.3456")
    assert main(["find", "main.m", "printed.txt", "--within", "30"]) == 1
    report = capsys.readouterr().out
    assert "the first 30 positions under R12 to R2026b" in report
    assert "nntoolbox run" not in report


def test_the_result_does_not_depend_on_the_workers(script, printed_by, monkeypatch):
    text = printed_by("x = rand(1, 4)", 91)
    alone = find_script(script, text, release="R14", within=100)
    monkeypatch.setattr(script_search, "_SECONDS_ALONE", 0)
    with parallel_config("threading"):
        shared = find_script(script, text, release="R14", within=100, n_jobs=2)
    assert alone.skip == 91
    assert str(shared) == str(alone)


def test_ctrl_c_in_training_ends_the_search(script, monkeypatch):
    script.write_text(TRAINING)
    follow, calls = loop._Run.follow, []

    def interrupted(run, *arguments):
        reason = follow(run, *arguments)
        calls.append(reason)
        if len(calls) == 8:
            raise KeyboardInterrupt
        return reason

    monkeypatch.setattr(loop._Run, "follow", interrupted)
    verdict = find_script(script, "y = 7.1234 7.2345", release="R14")
    assert str(verdict).startswith("Ctrl-C stopped the search")
    assert len(calls) == 8


@pytest.mark.parametrize(
    ("code", "text", "message"),
    [
        ("x = rand", "nothing", "no number to search for"),
        ("x = rand", "See Table 3.", "no number that is named"),
        ("x = rand", "x = 0,8147", "decimal mark"),
        ("x = rand", "1 " * 20_001, "first lines are enough"),
        ("x = rand;", "x = 0.8147", "prints no number"),
        ("x = rand(input('n? '))", "x = 0.8147", "asks for input"),
        ("rng('shuffle'); x = rand(1, 3)", "x = 0.8147", "seed from the clock"),
        ("x = missing(", "x = 0.8147", "syntax error"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_requests(code, text, message, script, capsys):
    script.write_text(code)
    Path("printed.txt").write_text(text)
    assert main(["find", "main.m", "printed.txt", "--release", "R2020a"]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("skip", ["-1", "2.5", "1e99", "9" * 12])
def test_bad_skip(skip, capsys):
    with pytest.raises(SystemExit):
        main(["run", "x.m", f"--skip={skip}"])
    assert "expected a whole number" in capsys.readouterr().err
