"""Dates and durations: as numbers, as objects, in files and along axes."""

import datetime
import shutil
import subprocess

import numpy as np
import openpyxl
import pytest

from nntoolbox.matlab import ScriptError


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave")
def test_date_numbers_and_their_text_are_octaves(session, folder, capsys):
    octave = subprocess.run(["octave-cli", "date_numbers.m"], cwd=folder, capture_output=True)
    session.run(folder / "date_numbers.m")
    assert capsys.readouterr().out.splitlines() == octave.stdout.decode().splitlines()


def test_the_calendar_is_pythons(session):
    seconds = np.random.default_rng(0).integers(-(10**10), 10**10, 300)
    moments = [datetime.datetime(1970, 1, 1) + datetime.timedelta(0, int(s)) for s in seconds]
    session["s"] = seconds[:, np.newaxis] * 1.0
    session.execute("""
        t = datetime(s, 'ConvertFrom', 'posixtime');
        found = [datevec(t), mod(weekday(t) - 2, 7), day(t, 'dayofyear')];
        assert(isequal(t, datetime(string(t)), datetime(datevec(t)), datetime(datestr(t, 31))))
    """)
    assert np.asarray(session["found"]).tolist() == [[*m.timetuple()[:8]] for m in moments]


@pytest.mark.parametrize(
    "lines",
    [
        ["2024-03-01", "2024-03-13 06:30"],
        ["3/1/2024 0:00", "3/13/2024 6:30 AM"],
        ["01/03/2024", "13/03/2024 06:30:00"],
        ["01.03.2024", "13.03.2024 06:30"],
        ["1-Mar-2024", "13-MAR-2024 06:30:00.000"],
        ["2024/3/1", "2024/3/13 6:30"],
        ["2024-03-01T00:00:00", "2024-03-13T06:30:00"],
    ],
)
def test_dates_are_read_as_people_write_them(lines, session, folder):
    (folder / "load.csv").write_text("when,load\n{},1\n,2\n{},3\n".format(*lines))
    session.execute("""
        for t = {readtable('load.csv'), readtable('load.csv', detectImportOptions('load.csv'))}
            assert(isequaln(t{1}.when, datetime(2024, 3, [1; NaN; 13], [0; 0; 6], [0; 0; 30], 0)))
        end
    """)


@pytest.mark.filterwarnings("always")
def test_dates_that_fit_two_forms_are_warned_of(session, folder, capsys):
    (folder / "load.csv").write_text("when,load\n01/03/2024,1\n02/03/2024,2\n")
    session.execute("t = readtable('load.csv'); assert(month(t.when(2)) == 2)")
    assert "read as MM/dd/yyyy, but fit dd/MM/yyyy too" in capsys.readouterr().err


def test_a_first_date_is_not_taken_for_a_heading(session):
    session.execute("""
        t = datetime(2024, 1, 1:3)'; writematrix(t, 'dates.csv');
        assert(isequal(readtable('dates.csv').Var1, t))
    """)


def test_they_label_an_axis(session):
    session.execute("""
        t = datetime(2024, 1, 1:3); plot(t, 1:3); xticks(t); xtickformat('dd MMM');
        assert(isequal(xticklabels, {'01 Jan'; '02 Jan'; '03 Jan'}))
        plot(minutes([0 60]), 1:2); xticks(hours(0:1));
        assert(isequal(xticklabels, {'0 min'; '60 min'}))
    """)


def test_a_sheet_gets_dates_and_not_text(session, folder):
    session.execute("writetable(table(datetime(2024, 2, 29, 6, 0, 0)), 'out.xlsx')")
    cell = openpyxl.load_workbook(folder / "out.xlsx").active["A2"]
    assert cell.value == datetime.datetime(2024, 2, 29, 6)


@pytest.mark.filterwarnings("ignore")  # mat-io's, about pandas
def test_objects_in_matlabs_own_format_are_loaded(session, folder):
    """mat-io writes them as MATLAB does."""
    import matio
    from matio.utils.matclass import MatlabContainerMap

    saved = {
        "when": np.array([["2024-02-29T06:00", "NaT"]], "datetime64[ms]"),
        "took": np.array([[90]], "timedelta64[m]"),
        "map": MatlabContainerMap({"a": np.array([[1.0]])}),
    }
    matio.save_to_mat(str(folder / "theirs.mat"), saved, version="v7")
    session.execute("""
        load theirs.mat
        assert(isequaln(when, [datetime(2024, 2, 29, 6, 0, 0), NaT]) && took == hours(1.5))
        assert(map('a') == 1)
    """)


def test_they_are_displayed(session, capsys):
    session.execute("""
        t = datetime(2024, 1, 1:2)'; disp(table(t, t - t(1), days([1; 2]), calmonths([1; 14])))
        d = -seconds(3723.5); d.Format = 'hh:mm:ss.SS'; disp(d)
    """)
    assert " ".join(capsys.readouterr().out.split()[8:]) == (
        "01-Jan-2024 00:00:00 1 day 1mo 02-Jan-2024 24:00:00 2 days 1y 2mo -01:02:03.50"
    )


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ("t + t", "not defined for a datetime and a datetime"),
        ("t * 2", "mtimes is not defined for a datetime"),
        ("t > 5", "Expected a datetime, but got a double"),
        ("double(t)", "got a datetime"),
        ("datetime('2023-02-29')", "no real date"),
        ("datetime('1 May', 'InputFormat', 'yyyy-MM')", "Cannot read '1 May'"),
        ("datetime(2024, 1.5, 1)", "whole numbers"),
        ("datetime('now', 'TimeZone', 'Asia/Tokyo')", "time zones are not supported"),
        ("t.Format = 'yyyy zzz'", "letter 'z'"),
        ("calmonths(1) + caldays(1)", "not supported"),
        ("datenum('soon')", "Cannot read 'soon'"),
        ("datestr(1, 32)", "from 0 to 31"),
    ],
)
def test_a_fault_is_explained(commands, message, session):
    with pytest.raises(ScriptError, match=message):
        session.execute("t = datetime(2024, 1, 1); " + commands)
