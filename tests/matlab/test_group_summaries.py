"""Functions of groups, `silhouette`, `compose`, and the outputs of fits, against worked answers."""

import numpy as np
import pytest

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.runtime import refusals

SETUP = """
    near = @(a, b) isequal(size(a), size(b)) && all(abs(a(:) - b(:)) < 1e-3);
    T = table({'b'; 'a'; 'b'; ''; 'a'}, [1; 2; 3; 4; NaN], [5; 6; 7; 8; 9], ...
        'VariableNames', {'g', 'x', 'y'});
    names = @(t) strjoin(t.Properties.VariableNames);
    off = optimset('Display', 'off');
"""
CHECKS = {
    "splitapply": """
        assert(isequal(splitapply(@sum, T.y, findgroups(T.g)), [15; 12]))
        assert(isequal(splitapply(@(x) sum(x, 2), [1 2 3; 4 5 6], [2 1 2]), [2 4; 5 10]))
        [m, k] = splitapply(@max, T.y, [1; 1; 2; 2; 2]); assert(isequal([m k], [6 2; 9 3]))
        assert(isequal(splitapply(@(x, y) x' * y, T(1:3, 2:3), [1; 2; 1]), [26; 12]))
        assert(isequal(splitapply(@(x) {x}, [1; 2; 3], [1; 2; 1]), {[1; 3]; 2}))""",
    "groupsummary": """
        S = groupsummary(T, 'g', {'mean', 'max', @numel});
        assert(strcmp(names(S), 'g GroupCount mean_x max_x fun1_x mean_y max_y fun1_y'))
        assert(isequal(S.g(1:2), {'a'; 'b'}) && isempty(S.g{3}))
        assert(isequal(S{:, 2:6}, [2 2 2 2 7.5; 2 2 3 2 6; 1 4 4 1 8]))
        S = groupsummary(T, "g", ["nummissing" "sum"], "x", 'IncludeMissingGroups', false);
        assert(isequal(S{:, 3:4}, [1 2; 0 4]))
        assert(strcmp(names(groupsummary(T, {'g', 'y'})), 'g y GroupCount'))
        assert(isequaln(groupsummary(T, 'y', 'max', 'x').max_x, T.x))
        assert(width(groupsummary(T, 'g', 'all', 'x')) == 14)
        [B, G, N] = groupsummary([1 2; 3 4; 5 6], [7; 3; 7], 'mean');
        assert(isequal([B G N], [3 4 3 1; 3 4 7 2]))""",
    "varfun": """
        S = varfun(@mean, T, 'GroupingVariables', 'g');
        assert(strcmp(names(S), 'g GroupCount mean_x mean_y'))
        assert(isequaln(S{:, 2:4}, [2 NaN 7.5; 2 2 6]))
        S = varfun(@(v) 2 * v, T, 'InputVariables', @isnumeric); assert(isequal(S.Fun_y, 2 * T.y))
        S = varfun(@cumsum, T, 'InputVariables', 'y', 'GroupingVariables', 'g');
        assert(isequal(S.cumsum_y, [6; 15; 5; 12]) && isequal(S.g, {'a'; 'a'; 'b'; 'b'}))
        assert(isequal(varfun(@isnumeric, T, 'OutputFormat', 'uniform'), [false true true]))
        assert(isequal(varfun(@class, T, 'OutputFormat', 'cell'), {'cell', 'double', 'double'}))""",
    "crosstab": """
        [n, chi2, p, labels] = crosstab([1 1 2 3 1 NaN], {'y', 'x', 'y', 'x', 'y', 'x'});
        assert(isequal(n, [2 1; 1 0; 0 1]) && near(chi2, 20 / 9) && near(p, exp(-10 / 9)))
        assert(isequal(labels, {'1', 'y'; '2', 'x'; '3', []}))
        assert(isequal(crosstab([4 2 4]), [1; 2]) && isequal(crosstab([1 2], [3 3]), [1; 1]))""",
    "compose": r"""
        assert(isequal(compose('x%d', 1:3), {'x1', 'x2', 'x3'}))
        assert(isequal(compose("%d:%d", [1 2 3 4; 5 6 7 8]), ["1:2" "3:4"; "5:6" "7:8"]))
        assert(isequal(compose('%s %.1f%s', {'a'; 'b'}, [1; 2], 'kg'), {'a 1.0kg'; 'b 2.0kg'}))
        assert(compose("a\nb") == "a" + newline + "b")""",
    "lsqcurvefit": """
        x = 0:4; o = optimoptions('lsqcurvefit', 'Display', 'off');
        [p, ~, r] = lsqcurvefit(@(p, x) p(1) * exp(p(2) * x), [1 0], x, 2 * exp(-x), [], [], o);
        assert(near(p, [2 -1]) && near(r, zeros(1, 5)))
        [p, s, r, ~, ~, ~, J] = lsqcurvefit(@(p, x) p * x, 0, x', 2 * x', 0, 1, off);
        assert(near(p, 1) && near(s, 30) && near(r, -x') && near(J, x'))""",
    "fmincon": """
        f = @(x) sum((x - [2; 2; -1]) .^ 2);
        for algorithm = {'sqp', 'interior-point'}
            o = optimset(off, 'Algorithm', algorithm{1});
            [x, ~, ~, ~, m, g, H] = fmincon(f, [0; 0; 1], [1 0 0; 0 1 0], [1; 9], [0 1 0], 3, ...
                [-9 -9 0], [], [], o);
            assert(near(m.ineqlin, [2; 0]) && near(m.eqlin, -2) && near(m.lower, [0; 0; 2]))
            assert(near(g, [-2; 2; 2]) && ~any(m.upper) && isempty(m.eqnonlin))
        end
        [x, ~, ~, ~, m, ~, H] = fmincon(@sum, [0; 0], [], [], [], [], [], [], ...
            @(x) deal(x' * x - 2, []), off);
        assert(near(m.ineqnonlin, 0.5) && near(H, eye(2)))""",
}


@pytest.mark.parametrize("name", CHECKS)
def test_results(run, name):
    assert run(SETUP + CHECKS[name] + "\ndone = 1;")["done"] == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("splitapply(@sum, [1; 2], [1; 3])", "no gap"),
        ("splitapply(@sum, [1; 2], [1 2])", "as many columns"),
        ("splitapply(@sort, [1; 2], [1; 1])", "one row for each group"),
        ("groupsummary(T, 'y', 'mean')", "mean of text"),
        ("groupsummary(T, 'y', [0 5 9], 'mean')", "no bins"),
        ("crosstab(1:2, 1:3)", "one length"),
        ("compose('%d %d', 1:3)", "takes 2 values"),
        ("lsqcurvefit(@(p, x) p * x, 1, 1:3, (1:3)')", "ydata is 3"),
    ],
)
def test_wrong_calls(run, call, cause):
    with pytest.raises(ToolboxError, match=cause):
        run(SETUP + call)


@pytest.mark.parametrize("metric", ["sqeuclidean", "euclidean", "cityblock", "cosine"])
def test_silhouette_agrees_with_scikit_learn(run, metric):
    metrics = pytest.importorskip("sklearn.metrics")
    found = run(f"x = randn(600, 3); c = randi(4, 600, 1); s = silhouette(x, c, '{metric}');")
    x, c, s = (np.asarray(found[name]) for name in "xcs")
    expected = metrics.silhouette_samples(x, c.ravel(), metric=metric)
    np.testing.assert_allclose(s.ravel(), expected, atol=1e-9)


def test_no_name_that_we_have_is_refused():
    assert [name for name in FUNCTIONS if refusals.refusal(name)] == []
