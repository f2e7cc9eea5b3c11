"""What holds for every function that scripts can call.

Each is called with valid arguments, and then with a word, a pair and an argument that it should
refuse. Valid arguments are guessed from the signature, or else come from sample_calls.txt.
"""

import contextlib
import fnmatch
import inspect
import itertools
import re
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args, get_origin

import pytest

import nntoolbox
from nntoolbox.errors import ToolboxError
from nntoolbox.matlab import Session
from nntoolbox.matlab.registry import FUNCTIONS, builtin
from nntoolbox.matlab.toolboxes.nnet.positions import to_toolbox
from nntoolbox.matlab.values.array import contents, own
from nntoolbox.matlab.values.dtypes import nd, num, number
from nntoolbox.options import Declaration, Numbers, Text

TESTS = Path(__file__).parents[1]


VALUES = """
two = 2; one = 1; none = []; v = [3 1 2]; A = [4 1 2; 1 5 3; 2 3 6]; words = 'abc';
cells = {'a', 'b'}; fields = struct('a', 1); f = @(x, varargin) x .^ 2 - 1;
rows = table([1; 2], [3; 4], 'VariableNames', {'a', 'b'}); groups = categorical({'a'; 'b'});
P = [1 2 3 4; 2 1 4 3]; T = [0 1 0 1]; X = P; Y = T; PR = minmax(P); W = [1 2]; b = 1;
net = newff(PR, [2 1]); net.trainParam.epochs = 1; net.trainParam.show = NaN;
[net, tr] = train(net, P, T); som = configure(selforgmap([2 2]), P);
steps = con2seq(T); narx = configure(narxnet(1, 1, 1), [steps; steps], steps);
failure = MException('a:b', 'it failed'); folds = cvpartition(6, 'KFold', 2);
"""
GUESSES = ["two", "v", "A", "words", "cells", "fields", "f", "rows", "groups"]
OPTIONAL_GUESSES = ["one", "none", "v", "words"]
FILES = {"data.txt": "1 2\n3 4\n", "script.m": "1;"}

# One letter matters too: as a character code it passes for a number, and fits any size.
UNKNOWN = [("nonsense",), ("#",), ("Nonsense", 1.0)]
ENDLESS = 8  # so many more arguments show that a function takes any count


class Sample(NamedTuple):
    """A line of sample_calls.txt, which explains its form."""

    before: str
    arguments: str
    free_text: set[int]
    more: str
    message: str

    @classmethod
    def of(cls, line):
        call, _, message = map(str.strip, line.partition("=>"))
        before, _, call = call.rpartition(" >> ")
        arguments, more = re.fullmatch(r'(.*?),? *("\.\.\."|\.\.\.|)', call).groups()
        free_text = {k for k, part in enumerate(arguments.split(", ")) if part.startswith('"')}
        return cls(before, arguments.replace('"', "'"), free_text, more, message)


LINES = [
    line.split(":", 1)
    for line in (TESTS / "matlab" / "sample_calls.txt").read_text().splitlines()
    if line and not line.startswith("%")
]
SAMPLES = {
    name: Sample.of(line)
    for patterns, line in LINES
    for pattern in patterns.split()
    for name in FUNCTIONS
    if fnmatch.fnmatchcase(name, pattern)
}


def module_of(name):
    return FUNCTIONS[name].group.removeprefix("nntoolbox.matlab.")


MODULES = sorted({*map(module_of, FUNCTIONS)})


def is_exported(name):
    """Whether it is a function of the Python interface, which scripts call through an adapter."""
    return module_of(name).startswith("toolboxes.nnet") and name in nntoolbox.__all__


def declared_by(name):
    """Return the function whose signature says what `name` takes."""
    if not is_exported(name):
        return FUNCTIONS[name].body

    def without_annotations(): ...

    parameters = inspect.signature(getattr(nntoolbox, name)).parameters.values()
    bare = [parameter.replace(annotation=Any) for parameter in parameters]
    without_annotations.__signature__ = inspect.Signature(bare)
    return without_annotations


class Trial:
    """Calls of one function, in the session that is active."""

    def __init__(self, name, session):
        self.name, self.session, self.values = name, session, session.variables
        self.declared = Declaration(name, body := declared_by(name))
        self.parameters = [*inspect.signature(body).parameters]
        self.sample = SAMPLES.get(name)

    def failure(self, *arguments):
        """Return the error of a call, or None if it does what the function is for."""
        try:
            FUNCTIONS[self.name].call(*map(own, arguments), nargout=0)
        except SystemExit:
            pass
        except Exception as error:
            if not (self.sample and self.sample.message and self.sample.message in str(error)):
                return error
        return None

    def accepts(self, *arguments):
        return self.failure(*arguments) is None

    def guesses(self, position, names):
        kind = self.declared.slot(position)
        if get_origin(kind) is Literal:
            return get_args(kind)[:1]
        named = [name for name in self.parameters[position : position + 1] if name in self.values]
        return [self.values[name] for name in [*named, *names]]

    def valid_arguments(self):
        if self.sample:
            self.session.execute(f"{self.sample.before}; given = {{{self.sample.arguments}}};")
            found = contents(self.session["given"])
            return found if self.accepts(*found) else None
        least = self.declared.least
        for count in range(least, least + (3 if self.declared.rest else 1)):
            choices = [self.guesses(k, GUESSES) for k in range(count)]
            for guess in itertools.chain(
                zip(*choices), itertools.product(*choices) if count < 4 else []
            ):
                if self.accepts(*guess):
                    return list(guess)
        return None

    def takes_text(self, position, count):
        if self.sample and position in self.sample.free_text:
            return True
        if self.sample and position >= count and self.sample.more == '"..."':
            return True
        return self.declared.slot(position) in (Text, str)

    def lengthened(self, arguments):
        """Add optional arguments for as long as any guess is accepted."""
        for position in range(len(arguments), len(arguments) + ENDLESS):
            guesses = self.guesses(position, OPTIONAL_GUESSES)
            fitting = ([*arguments, x] for x in guesses if self.accepts(*arguments, x))
            if position >= self.declared.most or not (longer := next(fitting, None)):
                break
            arguments = longer
        return arguments

    def faults(self):
        if (valid := self.valid_arguments()) is None:
            yield "no valid call was found, so it needs a right line in sample_calls.txt"
            return
        is_whole = self.sample and self.declared.rest
        longest = valid if is_whole else self.lengthened(valid)
        first = max(self.declared.least, min(len(valid), 1))
        for position in range(first, len(longest) + 1):
            if not self.takes_text(position, len(valid)):
                for unknown in UNKNOWN:
                    error = self.failure(*longest[:position], *unknown)
                    if not isinstance(error, ToolboxError):
                        outcome = f"crashes with {error!r} on" if error else "accepts"
                        yield f"{outcome} {unknown} as argument {position + 1}"
        if self.takes_too_many(valid, longest):
            yield f"accepts more than {len(longest)} arguments"
        if is_exported(self.name):
            with contextlib.suppress(TypeError):
                getattr(nntoolbox, self.name)(*map(to_toolbox, valid), nonsense=1)
                yield "accepts an unknown keyword in Python"

    def takes_too_many(self, valid, longest):
        if self.sample and self.sample.more:
            return False
        if not self.declared.rest:
            return self.accepts(*longest, *[1.0] * max(self.declared.most + 1 - len(longest), 1))
        if self.sample:
            return self.accepts(*longest, 1.0)
        is_declared = self.declared.rest in (Numbers, Text, str)
        return not is_declared and len(longest) - len(valid) == ENDLESS


@pytest.fixture(scope="module")
def values():
    with Session() as session:
        session.execute(VALUES)
        return session.variables


@pytest.fixture
def faults_of(values, tmp_path, monkeypatch):
    """Return a function's faults, found in a session and a folder of its own."""
    monkeypatch.setattr("builtins.input", lambda *_: "")
    monkeypatch.setattr("time.sleep", lambda _: None)
    folders = (tmp_path / str(k) for k in itertools.count())

    def faults_of(name):
        (folder := next(folders)).mkdir()
        for file, content in FILES.items():
            (folder / file).write_text(content)
        with Session(folder) as session, session.active():
            for variable, value in values.items():
                session[variable] = value
            return [f"{name}: {fault}" for fault in Trial(name, session).faults()]

    return faults_of


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("module", MODULES)
def test_each_function_runs_and_refuses_what_it_does_not_know(module, faults_of):
    faults = [x for name in FUNCTIONS if module_of(name) == module for x in faults_of(name)]
    assert not faults, "\n".join(faults)


def test_each_function_is_a_def_with_a_docstring():
    def is_real(name):
        entry = FUNCTIONS[name]
        is_def = entry.body and "<" not in entry.body.__qualname__  # no lambda, and no closure
        return (is_def or is_exported(name)) and (entry.call.__doc__ or "").strip()

    lacking = [name for name in FUNCTIONS if not is_real(name)]
    assert not lacking, f"These are no def with a docstring: {' '.join(lacking)}"


def test_each_function_is_named_where_its_results_are_checked():
    """The walk above proves that each function runs. Another test must look at what it gives."""
    files = [file for file in TESTS.rglob("*") if file.suffix in (".py", ".m", ".txt")]
    sources = [
        file.read_text(errors="replace")
        for file in files
        if file.name not in (Path(__file__).name, "sample_calls.txt")
    ]
    doctests = [
        line
        for entry in FUNCTIONS.values()
        for line in re.findall(">>>.*", entry.call.__doc__ or "")
    ]
    named = set(re.findall(r"\w+(?:\.\w+)*", "\n".join(sources + doctests)))
    named |= {part for name in named for part in name.split(".")}
    tested = {FUNCTIONS[name].body for name in named & FUNCTIONS.keys()}  # one name stands for all
    tested |= {FUNCTIONS[name].body for name, sample in SAMPLES.items() if sample.message}
    untested = [name for name in FUNCTIONS if FUNCTIONS[name].body not in tested]
    assert not untested, f"No test names these: {' '.join(untested)}"


def test_the_lists_hold_nothing_stale():
    patterns = [pattern for patterns, _ in LINES for pattern in patterns.split()]
    assert [pattern for pattern in patterns if not fnmatch.filter(FUNCTIONS, pattern)] == []


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        (lambda x, scale=1: nd(x) * num(scale), "accepts ('#',) as argument 2"),
        (lambda x, *options: x, "accepts ('Nonsense', 1.0) as argument 2"),
        (lambda x, *more: sum(map(number, more)), "accepts more than"),
        (lambda x: 1 / 0, "no valid call"),
    ],
)
def test_the_walk_finds_a_careless_function(body, fault, faults_of, monkeypatch):
    monkeypatch.setattr(FUNCTIONS, "declared", dict(FUNCTIONS.declared))
    body.__name__ = "careless"
    builtin()(body)
    assert fault in "\n".join(faults_of("careless"))
