"""Sessions are apart from each other, and values pass between them and Python."""

import io
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import nntoolbox as nn
from nntoolbox import matlab
from nntoolbox.matlab import ScriptError, Session


@pytest.fixture
def session(tmp_path):
    with Session(tmp_path) as session:
        yield session


def test_sessions_share_nothing(tmp_path, capsys):
    with Session(tmp_path, "R14") as first, Session(tmp_path) as second:
        first.execute("global g; g = 1; x = rand; format long; f = fopen('a', 'w'); figure(3);")
        second.execute("global g; x = rand; disp(pi); f = fopen('b', 'w'); n = double(figure);")
        assert (first["x"], second["x"]) == pytest.approx((0.9501, 0.8147), abs=1e-4)
        assert (np.size(second["g"]), second["f"], second["n"]) == (0, first["f"], 1)
    assert capsys.readouterr().out.split() == ["3.1416"]


def test_threads_do_not_disturb_each_other():
    def total(k):
        session = Session()
        session["k"] = k
        with session.state.active():
            session.run_text(
                "f = @(A) A * k; s = 0; for n = 1:50, s = s + f(ones(60)); end", session.base
            )
        return set(np.asarray(session["s"]).flat)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(total, range(4))) == [{0}, {50}, {100}, {150}]


def test_the_folder_is_the_sessions_own(session, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "here.m").write_text("function y = here\ny = mfilename;")
    session.execute("cd lib")
    session.execute("y = here; cd ..; gone = ~exist('here'); addpath lib; rmpath lib; rehash")
    assert "".join(np.asarray(session["y"]).flat) == "here"
    assert session["gone"]
    assert session.folder == tmp_path


def test_a_changed_file_is_read_again(session, tmp_path):
    for value in "12":
        (tmp_path / "f.m").write_text(f"function y = f\ny = {value};")
        session.execute("if ~exist('h', 'var'), h = @f; end; y = f + h();")
        assert session["y"] == 2 * int(value)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("hiddenSize = 1; hiddensize", "Unrecognized .* Did you mean 'hiddenSize'"),
        ("plto(1)", "Did you mean 'plot'"),
        ("eigs(1)", "eigs is a function of MATLAB that nntoolbox does not have"),
        ("try, trainNetwork(1), end", "the layers API is not supported"),
        ("x = 1;\nif x = 3\nend", r"line 2: .* use ==\.\n    if x = 3\n         \^"),
        ("eval('import os')", "Unrecognized function or variable 'import'"),
        ("eval('__import__(''os'')')", "not a valid name|syntax error"),
        ("assignin('base', '__class__', 1)", "not a valid name"),
        ("builtin('system', 'ls')", "cannot start programs"),
        ("net = fitnet(2); net.IW{1,1} = ones(3)", r"IW\{1,1\}"),
        ("train(configure(fitnet(2), ones(2, 3), 1:3), ones(3, 2), 1:3)", "P'"),
        ("sim('plant')", "Simulink is not supported"),
        ("load plant.slx", "Simulink, which is not supported"),
        ("if 1 != 2, end", "is written ~="),
        ("x = '+='; x += 1", r"no \+= .*\n    x \+= 1\n      \^"),
        ("c = {1}; c.a", "A cell array has no fields"),
        ("s.a = 1; s + 1", "A struct cannot be used in arithmetic"),
        ("sum = 0; sum(1:3)", "sum is a variable, which hides the function"),
        ("movvar(1)", "nntoolbox (has no such function|does not have)"),
        ("net = fitnet(2); net.layers{1}.transferFcn = 'relu'", "Did you mean 'poslin'"),
        ("int8([1 2]) * [1; 2]", "needs floating point"),
        ("cell2mat({1, 'a'})", "text with numbers"),
        ("plotperform(5)", r"got 5.*\[net, tr\] = train"),
        ("nargin", "only in a function"),
    ],
)
def test_messages(session, source, message):
    with pytest.raises(ScriptError, match=message):
        session.execute(source)


def test_a_catch_that_hides_an_unknown_function_warns(session):
    with pytest.raises(ScriptError, match="catch hides this error"):  # warnings are errors here
        session.execute("try, y = frobnicate(1); catch, y = 0; end")


@pytest.mark.parametrize(
    ("source", "typed", "check"),
    [
        ("k = menu('Pick', 'a', 'b');", "2", "k == 2"),
        ("k = menu('Pick', {'left', 'right'});", "Right", "k == 2"),
        ("a = questdlg('Go?');", "", "strcmp(a, 'Yes')"),
        ("a = questdlg('Which?', '', 'x', 'y', 'y');", "1", "strcmp(a, 'x')"),
        ("a = inputdlg({'n', 'm'}, 'Sizes', 1, {'5', '6'});", "7\n", "isequal(a, {'7'; '6'})"),
        ("[k, ok] = listdlg('ListString', {'a', 'b', 'c'});", "1 3", "ok && isequal(k, [1 3])"),
        ("[f, p] = uigetfile({'*.xls;*.txt', 'Data'});", "1", "load([p f]) == 4"),
        ("f = uigetfile('*.txt', 'Open', 'MultiSelect', 'on');", "", "f == 0"),
        ("f = uiputfile('*.mat');", "net", "strcmp(f, 'net.mat')"),
        ("f = uiputfile('*.txt');", "data\nn\n", "f == 0"),
        ("d = uigetdir;", ".", "strcmp(d, pwd)"),
        ("s = input('Name? ', 's'); e = input('');", "1 + 1\n", "strcmp(s, '1 + 1') && isempty(e)"),
    ],
)
def test_dialogs_ask_at_the_terminal(session, monkeypatch, tmp_path, source, typed, check):
    (tmp_path / "data.txt").write_text("4")
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed + "\n"))
    session.execute(f"{source} assert({check})")


def test_a_wrong_answer_from_a_pipe_is_an_error(session, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("9\n1\n"))
    with pytest.raises(ScriptError, match="none of the choices"):
        session.execute("menu('Pick', 'a', 'b')")


@pytest.fixture
def made(session):
    session.execute("""
        [x, t] = simplefit_dataset; [net, tr] = train(fitnet(3), x, t); y = net(x);
        [xn, ps] = mapminmax(x); X = con2seq(x); name = 'tansig'; big = int64(5);
        k = 2; f = @(v) k * v; g = @sin; nets = {net}; s.net = net; T = table(x');""")
    return session.variables


def test_a_scripts_values_serve_in_python(made, tmp_path):
    x, t, y = (np.asarray(made[name]) for name in "xty")
    net, tr = made["net"], made["tr"]
    np.testing.assert_allclose(nn.sim(net, made["x"]), y)
    np.testing.assert_allclose(np.hstack(list(nn.sim(net, made["X"]))), y)
    np.testing.assert_allclose(nn.mapminmax("reverse", made["xn"], made["ps"]), x)
    assert nn.mse(net, made["t"], made["y"]) == nn.perform(net, t, y) == nn.mse(t - y)
    assert nn.train(net, made["x"], made["t"]).layers[1].size == 3
    assert nn.newff(nn.minmax(x), [2], [made["name"]]).layers[1].transferFcn == "tansig"
    assert nn.plotperform(tr).axes
    nn.save(tmp_path / "kept.mat", net=net, tr=tr)
    loaded = nn.load(tmp_path / "kept.mat")
    np.testing.assert_allclose(loaded.net(x), y)
    np.testing.assert_array_equal(loaded.tr.testInd + 1, np.asarray(tr.testInd)[0])


def test_pythons_values_serve_in_a_script(session):
    x, t = nn.simplefit_dataset()
    net, tr = nn.train(nn.fitnet(3), x, t)
    for name, value in {"net": net, "tr": tr, "x": x, "X": nn.con2seq(x), "d": {"a": 1}}.items():
        session[name] = value
    session.execute("y = net(x(tr.testInd)); Y = net(X); net.b{2} = d.a;")
    np.testing.assert_allclose(np.asarray(session["y"]), net(x[:, tr.testInd]))
    np.testing.assert_allclose(np.asarray(matlab.sim(net, x)), net(x))
    assert net.b[2] != 1


def test_values_pickle(made):
    with Session() as other:
        for name, value in made.items():
            other[name], other[name + "2"] = value, pickle.loads(pickle.dumps(value))
        same = "isequaln(tr, tr2) && isequal(X, X2) && isequal(T, T2) && isa(big2, 'int64')"
        other.execute(f"assert({same}); assert(f2(g2(1)) == 2 * sin(1));")
        other.execute("assert(isequal(y, net2(x), nets2{1}(x), s2.net(x)))")


def test_timers_and_the_machine(session, capsys):
    session.execute("""
        t = tic; c = cputime; tic; assert(toc(t) > 0 && toc <= toc(t) && cputime >= c); toc
        systems = [ispc isunix ismac]; assert(numel(nargchk(1, 2, 3)) > 0)
        lookfor radial, ver, msgbox({'one', 'two'}); warndlg('three');""")
    windows, mac = sys.platform == "win32", sys.platform == "darwin"
    assert np.asarray(session["systems"]).tolist() == [[windows, not windows, mac]]
    printed = capsys.readouterr().out
    assert all(x in printed for x in ("Elapsed time", "newrbe", nn.__version__, "one\ntwo\nthree"))
