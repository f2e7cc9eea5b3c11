"""Options and forms of the numeric functions that Octave lacks, or in which it is not MATLAB."""

import itertools

import numpy as np
import pytest

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.values.array import Scalar, held
from nntoolbox.matlab.values.dtypes import class_of, nd

GIVEN = "A = [2 9 4; 7 5 3]; C = cat(3, A, -2 * A); n = [1 NaN 3]; v = [3 1 4 2];"

# A call, and what it must give, worked out by hand or in another way.
EQUAL = """
sum(n, 'omitnan')                                   => 4
sum(C, [1 3])                                       => -[9 14 7]
sum(C, 'ALL')                                       => -30
sum([], 1)                                          => zeros(1, 0)
prod(n, 2, 'omitmissing')                           => 3
mean(n, 'omitmissing')                              => 2
mean([NaN NaN], 'omitnan')                          => NaN
mean(zeros(0, 2))                                   => [NaN NaN]
mean([1 2], 'Weights', [2 1])                       => 4 / 3
mean([n; 3 2 1], 'omitnan', 'weights', [1 3])       => [2.5 2 1.5]
mean(uint8([200 201]), 'native')                    => uint8(201)
mean(C, [1 2])                                      => cat(3, 5, -10)
median([n 8], 'omitnan')                            => 3
median(A, 'all')                                    => 4.5
[median([]), mode([]), var([]), rms([])]            => nan(1, 4)
mode([A; A(1, :)], 'all')                           => 2
rms([3 NaN 4], 'omitnan')                           => sqrt(12.5)
std(n, 'omitnan')                                   => sqrt(2)
var(A, 1, 'all')                                    => 34 / 6
var(n, [1 5 3], 'omitnan')                          => 0.75
second(@() std(v))                                  => 2.5
[nansum(n) nanmean(n) nanmedian(n) nanvar(n) nanstd(n, 1) nanmax(n) nanmin(n)] => [4 2 2 2 1 3 1]
[any(A > 8, 'all'), all(A > 2, [1 2]), any(NaN)]    => [true false false]
max(n, [], 'includenan')                            => NaN
second(@() min(n, [], 'includenan'))                => 2
max(n, 2, 'includenan')                             => [2 NaN 3]
max(int8([-5 2]), NaN)                              => int8([-5 2])
max([-5 2], [], 'ComparisonMethod', 'abs')          => -5
max([-5 2], 3, 'ComparisonMethod', 'abs')           => [-5 3]
min(C, [], [1 3])                                   => [-14 -18 -8]
second(@() max(A, [], 2, 'linear'))                 => [3; 2]
second(@() min(C, [], 'all'))                       => 9
range(A, 'all')                                     => 7
cumsum(n, 'reverse', 'omitnan')                     => [4 3 3]
cumsum(int8([100 100 -100]))                        => int8([100 127 27])
cummax(n, 'includenan')                             => [1 NaN NaN]
trapz(A, 2)                                         => [12; 10]
sort(v, 'desc')                                     => [4 3 2 1]
sort(n, 'MissingPlacement', 'first')                => [NaN 1 3]
sort(n, 'descend', 'missing', 'last')               => [3 1 NaN]
sort([-3 2 -2], 'ComparisonMethod', 'abs')          => [2 -2 -3]
sort([3 + 1i, -4], 'ComparisonMethod', 'real')      => [-4, 3 + 1i]
sort(["b" "a"; "a" "c"], 2) == ["a" "b"; "a" "c"]   => true(2)
sortrows(A, 'descend')                              => [7 5 3; 2 9 4]
sortrows([1 1; 1 2; 0 0], [1 2], {'asc', 'desc'})   => [0 0; 1 2; 1 1]
[maxk(n, 2), mink(n, 5)]                            => [3 1 1 3 NaN]
second(@() maxk(A, 1, 2))                           => [2; 1]
[issorted([1 1], 'strictascend'), issorted([2 1], 'monotonic'), issorted(A, 2)] => logical([0 1 0])
second(@() unique([5 7 5], 'last'))                 => [3; 2]
ismember(300, uint8(255))                           => false
ismember(["a" "c"], {'a', 'b'})                     => [true false]
intersect([5 1 3], [3 5], 'stable')                 => [5 3]
round(1234.567, 2)                                  => 1234.57
round([1234.5 0.012345 0], 2, 'significant')        => [1200 0.012 0]
[round(1250, -2), roundn(pi, -1), round(1e300, 20)] => [1300 3.1 1e300]
round([0.5 1.5 -2.5], 'TieBreaker', 'even')         => [0 2 -2]
round([0.5 1.5 -2.5 0.7], 'TieBreaker', 'odd')      => [1 1 -3 1]
round([0.5 -2.5 0.7], 'TieBreaker', 'tozero')       => [0 -2 1]
round([0.5 -2.5], 'TieBreaker', 'plusinf')          => [1 -2]
round([0.5 -2.5], 'TieBreaker', 'minusinf')         => [0 -3]
[tand([45 -90]), sind(180), det([1 2; 3 4])] == [1 -Inf 0 -2] => true(1, 4)
asin(2)                                             => pi / 2 - 1i * acosh(2)
acos(2)                                             => 1i * acosh(2)
bitget(uint8(5), 1:3)                               => uint8([1 0 1])
bitand(-2, 7, 'int8')                               => 6
bitand(intmax('uint64'), 3)                         => uint64(3)
mod(intmax('uint64'), 10)                           => uint64(5)
sum([intmax('int64') - 2, 1], 'native') == intmax('int64') - 1 => true
max(sort([intmax('int64') - 1, 1]), 2) == [2, intmax('int64') - 1] => [true true]
factorial(uint8(6))                                 => uint8(255)
intmax('like', uint8(1))                            => uint8(255)
eps('like', single(1))                              => eps('single')
cast(2.5, 'like', int8(1))                          => int8(3)
gather(gpuArray(speye(2)))                          => [1 0; 0 1]
[height(A), width(A), size(A, 2, 1)]                => [2 3 3 2]
flipdim(v, 2)                                       => [2 4 1 3]
svd([3 0; 0 4; 0 0], 'econ', 'matrix')              => [4 0; 0 3]
accumarray([1; 3], [5 6], [], @max, -1)             => [5; -1; 6]
histcounts([1 2 2.5 4 NaN], [1 2 4])                => [1 3]
histcounts([1 1 3], 'Normalization', 'probability') => [2 0 1] / 3
second(@() histcounts([1 1 3]))                     => 0.5:3.5
histcounts(v, 'BinWidth', 2)                        => [1 3]
histcounts(v, 3, 'BinLimits', [0 3])                => [0 1 2]
movmean(n, 3, 'omitnan')                            => [1 2 3]
movmean(v, 2)                                       => [3 2 2.5 3]
movmean(v, 3, 'Endpoints', 'discard')               => [8 7] / 3
smooth(v, 3)                                        => [9; 8; 7; 6] / 3
smooth(1:4, v, 0.75, 'moving')                      => [9; 8; 7; 6] / 3
ifft([4 1i 0 7], 'symmetric')                       => [1 0.5 1 1.5]
interp1(1:5, (1:5) .^ 2, [1.5 3.2 4.5 6], 'cubic')  => [1.5 3.2 4.5 NaN] .^ 2
interp1(1:4, [0 0 1 1], [2.5 3], 'makima')          => [0.5 1]
interp1(1:4, (1:4) .^ 3, 5, 'SPLINE')               => 125
interp1(1:3, n, [1 1.5 3])                          => n
interp1(1:4, v, 9, [], 0)                           => 0
interp2((1:4) .^ 2 + (1:3)', [1.5 3.5], [2.75 1.25], 'cubic') => [5 13.5]
"""

REFUSED = """
sort(v, 'decend')           => Did you mean 'descend'
sum(A, 1.5)                 => positive whole number
sum(A, 1, 'all')            => not both
max(A, A, 2)                => takes no dimension
find(v, 0)                  => positive whole number
size(A, 'c')                => expects a number
zeros(2, 'int9')            => no option 'int9'
norm(A, 3)                  => 1, 2, Inf or 'fro'
interp1([1 1 2], 1:3, 1)    => all different
interp1(1:4, v, 9, 'linear', 'wrap') => no option 'wrap'
bitand(uint8(1), 256)       => class uint8
"""

UNSUPPORTED = ["unique(v, 'legacy')", "smooth(v, 3, 'loess')", "null(A, 'r')", "spline(v, v)"]


def pairs(table):
    return [tuple(map(str.strip, line.split("=>"))) for line in table.strip().splitlines()]


def test_options_give_what_matlab_documents(run):
    lines = [f"got{k} = {a}; wanted{k} = {b};" for k, (a, b) in enumerate(pairs(EQUAL))]
    second = "function b = second(f)\n[~, b] = f();\nend"
    found = run("\n".join([GIVEN, *lines, second]))
    for k, (call, _) in enumerate(pairs(EQUAL)):
        got, wanted = found[f"got{k}"], found[f"wanted{k}"]
        assert (class_of(got), nd(got).shape) == (class_of(wanted), nd(wanted).shape), call
        np.testing.assert_allclose(nd(got) * 1.0, nd(wanted) * 1.0, 1e-13, err_msg=call)


@pytest.mark.parametrize(("call", "message"), pairs(REFUSED))
def test_bad_calls_say_what_is_wrong(run, call, message):
    with pytest.raises(ToolboxError, match=message):
        run(f"{GIVEN} x = {call};")


@pytest.mark.parametrize("call", UNSUPPORTED)
def test_what_we_lack_is_refused_by_name(run, call):
    with pytest.raises(ToolboxError, match="supported"):
        run(f"{GIVEN} x = {call};")


KEEP_CLASS = """abs(x) sign(x) round(x) real(x) imag(x) conj(x) mod(x,2) rem(x,2) max(x) min(x,2)
    range(x) sum(x,'native') median(x) mode(x) cumsum(x) cummax(x) diff(x) sort(x) sortrows(x)
    maxk(x,1) unique(x) union(x,1) setdiff(x,1) nonzeros(x) bitor(x,1) bitshift(x,1) gcd(x,2)
    repmat(x,2) repelem(x,2) circshift(x,1) diag(x) triu(x) blkdiag(x,1) toeplitz(x) kron(x,2)
    meshgrid(x) perms(x) factorial(x) ones(2,'like',x) eye(2,class(x)) cast(1,class(x))"""


@pytest.mark.parametrize("name", ["uint8", "int64", "uint64", "single"])
def test_the_class_is_kept(run, name):
    calls = KEEP_CLASS.split()
    found = run(f"x = {name}([3 1 2]);" + "".join(f"y{k} = {c};" for k, c in enumerate(calls)))
    assert [call for k, call in enumerate(calls) if class_of(found[f"y{k}"]) != name] == []


def outcome(call, arguments, nargout):
    try:
        result = call(*arguments, nargout=nargout)
    except ToolboxError:
        return []
    return [nd(x) for x in (result if nargout > 1 else [result])]


QUICK = [
    name
    for name, entry in FUNCTIONS.items()
    if entry.call.__code__.co_filename.endswith("shortcuts.py")
]


@pytest.mark.parametrize("name", QUICK)
@np.errstate(all="ignore")
def test_a_shortcut_gives_what_the_general_call_gives(name):
    numbers = [1, Scalar(2), 0.0, -2.5, np.nan, np.inf]
    tables = [[[3, -1, 3]], [[np.nan], [0.5]], [[1, np.nan], [-4, 2]], [[]], [[0.25]]]
    values = [*numbers, *(held(np.array(table, float)) for table in tables)]
    values += [held(np.array(table) > 0) for table in tables[:3]]
    triples = itertools.product(values[6:8], [1, 3.0, -1], [Scalar(3), 1, 2, -3])
    quick = FUNCTIONS[name].call
    for arguments in [(), *zip(values), *itertools.product(values, values), *triples]:
        for nargout in (1, 2):
            results = (outcome(call, arguments, nargout) for call in (quick, quick.__wrapped__))
            for got, wanted in zip(*results, strict=True):
                assert (got.dtype, got.shape) == (wanted.dtype, wanted.shape), arguments
                if got.dtype.kind == "V":
                    assert FUNCTIONS["isequaln"].call(held(got), held(wanted)), arguments
                else:
                    np.testing.assert_allclose(got * 1, wanted * 1, 1e-14, err_msg=str(arguments))


def test_inv_warns_of_a_nearly_singular_matrix(run, capsys):
    run("inv([1 2; 2 4 + 1e-9]); inv([]); inv([1 NaN; 0 1]);")
    assert not capsys.readouterr().err
    run("inv([1 2; 2 4 + 1e-15]);")
    assert "close to singular" in capsys.readouterr().err
    run("warning('off', 'MATLAB:nearlySingularMatrix'); inv([1 2; 2 4 + 1e-15]);")
    assert not capsys.readouterr().err


def test_histcounts_takes_its_bins_once(run):
    with pytest.raises(ToolboxError, match="one of edges"):
        run("histcounts(1:4, 3, 'NumBins', 2);")
