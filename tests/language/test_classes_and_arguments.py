"""Classes, arguments blocks, maps and inputParser: their display and their errors."""

import re

import pytest

from nntoolbox.matlab import ScriptError
from nntoolbox.porter import port


def test_objects_are_displayed(session, capsys):
    session.execute("format compact; a = Layer, c = Counter, builtin('disp', [a a])")
    shown = " ".join(capsys.readouterr().out.split())
    assert shown == (
        "a = a layer of 2 c = Counter with properties: count: 0 history: [] next: [] "
        "1×2 Layer array with properties: W b lambda LIMIT width calls"
    )


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ("a.secret", "cannot read the property 'secret' of Layer, which is private"),
        ("a.hidden", "Layer.hidden is private"),
        ("a.calls = 1", "cannot set the property 'calls'"),
        ("a.calls(1) = 1", "cannot set the property 'calls'"),
        ("a.LIMIT = 1", "read-only"),
        ("a.width = 1", "read-only"),
        ("a.b(1) = 11", "too large"),
        ("a.w = 1", "no property 'w'. Did you mean 'W'"),
        ("a.froward(1)", "Did you mean 'forward'"),
        ("a == a", "no handle"),
        ("if a, end", "neither true nor false"),
        ("a - a", "minus is not defined for a Layer"),
        ("[a, Counter]", "cannot hold a Counter"),
        ("Layer.W", "no Constant property or Static method 'W'"),
        ("Counter(1)", "has no constructor"),
        ("x(2) = Scaled(1, 1)", "To fill the gaps"),
        ("Model", "abstract.*predict"),
        ("s = Stack; s.rate = -1", "property 'rate' of Model. Value must be positive"),
        ("s = Stack; s.rate = [1 2]", r"size must be \(1,1\), but is 1×2"),
        ("s = Stack; s.counter = 1", "read-only"),
        ("Stack(1.5)", "argument 'depth' of Stack. Value must be integer"),
        ("Stack(1, 'Rat', 1, 'Speed', 2)", "no option 'Speed'"),
        ("Stack(1, 2)", "pairs of a name and a value"),
        ("c = Counter; delete(c); c.count", "deleted object"),
        ("c = Counter; c.next = c; save loop.mat c", "Cannot save 'c'"),
        ("m = containers.Map; m('a')", "key 'a' is not present"),
        ("m = containers.Map; m(1) = 2", "keys of this map are of class char"),
        ("m = containers.Map({'a'}, 1); m('b') = [1 2]", "values of this map"),
        ("containers.Map({'a', 'b'}, 1:3)", "2 keys, but 3 values"),
        ("p = inputParser; p.addRequired('x'); p.parse()", "Not enough input"),
        ("p = inputParser; p.addRequired('x', @ischar); p.parse(1)", "must satisfy.*ischar"),
        ("p = inputParser; p.addParamValue('x', 1); p.parse('y', 1)", "'y' is not a recognized"),
        ("validateattributes(1:2, {'numeric'}, {'size', [NaN 3]}, 'f', 'x')", "x to have size"),
        ("validatestring('t', {'tanh', 'tansig'})", "one of: tanh, tansig"),
    ],
)
def test_a_fault_is_explained(commands, message, session):
    with pytest.raises(ScriptError, match=message):
        session.execute("a = Layer; " + commands)


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("Odd\nevents\nDone\nend", "An events block"),
        ("Odd\nenumeration\nA, B\nend", "An enumeration block"),
        ("Odd < Layer & Counter", "More than one superclass"),
        ("Odd < nnet.layer.Layer", "The superclass nnet.layer.Layer"),
        ("Odd\nproperties (SetObservable)\nx\nend", "The attribute SetObservable"),
        ("Odd\nmethods\nfunction y = subsref(a, s)\nend\nend", "A method named subsref"),
        ("Odd\nmethods\ny = elsewhere(a)\nend", "A method in a file of its own"),
    ],
)
def test_what_a_class_cannot_have_is_refused_by_name(source, named, session, folder):
    (folder / "Odd.m").write_text(f"classdef {source}\nend")
    with pytest.raises(ScriptError, match=rf"Odd.m:\d: {named}"):
        session.execute("Odd")
    assert named in port(folder / "Odd.m").unsupported[0]


def test_an_edited_superclass_is_read_again(session, folder):
    session.execute("a = Scaled(1, 1);")
    (file := folder / "Layer.m").write_text(file.read_text().replace("= 7", "= 8"))
    session.execute("b = Scaled(1, 1); found = [a.reveal(), b.reveal()]; assert(found(2) == 16)")


def test_an_object_without_its_class_does_not_block_a_file(session, folder):
    session.execute("a = Counter; b = 2; m = containers.Map(1, 'x'); save kept.mat; clear")
    (folder / "Counter.m").unlink()
    session.execute("load kept.mat; assert(b == 2 && isequal(m, containers.Map(1, 'x')))")
    with pytest.raises(ScriptError, match=re.escape("Counter.m is not on the path")):
        session.execute("a.count")


def test_an_optional_input_is_skipped_for_a_name_or_a_struct(session):
    session.execute("""
        p = inputParser; p.addOptional('n', 5); p.addParameter('Rate', 1);
        parse(p, 'Ra', 2); assert(isequal(p.Results, struct('Rate', 2, 'n', 5)))
        parse(p, struct('Rate', 3)); assert(isequal(p.Results, struct('Rate', 3, 'n', 5)))
    """)


VALIDATORS = """
mustBePositive(@) 1 0; mustBeNonnegative(@) 0 NaN; mustBeNegative(@) -1 0; mustBeNonpositive(@) 0 1
mustBeNonzero(@) 1 0; mustBeFinite(@) 1 Inf; mustBeNonNan(@) Inf NaN; mustBeReal(@) 1 1i
mustBeInteger(@) 2 Inf; mustBeNumeric(@) 1 true; mustBeNumericOrLogical(@) true 'a'
mustBeFloat(@) 1 int8(1); mustBeNonempty(@) {1} {}; mustBeVector(@) 1:2 eye(2)
mustBeMatrix(@) [] ones(1,1,2); mustBeScalarOrEmpty(@) [] 1:2; mustBeText(@) {'a'} {1}
mustBeTextScalar(@) 'ab' {'a'}; mustBeA(@,'Layer') Scaled(1,1) 1; mustBeGreaterThan(@,1) 2 1
mustBeGreaterThanOrEqual(@,1) 1 0; mustBeLessThan(@,1) 0 1; mustBeLessThanOrEqual(@,1) 1 2
mustBeInRange(@,0,1,'exclude-lower') 1 0; mustBeMember(@,{'ab','c'}) 'ab' 'a'
"""


def test_validators_pass_one_value_and_stop_at_another(session):
    for call, good, bad in map(str.split, re.split("[;\n]", VALIDATORS.strip())):
        session.execute(call.replace("@", good))
        with pytest.raises(ScriptError, match="Value must be"):
            session.execute(call.replace("@", bad))
