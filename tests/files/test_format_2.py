"""A file that the second format's `save` wrote, by make_format_2.m, still opens whole."""

from pathlib import Path

from nntoolbox.matlab.runtime.session import Session

CHECKS = """
load format_2.mat
assert(numel(who) == 11 && isa(shared, 'uint8') && shared == 200)
assert(isequal(who('global'), {'shared'}))
assert(isstring(words) && isequal(words, ["up", "温度"; "", "down"]))
assert(isordinal(kind) && isequal(categories(kind), {'b'; 'a'}) && isundefined(kind(2)))
assert(runs{'gd', 'error (m)'} == 2 && runs.kind(1) == 'b')
assert(isequal(runs.Properties.VariableUnits, {'m', ''}))
w = 0; assert(isequal(model.act(2), [2 4]) && model.named(1) == tanh(1))
assert(isequal(pages, cat(3, 'ab', 'cd')) && isstruct(fieldless) && numel(fieldless) == 2)
rng(4); assert(rand(stream) == rand)
assert(folds.NumTestSets == 4 && strcmp(problem.identifier, 'lab:empty'))
"""


def test_every_variable_is_there():
    with Session(Path(__file__).parent) as session:
        session.execute(CHECKS)
