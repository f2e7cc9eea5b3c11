"""The solvers as scripts call them, both in a session and ported."""

import numpy as np
import pytest

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab import Session

GIVEN = """
rosen = @(x) 100 * (x(2) - x(1)^2)^2 + (1 - x(1))^2; bowl = @(x) sum((x(:) - 0.5) .^ 2);
near = @(a, b, tolerance) isequal(size(a), size(b)) && max(abs(a(:) - b(:))) < tolerance;
"""

# Each script checks its own results. The minima are known in closed form, or from textbooks.
SCRIPTS = {
    "ga's call forms": """
        old = gaoptimset('TolFun', 1e-8, 'display', 'off', 'Generations', 60, 'EliteCount', 2, ...
            'PopulationSize', 20, 'MigrationInterval', 5, 'UseParallel', true, ...
            'MutationFcn', @mutationgaussian, 'CrossoverFcn', @crossoverscattered);
        rng(1); [x, f, flag, output, population, scores] = ga(bowl, 2, old);
        assert(near(x, [0.5 0.5], 0.1) && f == min(scores) && output.generations == 60 && ~flag);
        assert(isequal(size(population), [20 2]) && isequal(size(scores), [20 1]));
        rng(1); assert(isequal(x, ga(bowl, 2, [], [], [], [], [], [], [], old)));
        rng(1); assert(isequal(x, ga(bowl, 2, [], [], [], [], [], [], [], [], old)));
        assert(near(ga({@(x, a) abs(x - a), 3}, 1, [], [], [], [], 0, 2), 2, 1e-3));
    """,
    "a network's weights": """
        P = 0:3; T = 2 * P + 1; net = newff([0 3], 1, {'purelin'});
        cost = @(wb) mse(T - sim(setwb(net, wb), P));
        options = optimoptions(@particleswarm, 'Display', 'off');
        [wb, f] = particleswarm(cost, 2, [-5 -5], [5 5], options);
        assert(f < 1e-4 && near(sim(setwb(net, wb), 4), 9, 0.05));
    """,
    "options by field": """
        a = optimoptions('ga', 'MaxGenerations', 7); b = a; b.PopulationSize = 10;
        b.InitialPopulationRange = [0; 1]; b.InitialPopulationRange(2) = 3;
        assert(a.Generations == 7 && ischar(a.PopulationSize) && b.PopulationSize == 10);
        assert(isequal(b.PopInitRange, [0; 3]) && a.CrossoverFraction == 0.8);
        assert(strcmp(func2str(a.SelectionFcn), 'selectionstochunif'));
        c = optimoptions(b, 'MaxGenerations', 2); [~, ~, ~, output] = ga(bowl, 1, c);
        assert(b.MaxGenerations == 7 && output.generations == 2);
        s = gaoptimset(@ga); s.Generations = 3; s = gaoptimset(s, "populationsize", 8);
        [~, ~, ~, output, population] = ga(bowl, 1, s);
        assert(output.generations == 3 && numel(population) == 8);
        assert(gaoptimget(s, 'TolFun') == 1e-6);
        s = optimset(optimset('TolX', 1, 'MaxIter', 5), optimset('TolX', 2));
        assert(s.TolX == 2 && s.MaxIter == 5 && isempty(s.TolFun) && optimget(s, 'TolFun', 4) == 4);
    """,
    "the user's operators": """
        options = optimoptions('ga', 'PopulationSize', 6, 'EliteCount', 0, 'MaxGenerations', 1, ...
            'CrossoverFraction', 0.5, 'CreationFcn', @(n, f, o) (1:o.PopulationSize)', ...
            'FitnessScalingFcn', @(scores, n) scores, ...
            'SelectionFcn', @(shares, n, o) repmat(find(shares == max(shares)), 1, n), ...
            'CrossoverFcn', @(p, o, n, f, scores, all) all(p(1:2:end)) + all(p(2:2:end)), ...
            'MutationFcn', {@shifted, 100});
        [~, ~, ~, ~, population] = ga(@(x) x, 1, options);
        assert(isequal(population', [12 12 12 106 106 106]));
        function children = shifted(parents, options, n, f, state, scores, all, step)
            children = all(parents, :) + step + state.Generation;
        end
    """,
    "output functions": """
        [~, ~, flag, output] = ga(bowl, 2, gaoptimset('OutputFcns', @watch));
        assert(flag == -1 && output.generations == 3);
        at_three = optimoptions('particleswarm', 'OutputFcn', @(v, stage) v.iteration == 3);
        [~, ~, flag, output] = particleswarm(bowl, 2, [], [], at_three);
        assert(flag == -1 && output.iterations == 3);
        options = psoptimset('OutputFcns', @(v, o, stage) deal(v.meshsize < 0.1, o, false));
        [~, ~, flag] = patternsearch(bowl, [0 0], [], [], [], [], [], [], [], options);
        assert(flag == -1);
        [~, f, flag] = fminsearch(rosen, [-1.2 1], optimset('OutputFcn', @(x, v, s) x(1) > 0));
        assert(flag == -1 && f > 0.1);
        function [state, options, changed] = watch(options, state, stage)
            changed = false;
            assert(numel(state.Best) == state.Generation && size(state.Score, 2) == 1);
            if state.Generation == 3, state.StopFlag = 'enough'; end
        end
    """,
    "patternsearch": """
        for poll = {'GPSPositiveBasis2N', 'GSSPositiveBasisNp1'}
            for order = {'consecutive', 'success', 'random'}
                options = psoptimset('PollMethod', poll{1}, 'PollingOrder', order{1}, ...
                    'CompletePoll', strcmp(order{1}, 'consecutive'), 'MaxIter', 500);
                [x, f, flag] = patternsearch(bowl, [3; 3], [], [], [], [], [0 1], [9 9], options);
                assert(near(x, [0.5; 1], 1e-4) && flag > 0);
            end
        end
        % Each poll doubles the mesh until it passes the minimum.
        [x, ~, flag, output] = patternsearch(@(x) abs(x - 9), 0, psoptimset('MaxIter', 4));
        assert(x == 7 && flag == 0 && output.meshsize == 4 && output.funccount == 6);
    """,
    "simulannealbnd": """
        two_pits = @(x) min((x - 4)^2 + 1, 3 * (x + 3)^2);
        for cooling = {@temperatureexp, @temperaturefast, @temperatureboltz}
            options = saoptimset('TemperatureFcn', cooling{1}, 'AnnealingFcn', @annealingboltz);
            [x, f, flag] = simulannealbnd(two_pits, 4, -5, 5, options);
            assert(near(x, -3, 0.1) && f == two_pits(x) && flag == 1);
        end
        options = saoptimset('MaxIter', 5, 'HybridFcn', {@fminunc, optimset('TolFun', 1e-9)});
        assert(near(simulannealbnd(bowl, [3 3], [], [], options), [0.5 0.5], 1e-6));
    """,
    "fminunc": """
        [x, f, flag, output, g, H] = fminunc(rosen, [-1.2 1]);
        assert(near(x, [1 1], 1e-4) && flag == 1 && near(g, [0; 0], 1e-3));
        assert(near(H, [802 -400; -400 200], 0.1));
        for more = {{'HessUpdate', 'lbfgs'}, {'Algorithm', 'trust-region'}, {'MaxIter', 400}}
            options = optimset('GradObj', 'on', more{1}{:});
            assert(near(fminunc(@with_gradient, [0 0; 0 0], options, 3), [3 6; 9 12], 1e-5));
        end
        [~, ~, flag, output] = fminunc(rosen, [-1.2 1], optimset('MaxIter', 4));
        assert(flag == 0 && output.iterations == 4);
        function [f, g] = with_gradient(x, a)
            g = x - a * [1 2; 3 4]; f = sum(g(:) .^ 2) / 2;
        end
    """,
    "fmincon": """
        for algorithm = {'sqp', 'interior-point'}
            o = optimoptions('fmincon', 'Algorithm', algorithm{1});
            [x, ~, flag] = fmincon(bowl, [0 0], [1 1], 0.2, [1 -1], 0.1, [], [], [], o);
            assert(near(x, [0.15 0.05], 1e-4) && flag > 0);
            x = fmincon(rosen, [0 0], [], [], [], [], [], [], @(x) deal(x * x' - 1, []), o);
            assert(near(x, [0.7864 0.6177], 1e-4));
        end
        o = optimset('GradConstr', 'on'); circle = @(x) deal([], x' * x - 2, [], 2 * x);
        assert(near(fmincon(@sum, [0; -1], [], [], [], [], [], [], circle, o), [-1; -1], 1e-5));
        assert(near(fmincon(bowl, [5 5], [], [], [], [], [1 0], [2 2]), [1 0.5], 1e-5));
        [~, ~, flag] = fmincon(bowl, 0, [1; -1], [0; -1]); assert(flag == -2);
    """,
    "lsqnonlin": """
        t = (0:4)'; A = [t, 1 + 0 * t]; y = [1; 2; 2; 5; 6];
        for algorithm = {'trust-region-reflective', 'levenberg-marquardt'}
            o = optimoptions('lsqnonlin', 'Algorithm', algorithm{1});
            [p, resnorm, residual, flag, ~, ~, J] = lsqnonlin(@(p) A * p - y, [0; 0], [], [], o);
            assert(near(p, A \\ y, 1e-6) && near(resnorm, sum(residual .^ 2), 1e-12) && flag > 0);
            assert(near(J, A, 1e-6));
            [~, resnorm] = lsqnonlin(@(p) sum(p) - 1, [0 0 0], [], [], o); assert(resnorm < 1e-12);
        end
        assert(near(lsqnonlin(@(p) p - 1e8, 1e-9), 1e8, 1e-3));
        assert(near(lsqnonlin(@(p) p - 3, [0 0], [1 0], [1 9]), [1 3], 1e-5));
        o = optimset('Jacobian', 'on');
        [p, ~, ~, ~, ~, lambda] = lsqnonlin(@(p) deal(p - [1; 2], eye(2)), [0; 0], [0 0], [5 1], o);
        assert(near(p, [1; 1], 1e-3) && near(lambda.upper, [0; 2], 1e-3));
    """,
    "one variable": """
        [x, f, flag] = fminbnd(@(x, a) (x - a)^2, 0, 5, optimset('TolX', 1e-9), 2);
        assert(near(x, 2, 1e-8) && flag == 1);
        [~, ~, flag] = fminbnd(@cos, 0, 5, optimset('MaxFunEvals', 3)); assert(flag == 0);
        [~, ~, flag] = fzero(@tan, [1 2]); assert(flag == -5);
    """,
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_in_a_session(name, tmp_path):
    (tmp_path / "main.m").write_text(GIVEN + "done = 1;" + SCRIPTS[name])
    with Session(tmp_path) as session:
        session.execute("main")
        assert session["done"] == 1


@pytest.mark.parametrize("name", ["options by field", "the user's operators", "output functions"])
def test_a_ported_script(name, run):
    assert run(GIVEN + "done = 1;" + SCRIPTS[name])["done"] == 1


def test_the_plots_show_the_run_in_one_figure():
    with Session() as session:
        session.execute("""
            options = gaoptimset('Generations', 6, 'PlotFcns', {@gaplotbestf, @gaplotbestindiv});
            ga(@(x) x * x', 3, options); [x, f] = ga(@(x) x * x', 3, options);
            figures = numel(findobj('Type', 'figure'));
            bars = get(findobj('Type', 'bar'), 'YData');
            best = get(findobj('Type', 'line', 'Color', [0 0 0]), 'YData');
        """)
        x, bars, best = (np.ravel(session[name]) for name in ("x", "bars", "best"))
        assert (session["figures"], len(best), best[-1]) == (1, 7, session["f"])
        assert (bars == x).all()


def test_options_are_saved_and_loaded(tmp_path):
    with Session(tmp_path) as session:
        session.execute("o = optimoptions('ga', 'EliteCount', 4); save kept o; clear; load kept")
        session.execute("count = o.EliteCount;")
        assert session["count"] == 4


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("ga(bowl, 2, [1 1], 1)", "constraint A"),
        ("ga(bowl, 2, [], [], [], [], [], [], [], 1)", "intcon"),
        ("ga([0 1; 0 1], 'cost')", "GAOT"),
        ("gaoptimset('PlotFcns', @gaplotstopping)", "gaplotstopping"),
        ("psoptimset('Cache', 'on')", "Cache"),
        ("optimset('DiffMinChange', 1)", "DiffMinChange"),
        ("o = optimoptions('ga'); o.Populaton = 3", "Did you mean"),
        ("o = optimoptions('ga'); o.EliteCount = -1", "EliteCount"),
        ("o = gaoptimset; o.Generatons = 3; ga(bowl, 1, o)", "Generatons"),
        ("optimoptions('linprog')", "no solver 'linprog'"),
        ("particleswarm(@(x) sqrt(-1), 1)", "complex"),
        ("fminsearch(@(x) [x x], 1)", "one number"),
        ("fminunc(@(x) NaN, 1)", "cannot start"),
        ("fminunc(@(x) deal(1, [1 2 3]), 1, optimset('GradObj', 'on'))", "deriv"),
        ("ga(bowl, 1, gaoptimset('OutputFcn', @(o, s, f) deal(s, o, 1)))", "change"),
    ],
)
def test_what_is_refused_is_named(source, words):
    with Session() as session, pytest.raises(ToolboxError, match=words):
        session.execute(GIVEN + source)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("fminsearch(bowl, 1, optimset('GradObj', 'on'));", "no effect on fminsearch"),
        ("fmincon(bowl, [1 1], [], [], [], [], 0, []);", "lb has 1 bounds"),
    ],
)
@pytest.mark.filterwarnings("default")
def test_what_has_no_effect_is_named(source, words, run, capsys):
    run(GIVEN + source)
    assert words in capsys.readouterr().err
