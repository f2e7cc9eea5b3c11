"""Statistics that Octave lacks, against SciPy, scikit-learn and their definitions."""

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

from nntoolbox.errors import ToolboxError

GIVEN = """
A = [2 9 4; 7 5 3; 6 1 8]; y = [57 59 60 100 59 58 57 58 300 61 62 60 62 58 57];
t = table([1; NaN; 5], {'a'; ''; 'b'}, 'VariableNames', {'n', 's'});
"""


def numbers(found, *names):
    return [np.asarray(found[name], float).squeeze() for name in names]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x = prctile([1 2 Inf], 50)", "2"),
        ("x = prctile(A, [0 50], 'all')", "[1; 5]"),
        ("x = prctile(cat(3, A, A + 9), 100, [1 2])", "cat(3, 9, 18)"),
        ("x = prctile(1:5, 25, 'Method', 'inclusive')", "2"),
        ("x = prctile([], 50)", "NaN"),
        ("x = quantile(1:4, 3)", "[1.5 2.5 3.5]"),
        ("x = zscore(A, 0, 'all')", "(A - 5) / std(A(:))"),
        ("x = normalize([1 NaN 2 3])", "[-1 NaN 0 1]"),
        ("x = normalize(A, 2, 'range', [-1 1])", "mapminmax(A)"),
        ("x = normalize([1 2 4 9 19], 'zscore', 'robust')", "([1 2 4 9 19] - 4) / 3"),
        ("x = normalize(1:4, 'medianiqr')", "((1:4) - 2.5) / 2"),
        ("x = normalize(A, 'norm', 1)", "A / 15"),
        ("x = normalize(A, 'scale', 'first')", "A ./ A(1, :)"),
        ("x = normalize(A, 'center', 'median')", "A - [6 5 4]"),
        (
            "[~, c, s] = normalize(A, 'range'); x = normalize(A, 'center', c, 'scale', s)",
            "normalize(A, 'range')",
        ),
        ("x = normalize(t, 'range', 'DataVariables', @isnumeric); x = x.n", "[0; NaN; 1]"),
        ("x = cov([1 2 4], [2 1 9], 1)", "cov([1 2; 2 1; 4 9]) * 2 / 3"),
        ("x = cov([A; NaN 1 1], 'omitrows')", "cov(A)"),
        ("x = cov([A; NaN 1 1], 'partialrows'); x = x(:, 2)", "[-8; 44 / 3; -4 / 3]"),
        ("x = cov([])", "NaN"),
        ("x = corr([A; NaN 1 1], 'Rows', 'complete')", "corrcoef(A)"),
        (
            "x = corr([A; NaN 1 1], 'rows', 'pairwise')",
            "corrcoef([A; NaN 1 1], 'Rows', 'pairwise')",
        ),
        ("[~, x] = corr((1:4)', [1 2 4 8]', 'Type', 'Spearman')", "2 / 24"),
        ("x = rmse([1 2; 3 NaN], [0 0], 'omitnan')", "[sqrt(5) 2]"),
        ("x = rmse([1 3], [0 0], 'Weights', [3 1])", "sqrt(3)"),
        ("x = mape([1; 10; 9], [1; 9; 10])", "100 * (1 / 9 + 1 / 10) / 3"),
        ("x = mape([2 1 NaN], [4 0 1], 'omitzero', 'omitnan')", "50"),
        ("x = mape(A, 2 * A, 'all')", "50"),
        ("x = confusionmat({'b', 'a', 'a'}, {'b', 'b', 'a'})", "[1 0; 1 1]"),
        ("x = confusionmat([1 2 2], [1 1 2], 'Order', [3 2 1])", "[0 0 0; 0 1 1; 0 0 1]"),
        (
            "x = confusionmat(categorical([1 3], 1:3), categorical([1 1], 1:3))",
            "[1 0 0; 0 0 0; 1 0 0]",
        ),
        ("x = confusionmat([true false], [1 1])", "[0 1; 0 1]"),
        ("x = findgroups([7 NaN 3 7])", "[2 NaN 1 2]"),
        (
            "[g, a, b] = findgroups({'b'; 'a'; 'b'}, [2; 5; 1]); x = [g, char(a) + 0, b]",
            "[3 97 5; 1 98 1; 2 98 2]",
        ),
        ("x = findgroups(t)", "[1; NaN; 2]"),
        ("x = findgroups(categorical([3 1], 1:3))", "[2 1]"),
        ("x = pdist2(A, [0 0 0], 'seuclidean')", "sqrt(sum((A ./ std(A)) .^ 2, 2))"),
        ("x = pdist2([1 0 2 0], [1 3 5 0], 'jaccard')", "2 / 3"),
        ("x = pdist([1 NaN; 2 3], 'chebychev')", "NaN"),
        ("x = pdist(A, @(a, b) sum(abs(b - a), 2))", "pdist(A, 'cityblock')"),
        (
            "[d, k] = pdist2([1; 5; 3], [0; 6], 'euclidean', 'Smallest', 2); x = [d k]",
            "[1 1 1 2; 3 3 3 3]",
        ),
        ("[~, l, u, c] = isoutlier(y); x = [l u c]", "59 + [-6 6 0] * 1.482602218505602"),
        ("x = find(isoutlier(y))", "[4 9]"),
        ("x = find(isoutlier(y, 'mean'))", "9"),
        ("x = find(isoutlier([y NaN], 'quartiles', 'ThresholdFactor', 20))", "9"),
        ("x = find(isoutlier([1:3 40 5:8 90 10], 'movmedian', 5))", "[4 9]"),
        ("x = find(isoutlier(1:20, 'percentiles', [10 90]))", "[1 2 19 20]"),
        ("x = find(isoutlier([y; y], 2))", "[7; 8; 17; 18]"),
        ("x = find(isoutlier(table(y', y'), 'DataVariables', 2))", "[19; 24]"),
        ("x = fillmissing(t, 'linear', 'DataVariables', 'n'); x = x.n", "[1; 3; 5]"),
        ("x = fillmissing(t, 'next'); x = [x.n char(x.s) + 0]", "[1 97; 5 98; 5 98]"),
        ("x = fillmissing(t, 'constant', {0, 'c'}); x = [x.n char(x.s) + 0]", "[1 97; 0 99; 5 98]"),
        ("x = double(fillmissing(categorical([2 NaN 1]), 'previous'))", "[2 2 1]"),
        ("x = fillmissing([], 'linear')", "[]"),
        ("x = imbinarize(uint8([10 20 230 240]))", "[0 0 1 1]"),
        ("x = imbinarize(uint8([100 160]), 0.5)", "[0 1]"),
        ("x = imresize([1 3; 5 7], 0.5, 'box')", "4"),
        ("x = size(imresize(A, 'Scale', [2 1], 'Method', 'lanczos3'))", "[6 3]"),
        ("x = imresize(1:4, [1 2], 'bilinear', 'Antialiasing', false)", "[1.5 3.5]"),
        ("x = im2gray(A)", "A"),
        (
            "imwrite(uint8([0 1]), [1 0 0; 0 0 1], 'a.png'); [a, m] = imread('a', 'png'); "
            "x = m(a + 1, :)",
            "[1 0 0; 0 0 1]",
        ),
        ("imwrite(uint16([1 60000]), 'a.png'); x = double(imread('a.png'))", "[1 60000]"),
        ("[m, n] = vec2mat(1:4, 3, [8 9]); x = [m(:); n]", "[1; 4; 2; 8; 3; 9; 2]"),
        ("x = unique(randint(9, 9, [-1 1]))", "[-1; 0; 1]"),
        ("x = unique([randint(9), randint(9, 9, -3)])", "[-2; -1; 0; 1]"),
        ("x = randint(1, 3, 100, 0)", "[95 23 60]"),
        ("rng(0); x = awgn([3 4], 10, 'measured'); rng(0)", "[3 4] + sqrt(1.25) * randn(1, 2)"),
        ("rng(0); x = awgn([3 4], 2, 8, 'linear'); rng(0)", "[3 4] + 2 * randn(1, 2)"),
        (
            "rng(0); x = mvnrnd([1 2], [4 1; 1 2], 3); rng(0)",
            "randn(3, 2) * chol([4 1; 1 2]) + [1 2]",
        ),
        ("x = diff(mvnrnd([0 1], [1 1; 1 1], 2), 1, 2)", "[1; 1]"),
        ("rng(0); x = binornd(1, 0.5, 2, 3); rng(0)", "rand(2, 3) < 0.5"),
        ("[r, k] = datasample(A, 5); x = r - A(k, :)", "zeros(5, 3)"),
        ("x = sortrows(datasample(A, 3, 2, 'Replace', false)')", "sortrows(A')"),
        ("x = sort(datasample(1:4, 2, 'Replace', false, 'Weights', [0 1 0 9]))", "[2 4]"),
        ("x = size(datasample(t, 7))", "[7 2]"),
        ("x = randsample([5 6 7], 2, true, [0 1 0])", "[6 6]"),
        ("x = sort(randsample(3, 3))", "[1; 2; 3]"),
        ("[a, b] = crossvalind('HoldOut', [1 1 2 2 3], 'Classes', 1:2); x = sum([a b])", "[2 2]"),
        ("a = isempty(gcp('nocreate')); p = parpool('local', 4); x = [a p.NumWorkers]", "[1 1]"),
        (
            "p = parpool; p.IdleTimeout = 9; delete(gcp); delete(gcp('nocreate')); "
            "x = gcp('nocreate')",
            "[]",
        ),
        (
            "matlabpool open 2\nx = matlabpool('size'); "
            "matlabpool close\nx(2) = matlabpool('size')",
            "[1 0]",
        ),
    ],
)
def test_result(run, source, expected):
    found = run(f"{GIVEN}{source}; wanted = {expected};")
    got, wanted = (np.array(found[name], float, ndmin=2) for name in ("x", "wanted"))
    np.testing.assert_allclose(got, wanted, rtol=1e-12, atol=1e-12, strict=True)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("normalize(A, 'range', 'center')", "go together"),
        ("normalize(A, 'scale', 'wide')", "no option 'wide'"),
        ("prctile(A, 101)", "0 to 100"),
        ("pdist([A; A], 'mahalanobis', zeros(3))", "positive definite"),
        ("pdist(A, 'cosine', 2)", "no parameter"),
        ("confusionmat([1 2], [1 2], 'Order', 1)", "each class"),
        ("perfcurve([1 1], [1 2], 1)", "and another"),
        ("perfcurve([1 0], [1 2], 1, 'NBoot', 9)", "NBoot.* not supported"),
        ("cvpartition(5, 'HoldOut', 0.1)", "in each set"),
        ("cvpartition(5, 'KFold', 2, 'LeaveOut')", "one of"),
        ("test(cvpartition(5, 'KFold', 2))", "which of the 2"),
        ("test(cvpartition(5, 'KFold', 2), 3)", "from 1 to 2"),
        ("datasample(1:3, 4, 'Replace', false)", "4 from 3"),
        ("kmeans(A, 4)", "1 to 3 clusters"),
        ("kmeans(A, 2, 'Distance', 'hamming')", "hamming.* not supported"),
        ("pca(A, 'Algorithm', 'als')", "als.* not supported"),
        ("fillmissing(t, 'linear')", "DataVariables"),
        ("isoutlier(y, 'grubbs')", "grubbs.* not supported"),
        ("autocorr([1 NaN 3])", "no NaN"),
        ("mvnrnd([0 0], [1 2; 2 1])", "semi-definite"),
        ("imbinarize(A, 'adaptive')", "adaptive.* not supported"),
        ("imwrite(A, 'a.png', 'Quality', 9)", "only for JPEG"),
    ],
)
def test_refusal(run, source, message):
    with pytest.raises(ToolboxError, match=message):
        run(GIVEN + source)


@pytest.mark.parametrize("seed", range(4))
def test_stratified_sets_have_their_share_of_every_class(run, seed):
    found = run(f"""
        rng({seed}); labels = [1:3, randi(3, 1, 40 + {seed})]';
        c = cvpartition(labels, 'KFold', 4); h = cvpartition(num2str(labels), 'holdout', 0.3);
        tested = test(c, 'all'); trained = training(c, 1:4); sizes = [c.TestSize; c.TrainSize];
        held = test(h); rest = training(h); again = test(repartition(h));
    """)
    labels, tested, trained, sizes = numbers(found, "labels", "tested", "trained", "sizes")
    held, rest, again = numbers(found, "held", "rest", "again")
    assert (tested.sum(1) == 1).all() and (tested + trained == 1).all() and (held + rest == 1).all()
    assert sizes.tolist() == [tested.sum(0).tolist(), trained.sum(0).tolist()]
    assert np.ptp(sizes[0]) <= 1
    assert held.sum() == again.sum() == int(0.3 * len(labels)) and (held != again).any()
    for label in (1, 2, 3):
        assert np.ptp(tested[labels == label].sum(0)) <= 1
        assert abs(held[labels == label].sum() - 0.3 * (labels == label).sum()) <= 1


@pytest.mark.filterwarnings("ignore:cvpartition puts the 1 samples")
def test_the_other_partitions(run, capsys):
    found = run("""
        one = test(cvpartition(5, 'LeaveOut'), 'all'); r = cvpartition(3, 'Resubstitution');
        both = [training(r) test(r)]; c = cvpartition(20, 'HoldOut', 3)
        g = cvpartition([1 NaN 2 1 2], 'KFold', 2, 'Stratify', false)
        used = test(g, 1) | training(g, 1);
    """)
    one, both, used = numbers(found, "one", "both", "used")
    assert (one @ one.T == np.eye(5)).all() and both.all() and used.tolist() == [1, 0, 1, 1, 1]
    assert "TrainSize: 17\n          TestSize: 3" in capsys.readouterr().out


def test_a_workspace_with_a_partition_a_pool_and_a_stream_is_saved(run):
    found = run("""
        c = cvpartition([1 2 1 2 1 2], 'KFold', 3); p = parpool; s = RandStream('mcg16807');
        save all.mat
        kept = load('all.mat');
        ok = isequal(kept.c.test(2), c.test(2)) && isequal(kept.c, c) && rand(kept.s) == rand(s);
    """)
    assert found["ok"]


def test_perfcurve_agrees_with_scikit_learn(run):
    metrics = pytest.importorskip("sklearn.metrics")
    found = run("""
        rng(1); is = rand(60, 1) < 0.4; s = round(4 * (is + randn(60, 1))); w = randi(3, 60, 1);
        names = {'no'; 'yes'};
        [x, y, t, area, best] = perfcurve(names([is; 1] + 1), [s; NaN], 'yes', 'Weights', [w; 1]);
        [recall, precision] = perfcurve(is, s, true, 'XCrit', 'reca', 'YCrit', 'prec');
    """)
    known, s, w, x, y, t, area, best = numbers(found, "is", "s", "w", "x", "y", "t", "area", "best")
    fpr, tpr, thresholds = metrics.roc_curve(known, s, sample_weight=w, drop_intermediate=False)
    assert np.array([x, y]) == pytest.approx(np.array([fpr, tpr]))
    assert t.tolist() == [s.max(), *thresholds[1:]]
    assert area == pytest.approx(metrics.roc_auc_score(known, s, sample_weight=w))
    place = (fpr * (w @ (1 - known)) + (1 - tpr) * (w @ known)).argmin()
    assert best == pytest.approx([fpr[place], tpr[place]])
    expected = np.array(metrics.precision_recall_curve(known, s)[:2])[:, -2::-1]
    assert np.array(numbers(found, "precision", "recall"))[:, 1:] == pytest.approx(expected)


@pytest.mark.parametrize("start", ["plus", "sample", "uniform"])
@pytest.mark.parametrize("metric", ["sqeuclidean", "cityblock", "cosine", "correlation"])
def test_kmeans_finds_clusters_that_lie_apart(run, start, metric):
    found = run(f"""
        rng(2); x = kron(9 * eye(3), ones(20, 1)) + randn(60, 3);
        [k, c, s, d] = kmeans(x, 3, 'Start', '{start}', 'Distance', '{metric}', 'Replicates', 8);
    """)
    x, k, c, s, d = numbers(found, "x", "k", "c", "s", "d")
    assert sorted(map(set, k.reshape(3, 20)), key=min) == [{1}, {2}, {3}]
    assert d == pytest.approx(cdist(x, c, metric))
    assert s == pytest.approx([d[k == n + 1, n].sum() for n in range(3)])


@pytest.mark.parametrize("tail", ["both", "left", "right"])
@pytest.mark.parametrize(
    ("kind", "test"),
    [("Pearson", stats.pearsonr), ("Spearman", stats.spearmanr), ("Kendall", stats.kendalltau)],
)
def test_corr_agrees_with_scipy(run, kind, test, tail):
    found = run(f"""
        rng(3); a = round(3 * randn(30, 1)); b = a + 9 * randn(30, 1);
        [r, p] = corr(a, b, 'Type', '{kind}', 'Tail', '{tail}');
    """)
    side = {"both": "two-sided", "left": "less", "right": "greater"}[tail]
    assert numbers(found, "r", "p") == pytest.approx(
        test(*numbers(found, "a", "b"), alternative=side)
    )


@pytest.mark.filterwarnings("ignore:The columns given to regress")
def test_the_limits_of_a_residual_come_from_a_fit_without_it(run):
    found = run("""
        rng(4); x = [ones(12, 1) randn(12, 2)]; y = randn(12, 1);
        [b, ~, r, limits] = regress([y; NaN], [x; 1 1 1]); twice = regress(y, x(:, [1 2 3 3]));
    """)
    x, y, b, r, limits, twice = numbers(found, "x", "y", "b", "r", "limits", "twice")
    others = np.linalg.lstsq(x[1:], y[1:])[1][0] / 8
    error = np.sqrt(others * (1 - (x @ np.linalg.pinv(x))[0, 0]))
    assert limits[0] == pytest.approx(r[0] + stats.t.ppf([0.025, 0.975], 9) * error)
    assert np.isnan([r[-1], *limits[-1]]).all()
    assert twice[twice != 0] == pytest.approx(b)


def test_the_options_of_pca(run):
    found = run("""
        rng(5); x = randn(9, 3) * magic(3); w = [2; ones(8, 1)];
        [~, a, la] = pca(x, 'VariableWeights', 'variance'); [~, b, lb] = pca(zscore(x));
        c = pca(x, 'Weights', w); d = pca(x([1 1:9], :));
        [~, gaps] = pca([NaN 1 1; x]); [~, whole] = pca(x);
        [full, ~, variances] = pca(x(1:2, :), 'Economy', false); short = pca(x(1:2, :));
    """)
    a, b, la, lb, c, d = numbers(found, "a", "b", "la", "lb", "c", "d")
    assert abs(a) == pytest.approx(abs(b)) and la == pytest.approx(lb) and c == pytest.approx(d)
    gaps, whole, full, short = numbers(found, "gaps", "whole", "full", "short")
    assert np.isnan(gaps[0]).all() and gaps[1:] == pytest.approx(whole)
    assert full.T @ full == pytest.approx(np.eye(3)) and full[:, 0] == pytest.approx(short)
    assert numbers(found, "variances")[0][1:].tolist() == [0, 0]


def test_autocorr_follows_its_definition_and_plots_without_outputs(run):
    found = run("""
        rng(6); y = cumsum(randn(50, 1)); [a, lags, b] = autocorr(y, 'NumLags', 4, 'NumMA', 1);
        autocorr(y, 4); drawn = get(findobj(gca, 'Type', 'stem'), 'YData');
    """)
    y, a, lags, b, drawn = numbers(found, "y", "a", "lags", "b", "drawn")
    sums = np.correlate(y - y.mean(), y - y.mean(), "full")[49:54]
    assert a == pytest.approx(sums / sums[0]) and drawn == pytest.approx(a)
    assert lags.tolist() == [0, 1, 2, 3, 4]
    assert b == pytest.approx(np.array([2, -2]) * np.sqrt((1 + 2 * a[1] ** 2) / 50))


def test_lsline_fits_points_and_leaves_lines_alone(run):
    found = run("""
        scatter(1:5, [2 4 5 4 7]); hold on; plot(1:5, [5 4 NaN 2 1], 'r+'); plot(1:5, 1:5);
        h = lsline;
        for k = 1:numel(h), p(k, :) = polyfit(get(h(k), 'XData'), get(h(k), 'YData'), 1); end
    """)
    assert numbers(found, "p")[0] == pytest.approx(np.array([[-1, 6], [1, 1.4]]))


def test_draws_have_their_distributions(run):
    found = run("""
        rng(7); few = binornd(10, 0.3, 1, 4000); many = binornd(1e6, 0.3, 1, 200);
        picked = datasample(1:3, 4000, 'Weights', [1 2 5]); waits = exprnd(2, 1, 4000);
        even = unifrnd(2, 5, 1, 4000); noise = awgn(zeros(1, 4000), 10);
    """)
    few, picked = numbers(found, "few", "picked")
    assert [few.mean(), few.var()] == pytest.approx([3, 2.1], rel=0.06)
    assert stats.chisquare(np.bincount(picked.astype(int))[1:], [500, 1000, 2500]).pvalue > 0.01
    laws = {
        "many": stats.norm(3e5, np.sqrt(2.1e5)),
        "waits": stats.expon(scale=2),
        "even": stats.uniform(2, 3),
        "noise": stats.norm(0, np.sqrt(0.1)),
    }
    for name, law in laws.items():
        assert stats.kstest(*numbers(found, name), law.cdf).pvalue > 0.01, name


def test_imbinarize_parts_the_shades_with_the_least_variance_within_classes(run):
    found = run(
        "rng(8); a = uint8([60 + 25 * randn(1, 300), 170 + 30 * randn(1, 99)]); b = imbinarize(a);"
    )
    a, b = numbers(found, "a", "b")
    best = min(
        np.unique(a)[:-1], key=lambda t: sum(p.var() * p.size for p in (a[a <= t], a[a > t]))
    )
    assert (b == (a > best)).all()
