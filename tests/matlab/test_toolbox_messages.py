"""In a script, the toolbox counts from 1 and speaks MATLAB."""

import ast
import re
from pathlib import Path

import pytest

import nntoolbox
from nntoolbox import matlab
from nntoolbox.matlab.runtime.session import Session
from nntoolbox.state import State

PYTHON = re.compile(r'\.T\b|\w\[[\d{]|"|nargout|\b(Cell|Struct|dict|None|True|False)\b|ing from 0')
START = "x = [1 2 3 4; 4 1 3 2]; t = [1 0 1 0]; net = configure(fitnet(2), x, t);"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("train(net, x', t)", "try P'"),
        ("train(fitnet(2), x', t')", "try P' and T'"),
        ("net([1; Inf])", "Inf, in row 2. Use"),
        ("net.IW{1,1} = 1:5", "net.IW{1,1} must be 2×2"),
        ("net.trainParam.epochs = [1 2; 3 4]", "but got [1 2; 3 4]."),
        ("net.trainParam.goal = {1, 2}", "but got a 1×2 cell array."),
        ("net.trainParam.showWindow = NaN", "must be true or false, but got NaN."),
        ("net.trainParam = 3", "must be a struct, but got 3."),
        ("net.layers{1}.transferFcn = 3", "transfer function, but got 3."),
        ("[a, b, c] = mapminmax(x)", "the call asks for 3"),
        ("mapminmax('apply', x, 1)", "[Y, PS] = mapminmax(X)"),
        ("newff([0 1; 3 2], 1, {'tansig'})", "[3 2] in row 2,"),
        ("divideind(4, 1:2, 3, 5)", "position 5, but there are 4 samples."),
        ("divideind(4, 0:1, 3, 4)", "from 1 up, but got [0 1]."),
        ("removerows(x, 3)", "numbered 1 to 2, but got [3]."),
        ("getsamples(x, 5)", "ind has 5"),
        ("sim(struct('a', 1), x)", "but got a struct."),
        ("net(ones(2, 2, 2))", "use a cell array"),
        ("net({x; x})", "Pass a cell array"),
        ("train(net, array2table(x'), t)", "got a table. Use table2array"),
        ("net(table(1, 2))", "got a table."),
        ("plotregression(table(1), table(2))", "got a table."),
        ("ind2vec(categorical({'a'}))", "got a categorical. Use double"),
        ("mse(containers.Map)", "got a containers.Map."),
        ("sim(network(1, 1), 1)", "configure"),
    ],
)
def test_errors(code, message):
    with Session() as session, pytest.raises(Exception, match=re.escape(message)) as caught:
        session.execute(f"{START}\n{code};")
    assert not PYTHON.search(str(caught.value).partition("\n")[0])


@pytest.mark.filterwarnings("always")
def test_one_sample_is_a_warning(capsys):
    with Session() as session:
        session.execute("net = train(newff([1; 2], 3, 2), [1; 2], 3); y = net([1; 2]);")
        assert session["y"] == pytest.approx(3)
    assert "one sample" in capsys.readouterr().err


def test_a_ported_program_is_told_its_own_positions():
    with State().active():
        with pytest.raises(ValueError, match="position 5,"):
            matlab.divideind(4.0, 1.0, 3.0, 5.0)
        with pytest.raises(ValueError, match="count from 0"):
            nntoolbox.divideind(4, 0, 2, 4)


def test_positions_and_shapes(run):
    run(f"""{START}
        assert(isequal(getsamples(x, [1 4]), x(:, [1 4])))
        [classes, count] = vec2ind({{1}}); assert(isequal(classes, {{1}}) && count == 1)
        assert(isequal(getsamples(x, t > 0), x(:, [1 3])))
        assert(isequal(setelements(x, 2, t), [x(1, :); t]))
        assert(isequal(tapdelay({{1 2 3}}, 1, 3, [0 2]), [3; 1]))
        assert(isequal(size(defaultderiv('dperf_dwb', net, x, t)), [9 1]))
        assert(isequal(size(nncorr(t, t, 1)), [1 3]))
        assert(dividerand('pdefaults').testRatio == 0.15)
        assert(net.targets{{2}}.size == 1 && isstruct(net.initParam))
        assert(trainlm('pdefaults').mu == 0.001)
        assert(newdtdnn([0 1], [2 1], {{0:1, 0}}).numInputDelays == 1)
        [net, tr] = trainrp(net, x, t, [], [], [], 'useParallel', 'no', 'useGPU', 'no');
        assert(strcmp(tr.trainFcn, 'trainrp'))
    """)


def test_the_training_window_leaves_the_scripts_figures_alone(run, tmp_path):
    plots = "net.plotFcns = {'plotperform', 'plotregression'};"
    run(f"{START} {plots} train(net, x, t); nntraintool; plot(t)")
    assert len(list((tmp_path / "figures").iterdir())) == 3


def unconditional_text(node):
    """The literal text of a message, but for what `worded` chooses."""
    if isinstance(node, ast.JoinedStr):
        return "".join(x.value if isinstance(x, ast.Constant) else "{}" for x in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def test_no_message_is_written_for_python_alone():
    root = Path(nntoolbox.__file__).parent
    packages = "toolbox", "model", "training", "engine", "functions", "streams", "plots"
    messages = [
        unconditional_text(node.args[0])
        for package in packages
        for path in (root / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and node.args
        if re.fullmatch(r"\w+Error|warn", getattr(node.func, "id", ""))
    ]
    only_python_meets = "Unpack them", "ax needs"
    found = [x for x in messages if PYTHON.search(x) and not any(y in x for y in only_python_meets)]
    assert (len(messages) > 150, found) == (True, [])
