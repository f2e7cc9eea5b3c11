"""MAT-files of plain values."""

import struct
import warnings
import zlib

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from numpy.testing import assert_array_equal

from nntoolbox.cells import Cell
from nntoolbox.errors import CallError, DataError, FieldError, FileError, TooBigError
from nntoolbox.fields import Struct
from nntoolbox.files import importdata, load, readmatrix, save
from nntoolbox.files.mat.values import StructArray

with warnings.catch_warnings(action="ignore"):  # it sets a deprecated option of pandas
    import matio
    from matio.utils.matclass import MatlabOpaque


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.mat"


@pytest.mark.parametrize(
    "array",
    [
        np.arange(6.0).reshape(2, 3),
        np.arange(24, dtype=np.uint8).reshape(2, 3, 4),
        np.array([[True, False]]),
        np.array([[1 + 2j, np.nan]]),
        np.zeros((0, 3)),
        np.array(["ab", "çd"]),
    ],
)
def test_arrays_keep_shape_and_type(path, array):
    save(path, x=array)
    assert_array_equal(load(path).x, array, strict=True)


def test_python_values(path):
    values = {"n": 3.0, "yes": True, "text": "温度 é", "nothing": ""}
    save(path.with_suffix(""), values, count=2, row=[1, 2], sparse=scipy.sparse.eye_array(2))
    ws = load(path.with_suffix(""))
    assert {name: ws[name] for name in values} == values
    assert type(ws.count) is float
    assert_array_equal(ws.row, np.array([[1.0, 2.0]]), strict=True)
    assert_array_equal(ws.sparse, np.eye(2), strict=True)


def test_cells_and_structs(path):
    save(
        path,
        C=Cell([[1, "a"], [np.eye(2), Struct()]]),
        names=["x", "yy"],
        s={"a": Struct(b=2), "A": None},
        runs=StructArray([Struct(perf=1), Struct(perf=2)]),
    )
    ws = load(path)
    assert (ws.C.shape, ws.C[0, 1], len(ws.C[1, 1])) == ((2, 2), "a", 0)
    assert list(ws.names) == ["x", "yy"]
    assert (ws.s.a.b, ws.s.A.shape) == (2, (0, 0))
    assert [run.perf for run in ws.runs] == [1, 2]
    assert scipy.io.loadmat(path)["runs"].dtype.names == ("perf",)


def test_variable_names_are_case_sensitive(path):
    save(path, p=1, P=2, net=3)
    ws = load(path)
    assert (ws.p, ws["P"]) == (1, 2)
    with pytest.raises(FieldError, match="Did you mean 'net'"):
        ws["Net"]


def test_chosen_variables(path):
    save(path, x1=1, x2=2, y=3)
    assert list(load(path, "x*")) == ["x1", "x2"]
    with pytest.raises(FileError, match=r"no variable 'z'.*x1, x2, y"):
        load(path, "z")


def test_append_and_ascii(path):
    save(path, a=1, b=2)
    save(path, "-append", b=3, c=4)
    assert dict(load(path)) == {"a": 1, "b": 3, "c": 4}
    save(path, "-ascii", A=[[0.1, 2], [3, 4]])
    assert_array_equal(load(path), [[0.1, 2], [3, 4]])


def test_importdata_unwraps_a_lone_variable(path):
    save(path, x=5)
    assert importdata(path) == 5
    with pytest.raises(FileError, match="Read it with load"):
        readmatrix(path)


def test_matlab_4_format(path):
    scipy.io.savemat(path, {"x": np.eye(2), "s": "hi"}, format="4")
    assert (load(path).x.tolist(), load(path).s) == ([[1, 0], [0, 1]], "hi")


@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_an_unreadable_object_blocks_nothing_else(path, version):
    stored = {
        "model": MatlabOpaque({"order": np.ones((1, 1))}, "idtf"),
        "s": {"x": np.eye(2)},
        "label": np.array([["wet"]], np.dtypes.StringDType()),
        "table": pd.DataFrame({"a": [1.0, 2.0]}),
    }
    matio.save_to_mat(path, stored, version=version)
    ws = load(path)
    assert (ws.s.x.tolist(), ws.label, list(ws.table.a)) == ([[1, 0], [0, 1]], "wet", [1, 2])
    assert "idtf" in repr(ws)
    for use in (lambda x: x.order, lambda x: x(1), np.asarray, lambda x: x + 1):
        with pytest.raises(FileError, match="'idtf'"):
            use(ws.model)
    with pytest.raises(DataError, match="idtf"):
        save(path, ws)
    with pytest.raises(FileError, match="Cannot append"):
        save(path, "-append", x=1)


@pytest.mark.parametrize("kind", ["compressed", "plain", "hdf5"])
def test_truncated_files(path, kind):
    stored = {"x": np.arange(500.0)[np.newaxis]}
    if kind == "hdf5":
        matio.save_to_mat(path, stored)
    else:
        scipy.io.savemat(path, stored, do_compression=kind == "compressed")
    whole = path.read_bytes()
    for length in (60, 132, 300, len(whole) - 3):
        path.write_bytes(whole[:length])
        with pytest.raises(FileError, match=r"run\.mat.*cut short"):
            load(path)


@pytest.mark.parametrize(
    ("start", "cause"),
    [("# Created by Octave 9", "with -v7"), ("version https://git-lfs.github.com", "lfs pull")],
)
def test_text_that_is_named_mat(path, start, cause):
    path.write_text(start + "\n1 2\n")
    with pytest.raises(FileError, match=cause):
        load(path)


def test_limits_of_nesting_and_size(path):
    nested = {"x": 1}
    for _ in range(70):
        nested = {"x": nested}
    with pytest.raises(TooBigError, match="64 deep"):
        save(path, nested)
    scipy.io.savemat(path, nested)
    with pytest.raises(TooBigError, match="64 deep"):
        load(path)
    huge = zlib.compress(struct.pack("<II", 14, 3 * 2**30))
    path.write_bytes(path.read_bytes()[:128] + struct.pack("<II", 15, len(huge)) + huge)
    with pytest.raises(TooBigError, match="2 GiB"):
        load(path)


def test_a_refused_save_leaves_the_old_file(path):
    save(path, x=1)
    with pytest.raises(DataError, match=r"'f'.*function"):
        save(path, x=2, f=lambda: 0)
    with pytest.raises(DataError, match="'my x'"):
        save(path, {"my x": 2})
    with pytest.raises(CallError, match="net=net"):
        save(path, "x")
    assert load(path).x == 1
