"""A script's toolbox is the package's own, with MATLAB's values and positions from 1."""

import numpy as np
import pytest

import nntoolbox as nn
from nntoolbox.matlab import FUNCTIONS
from nntoolbox.porter import ScriptError, port

DATA = "x = linspace(-1, 1, 20); t = x .^ 2; net = configure(feedforwardnet(3), x, t);\n"


def test_every_function_of_the_package_is_there():
    not_matlabs = {*nn.study.__all__, "release"}
    assert {name for name in nn.__all__ if name[0].islower()} - not_matlabs <= FUNCTIONS.keys()


def test_a_script_and_the_same_lines_in_python_give_the_same_numbers(run):
    found = run("""
        rng(1); x = linspace(-1, 1, 30); t = sin(3 * x);
        [xn, ps] = mapminmax(x, 0, 1);
        net = newff(xn, t, 4);
        net.trainparam.epochs = 8;
        net.layers{1}.transferFcn = 'logsig';
        [net, tr] = train(net, xn, t);
        y = net(mapminmax('apply', x(tr.testInd), ps));
    """)
    with nn.release(nn.release().name):
        nn.rng(1)
        x = np.asarray(found["x"])
        xn, ps = nn.mapminmax(x, 0, 1)
        net = nn.newff(xn, np.sin(3 * x), 4)
        net.trainParam.epochs = 8
        net.layers[1].transferFcn = "logsig"
        net, tr = nn.train(net, xn, np.sin(3 * x))
    assert np.array_equal(found["y"], net(nn.mapminmax("apply", x[:, tr.testInd], ps)))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("net.iw{1,1} = [1; 2; 3]; net.IW{1}(2) = 5; y = net.IW{end - 1};", "[1; 5; 3]"),
        ("net.b = {[1; 2; 3]; 4}; y = cell2mat(net.b);", "(1:4)'"),
        ("net.b{2} = 1; other = net; other.b{2} = 2; y = net.b{2};", "1"),
        ("net.b{2} = 1; b = net.b; net.b{2} = 2; y = b{2};", "1"),
        ("net.b{2} = 1; b = net.b; b{2} = 2; y = net.b{2};", "1"),
        ("p = net.trainParam; p.epochs = 3; y = net.trainparam.Epochs;", "1000"),
        ("p = net.trainParam; p.epochs = 3; net.trainParam = p; y = net.trainParam.epochs;", "3"),
        ("net.b{2} = 1; change(net); y = net.b{2};", "1"),
        (
            "c = {net}; c{1}.name = 'a'; s.n = c{1}; s.n.b{2} = 7; y = {s.n.name, s.n.b{2}};",
            "{'a', 7}",
        ),
        ("net.biasConnect(2) = 0; y = net.biasConnect;", "[true; false]"),
        ("net.layers{:}.transferFcn = 'logsig'; y = net.layers{2}.transferFcn;", "'logsig'"),
        ("net.inputs{1}.processFcns = {'mapstd'}; y = net.input.processFcns;", "{'mapstd'}"),
        ("net.userdata.notes(2) = 4; y = net.userdata.notes;", "[0 4]"),
        ("y = size(getwb(setwb(net, 1:10)));", "[10 1]"),
        ("[b, IW] = separatewb(net, 1:10); y = size(IW{1, 1});", "[3 1]"),
        ("y = class(net(num2cell(x)));", "'cell'"),
        ("[a, b, c] = dividerand(7, 0.5, 0.3, 0.2); y = sort([a b c]);", "1:7"),
        ("[a, ~, ~, i] = dividerand(x); y = a;", "x(i)"),
        ("[~, y] = divideind(t, 1:2, [3 20], 5);", "t([3 20])"),
        ("[~, ~, where] = confusion([1 0; 0 1], [1 0; 0 1]); y = where{2, 2};", "2"),
        ("[~, ps] = removeconstantrows([1 1; 1 2]); y = ps.keep;", "2"),
        ("y = removerows([1 2; 3 4], 'ind', 1);", "[3 4]"),
        ("[~, ps] = mapminmax([1 3]); y = mapminmax.reverse(0, ps);", "2"),
        ("y = vec2ind(ind2vec([2 1 3]));", "[2 1 3]"),
        ("load iris_dataset\ny = size(irisTargets);", "[3 150]"),
        ("[~, ~, s] = dividevec(x, t, 0.2, 0.2); y = s.T;", "t(s.indices)"),
        ("y = feval('purelin', 2);", "2"),
        ("save kept net\nw = getwb(net); clear net\nload kept\ny = getwb(net);", "w"),
    ],
)
def test_result(run, source, expected):
    change = "function change(net)\nnet.b{2} = 2;\nend"
    found = run(f"{DATA}{source}\nsame = isequal(y, {expected});\n{change}")
    assert found["same"], found["y"]


def test_the_sets_of_a_division_count_from_one(run):
    found = run(f"""{DATA}
        net.divideFcn = 'divideind';
        net.divideParam.trainInd = 1:18; net.divideParam.valInd = 19; net.divideParam.testInd = 20;
        [net, tr] = train(net, x, t);
        same = isequal(tr.testInd, net.divideParam.testInd, find(tr.testMask{{1}} == 1), 20);
    """)
    assert found["same"]


def test_a_saved_record_has_the_same_positions_in_python_and_in_a_script(run, tmp_path):
    found = run(f"""{DATA}
        [net, tr] = train(net, x, t); before = tr.testInd; mine.ind = 4;
        save kept tr mine
        load kept
        same = isequal(tr.testInd, before) && mine.ind == 4;
    """)
    assert found["same"]
    assert np.array_equal(nn.load(tmp_path / "kept.mat").tr.testInd + 1, np.ravel(found["before"]))


def test_settings_read_as_they_would_by_hand(tmp_path):
    (tmp_path / "a.m").write_text(DATA + "net.trainParam.goal = 0;\nnet.b{2} = 1;\ny = net(x);")
    code = port(tmp_path / "a.m").files["a.py"]
    assert "net.trainParam.goal = 0\nnet.b.at[2] = 1\ny = net(x)" in code


def test_the_toolboxs_errors_point_to_the_line(run):
    with pytest.raises(ScriptError, match=r"must be 3×1.*\n  at main.m:2"):
        run(DATA + "net.IW{1,1} = [1 2];")


def test_the_toolboxs_plots_go_into_the_scripts_figures(run, tmp_path, capsys):
    run(f"""{DATA}
        [net, tr] = train(net, x, t); view(net)
        figure; plotperform(tr); title('mine')
        figure; plotregression(t, net(x))
        figure; subplot(1, 2, 1); plotpv([0 1; 0 1], [0 1]); h = plotpc([1 1], -1);
        h = plotpc([1 2], -1, h); subplot(1, 2, 2); [m, b, r] = postreg(net(x), t); view(2)
    """)
    saved = sorted(file.stem for file in (tmp_path / "figures").iterdir())
    assert saved == ["figure1", "figure101", "figure2", "figure3"]
    assert not capsys.readouterr().err


def test_a_field_is_listed_for_every_layer(run):
    found = run("net = feedforwardnet([5 3]); sizes = [net.layers{:}.size];")
    assert np.asarray(found["sizes"]).tolist() == [[5, 3, 0]]
