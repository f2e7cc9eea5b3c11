"""What a script can hold, `save` and then `load` give back."""

import shutil
import struct
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

from nntoolbox import load, save
from nntoolbox.errors import CallError, DataError, FileError, ToolboxError, ToolboxWarning
from nntoolbox.files.mat.stored import HANDLE, StoredObject, cell, letters
from nntoolbox.files.workspace import save_stored
from nntoolbox.matlab.library.categories import Categorical
from nntoolbox.matlab.library.storage import read_variables, save_workspace
from nntoolbox.matlab.library.table_class import Table
from nntoolbox.matlab.runtime.session import Session
from nntoolbox.matlab.values.array import held
from nntoolbox.matlab.values.bases import Opaque
from nntoolbox.matlab.values.dtypes import STRING, class_of, nd, record, shape_of, texts
from nntoolbox.streams.stream import GENERATORS, Stream

with warnings.catch_warnings(action="ignore"):  # it sets a deprecated option of pandas
    import matio

NUMBERS = ["f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "?", "c16"]
LETTERS = list("ab é温'\n") * 3 + ["\0", "\U0001f3c6"]
SHAPES = [(1, 1), (1, 1), (1, 3), (2, 1), (2, 3), (0, 0), (1, 0), (0, 2), (2, 1, 2), (1, 2, 3)]
SCIPY_FILES = Path(scipy.io.matlab.__file__).parent / "tests" / "data"


def any_value(random, depth=0, shape=None):
    shape = shape or SHAPES[random.integers(len(SHAPES))]
    count = int(np.prod(shape))

    def contents():
        return cell([any_value(random, depth + 1) for _ in range(count)], shape)

    match random.integers(7 if depth < 2 else 4):
        case 0:
            dtype = np.dtype(random.choice(NUMBERS))
            dtype = dtype if count or dtype.kind != "c" else np.dtype(float)  # nothing is real
            bits = np.frombuffer(random.bytes(count * dtype.itemsize), dtype).reshape(shape)
            return held(random.random(shape) < 0.5 if dtype.kind == "b" else bits.copy())
        case 1:
            return held(random.choice(LETTERS, shape).astype("U1"))
        case 2:
            words = ["".join(random.choice(LETTERS, random.integers(3))) for _ in range(count)]
            return held(np.array(words, STRING).reshape(shape))
        case 3:
            return Categorical(random.choice([1, 2, np.nan], shape), ["b", "a", "é"], count > 1)
        case 4:
            return held(contents())
        case 5:
            data = np.empty(shape, record(["b", "A_1"][: random.integers(3)]))
            for name in data.dtype.names:
                data[name] = contents()
            return held(data)
    columns = {name: any_value(random, depth + 1, (shape[0], 1)) for name in ("x", "y (m)")}
    return Table(columns, ["p", "q"][: shape[0] * random.integers(2)])


def described(value):
    """All that tells a value from another, as plain lists."""
    if isinstance(value, Opaque):
        inside = [(name, described(part)) for name, part in value._stored().items()]
    elif (data := nd(value)).dtype.kind == "V":
        inside = [(name, described(held(data[name]))) for name in data.dtype.names]
    elif data.dtype.kind == "O":
        inside = [described(item) for item in data.flat]
    else:
        inside = [data.dtype.kind, repr(data.tolist())]
    return class_of(value), shape_of(value), inside


@pytest.fixture
def path(tmp_path):
    return str(tmp_path / "run.mat")


@pytest.mark.parametrize(("flag", "count"), [("-v7", 300), ("-v6", 30), ("-v7.3", 60)])
def test_values_come_back_equal_in_class_size_and_value(path, flag, count):
    random = np.random.default_rng(count)
    variables = {f"v{k}": any_value(random) for k in range(count)}
    save_workspace(path, variables, flag, global_names=["v1"])
    back = read_variables(path)
    assert back.global_names == {"v1"}
    for name, value in variables.items():
        assert described(back.variables[name]) == described(value)


def test_complex_singles_are_kept_or_refused(path):
    variables = {"z": held(np.array([[1 + 2j]], np.complex64))}
    save_workspace(path, variables)
    with pytest.raises(DataError, match="Use -v7"):
        save_workspace(path, variables, "-v7.3")
    assert described(read_variables(path).variables["z"]) == described(variables["z"])


@pytest.mark.parametrize("flag", ["-v7", "-v7.3"])
def test_appending_keeps_the_format_and_the_globals(path, flag):
    save_workspace(path, {"a": 1.0, "b": 2.0}, flag, global_names=["a"])
    version = Path(path).read_bytes()[124:128]
    save_workspace(path, {"b": 3.0, "c": 4.0}, "-append")
    assert read_variables(path)[:2] == ({"a": 1, "b": 3, "c": 4}, {"a"})
    assert Path(path).read_bytes()[124:128] == version


def test_flags_are_honoured_or_refused(path):
    save_workspace(path, {"ab": 1.0, "b": "hi"}, "-v4")
    assert scipy.io.matlab.matfile_version(path) == (0, 0)
    assert list(read_variables(path, "-regexp", "^a").variables) == ["ab"]
    with pytest.warns(ToolboxWarning, match="no variable 'c'"):
        assert list(read_variables(path, "b", "c").variables) == ["b"]
    for flags in (["-v8"], ["-tabs"], ["-ascii", "-v7"]):
        with pytest.raises(CallError):
            save_workspace(path, {"x": 1.0}, *flags)
    with pytest.raises(DataError, match="-v4"):
        save_workspace(path, {"x": True}, "-v4")
    with pytest.raises(FileError, match="not text"):
        read_variables(path, "-ascii")


def test_what_cannot_be_stored_is_named(path):
    variables = {"x": 1.0, "c": held(cell([Opaque()]))}
    with pytest.raises(DataError, match=r"'c'.*object"):
        save_workspace(path, variables)
    assert not Path(path).exists()
    with pytest.warns(ToolboxWarning, match="'c'"):
        save_workspace(path, variables, skips_unstorable=True)
    assert read_variables(path).variables == {"x": 1}


@pytest.mark.parametrize("writer", ["v7", "v7.3", "ours"])
def test_tables_pass_between_pandas_and_scripts(path, writer):
    frame = pd.DataFrame({"dose": [1.0, 2], "kind": pd.Categorical(["b", None])}, index=["p", "q"])
    words = np.array([["up", "down"]], STRING)
    if writer == "ours":
        save(path, t=frame, words=words)
    else:
        matio.save_to_mat(path, {"t": frame, "words": words}, version=writer)
    found = read_variables(path).variables
    assert (class_of(found["words"]), texts(found["words"])) == ("string", ["up", "down"])
    assert texts(found["t"].kind._labels()) == ["b", "<undefined>"]
    save_workspace(path, found)
    pd.testing.assert_frame_equal(load(path).t, frame)


@pytest.mark.parametrize("generator", GENERATORS)
def test_a_random_stream_goes_on_where_it_was(path, generator):
    stream = Stream(generator, 7)
    stream.uniform(700)
    save(path, s=stream)
    back = load(path).s
    assert back.uniform(700).tolist() == stream.uniform(700).tolist()
    if generator != "v5uniform":  # whose normal numbers come with a warning
        assert back.normal(5).tolist() == stream.normal(5).tolist()


def test_handles_and_other_objects_come_back(tmp_path):
    with Session(tmp_path) as session:
        session.execute("""
            w = [1 2]; inner = @(x) w .* x; m.act = @(x) inner(x) + 1; named = @tanh;
            net = feedforwardnet(2); net.userdata.f = m.act; big = int64(7);
            c = cvpartition(6, 'KFold', 3); tested = test(c, 2); s = RandStream('mt19937ar');
            try, error('a:b', 'oops'); catch problem, end
            harm = @() mkdir('ran');
            save all; clear; load all
            assert(isequal(m.act(2), [3 5], net.userdata.f(2)) && named(1) == tanh(1))
            assert(isequal(test(c, 2), tested) && strcmp(problem.identifier, 'a:b'))
            assert(big == 7 && isa(big, 'int64') && isa(s, 'RandStream'))
            assert(~isfolder('ran')); harm(); assert(isfolder('ran'))
        """)


def test_a_handle_that_is_not_one_is_never_run(tmp_path):
    fields = {"source": letters("@() 1; mkdir('ran')"), "captured": np.empty((1, 1), [])}
    save_stored(tmp_path / "odd", {"f": StoredObject(HANDLE, fields), "x": np.eye(2)}, [])
    with Session(tmp_path) as session:
        session.execute("load odd; assert(x(1) == 1)")
        with pytest.raises(ToolboxError, match="could not be read"):
            session.execute("f(1)")
    assert not (tmp_path / "ran").exists()


def test_handles_that_matlab_saved_can_be_called():
    with Session(SCIPY_FILES) as session:
        session.execute("load some_functions; y = [sqr(3), parabola(2), a * 4 + b * 2 + c];")
        assert np.asarray(session["y"])[0, 0] == 9
        assert np.asarray(session["y"])[0, 1] == np.asarray(session["y"])[0, 2]


def test_sparse_matrices_keep_their_class(path):
    scipy.io.savemat(path, {"mask": scipy.sparse.csc_array(np.eye(3, dtype=bool))})
    assert load(path).mask.dtype == bool
    assert load(SCIPY_FILES / "testsparse_6.1_SOL2.mat").testsparse.dtype == float


def test_a_letter_that_matlab_counts_as_two(path):
    def element(kind, data):
        return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)

    parts = [(6, struct.pack("<II", 4, 0)), (5, struct.pack("<ii", 1, 3)), (1, b"note")]
    body = b"".join(element(*part) for part in [*parts, (17, "a\U0001f3c6".encode("utf-16-le"))])
    Path(path).write_bytes(
        b"MATLAB 5.0 MAT-file".ljust(116) + bytes(8) + b"\0\1IM" + element(14, body)
    )
    assert load(path).note == "a\U0001f3c6"


def test_an_app_export_and_a_stream_without_an_end_marker(reference):
    [export] = dict(load(reference / "more-evidence" / "app_export_2022.mat")).values()
    assert export.TrainingResults.trainParam.showWindow is True
    assert export.Network.numLayers == 2
    file = reference / "more-evidence" / "stream_without_end.mat"
    assert list(load(file)) == [name for name, _, _ in scipy.io.whosmat(file)]


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave")
def test_octave_reads_classes_and_globals(path):
    variables = {"g": held(np.ones((1, 1), np.uint8)), "e": held(np.zeros((0, 0), record(["a"])))}
    save_workspace(path, variables, global_names=["g"])
    code = f"load('{path}'); printf('%s %d %s', class(g), isglobal('g'), fieldnames(e){{1}})"
    done = subprocess.run(["octave-cli", "--eval", code], capture_output=True, text=True)
    assert done.stdout == "uint8 1 a"
