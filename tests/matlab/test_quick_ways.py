"""The quick ways of subscripts and of a session's forms, against the general ways."""

import contextlib
import random

import numpy as np
import pytest

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab import Session
from nntoolbox.matlab.emit.modules import Module
from nntoolbox.matlab.values import subscripts
from nntoolbox.matlab.values.array import blank, held, own
from nntoolbox.matlab.values.dtypes import nd
from nntoolbox.matlab.values.subscripts import ALL, after_end, end
from nntoolbox.porter import port
from tests.matlab.octave_values import encoded

SHAPES = [(1, 1), (1, 4), (4, 1), (3, 4), (3, 4, 2), (1, 3, 2), (1, 20), (0, 3), (1, 0)]


def subscript(choose):
    numbers = [choose([1, 1, 2, 3, 3, 4, 5, 0, 1.5]) for _ in range(choose([0, 1, 2, 3, 20]))]
    mask = [choose([True, False]) for _ in range(choose([1, 3, 4, 5]))]
    vector = choose([np.array(numbers, float), np.minimum(numbers, 1.0), np.array(mask)])
    vector = held(vector.reshape(choose([(1, len(vector)), (len(vector), 1)])))
    span = slice(choose([1, 2, 3]), choose([1, 2, 4, 5, end]))
    return choose([1, 2, 3.0, 4, 5, end, after_end, ALL, ALL, ALL, span, vector, vector, vector])


def cases():
    choose = random.Random(0).choice
    for _ in range(4000):
        shape = choose(SHAPES)
        data = np.arange(np.prod(shape), dtype=float).reshape(shape).copy(choose("CF"))
        key = tuple(subscript(choose) for _ in range(choose([1, len(shape), len(shape)])))
        yield choose, choose([data, data, data > 1]), key if key[1:] else key[0]


def outcome(action, *arguments):
    try:
        result = nd(action(*arguments))
    except ToolboxError:
        return "error"
    return result.shape, result.dtype, result.tolist()


def assigned(data, key, value):
    x = held(data.copy("K"))
    x[key] = value
    return x


def test_subscripts_read_what_the_general_way_reads():
    for _, data, key in cases():
        assert outcome(held(data).__getitem__, key) == outcome(subscripts.read, data, key), key


def test_subscripts_write_what_the_general_way_writes():
    for choose, data, key in cases():
        shapes = [(1, 1), (1, data.shape[1]), (len(data), 1), (1, 2)]
        with contextlib.suppress(ToolboxError):
            shapes += [subscripts.read(data, key).shape] * 2
        values = (-1.0 - np.arange(np.prod(shape := choose(shapes)))).reshape(shape)
        values = values.astype(data.dtype)
        value = values.item() if values.size == 1 else held(values)
        expected = outcome(subscripts.write, data.copy(), key, values, blank)
        assert outcome(assigned, data, key, value) == expected, (data.shape, key, shape)


class ReadableSession(Session):
    def translator(self, source, scope):
        return Module(source, super().translator(source, scope).is_on_path)


START = "k = 2; s.h = 1:70; s.n.h = (1:70)'; s.t = 'ab'; c = {1:70, s}; p = [s s]; e = [];"
COPIES = "s0 = s; c0 = c; p0 = p; h0 = s.h; n0 = s.n;"


@pytest.mark.parametrize("copies", ["", COPIES])
@pytest.mark.parametrize(
    "statement",
    [
        "s.h = [s.h k]",
        "s.h = [s.h s.h]",
        "s.h = [s.h; s.h]",
        "s.h = [s.h; k]",
        "s.h = [s.h 'a']",
        "s.h = [s.h {k}]",
        "s.h = [s.h int8(k)]",
        "s.t = [s.t 'c']",
        "s.n = [s.n s.n]",
        "s.n.h = [s.n.h; k]",
        "s.new = [s.new k]",
        "c{1} = [c{1} k]",
        "c{k}.h = [c{k}.h p.h]",
        "c{end + 1} = c",
        "c{end + 1}.h(3) = k",
        "c(end + 1) = {k}",
        "p(k).h = [p(k).h k]",
        "p(3).h = [p(3).h k]",
        "p.h = [p.h k]",
        "p(end + 1).h = p(k).n",
        "p(end + 1) = s",
        "p(k).('new')(k, :) = 1:3",
        "s.at = 1; s.lambda = s.at; s.T = s.lambda",
        "e{k} = 1; e = [e {2}]",
        "e.h(end + 1) = k",
        "x = {p.t, p(1).t, p(1:2).t}",
        "x = p(3).h",
        "x = p(1).none",
        "x = s.h.none",
    ],
)
def test_a_session_means_what_the_readable_forms_mean(statement, copies):
    def results(kind):
        with kind() as session:
            session.execute(START + copies)
            try:
                session.execute(f"for pass = 1:2, {statement}; end")
            except ToolboxError as error:
                session["message"] = str(error)
            return {name: encoded(own(value)) for name, value in session.variables.items()}

    assert results(Session) == results(ReadableSession)


def test_a_field_grows_without_being_copied():
    with Session() as session:
        session.execute("s.h = 1:100; s.h = [s.h 0];")
        before = id(nd(session["s"].h))
        session.execute("s.h = [s.h 0];")
        assert id(nd(session["s"].h)) == before


def test_a_port_appends_to_a_long_vector_and_not_to_its_copy(tmp_path):
    (tmp_path / "main.m").write_text("v = 1:100; u = v; v = [v 0];")
    namespace = {}
    with Session(tmp_path) as session, session.active():
        exec(port(tmp_path / "main.m").files["main.py"], namespace)
    assert (namespace["u"].shape, namespace["v"].shape) == ((1, 100), (1, 101))
