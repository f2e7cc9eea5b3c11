"""Whole scripts in the styles that students write. The bounds fail if nothing is learnt."""

import pytest

FITNESS = """
    function error = fitness(x, net, inputn, outputn)
    net.iw{1,1} = reshape(x(1:8), 4, 2); net.b{1} = x(9:12)';
    net.lw{2,1} = x(13:16); net.b{2} = x(end);
    net.trainParam.epochs = 3;
    net = train(net, inputn, outputn);
    error = sum(abs(sim(net, inputn) - outputn));
"""

SCRIPTS = {
    "searched start": """
        clc, clear all, nntwarn off
        input = rand(80, 2) * 2 - 1; output = sum(input .^ 2, 2)';
        [inputn, inputps] = mapminmax(input(1:60, :)');
        [outputn, outputps] = mapminmax(output(1:60));
        net = newff(inputn, outputn, 4);
        pop = struct('fitness', [], 'chrom', []);
        for i = 1:4
            pop.chrom(i, :) = rands(1, 17);
            pop.fitness(i) = fitness(pop.chrom(i, :), net, inputn, outputn);
        end
        [bestfitness bestindex] = min(pop.fitness);
        net.iw{1,1} = reshape(pop.chrom(bestindex, 1:8), 4, 2);
        net.divideFcn = '';
        net.trainParam.epochs = 60;
        [net, per] = train(net, inputn, outputn);
        an = sim(net, mapminmax('apply', input(61:end, :)', inputps));
        miss = mse(mapminmax('reverse', an, outputps) - output(61:end)) / var(output);
    """,
    "patterns": """
        x = [randn(2, 20), randn(2, 20) + 6]; class = [ones(1, 20) 2 * ones(1, 20)];
        t = full(ind2vec(class));
        net = patternnet(4);
        net.divideParam.trainRatio = 70/100;
        [net, tr] = train(net, x, t);
        y = net(x);
        miss = perform(net, t .* tr.testMask{1}, y) + mean(vec2ind(y) ~= class);
    """,
    "time series": """
        u = sin(1:60); d = filter([0 0.5], [1 -0.4], u);
        X = tonndata(u, true, false); T = tonndata(d, true, false);
        net = narxnet(1:2, 1:2, 3); net.trainParam.epochs = 30;
        [x, xi, ai, t] = preparets(net, X(1:55), {}, T(1:55));
        net = train(net, x, t, xi, ai);
        [y, xf, af] = net(x, xi, ai);
        [netc, xic, aic] = closeloop(net, xf, af);
        miss = mse(gsubtract(T(56:end), netc(X(56:end), xic, aic))) / var(d);
    """,
    "perceptron": """
        P = [-0.5 -0.5 0.3 -0.1; -0.5 0.5 -0.5 1]; T = [1 1 0 0];
        net = newp([-1 1; -1 1], 1); E = 1;
        while (sse(E))
            [net, Y, E] = adapt(net, P, T);
        end
        miss = mae(hardlim(net.IW{1} * P + net.b{1}) - T);
    """,
    "radial basis": """
        P = -1:.1:1; T = sin(3 * P);
        nets = {newrbe(P, T), newgrnn(P, T, 0.05)};
        miss = max(cellfun(@(net) mse(net(P + 0.02) - sin(3 * P + 0.06)), nets));
    """,
    "memory": """
        T = [1 -1 1; -1 1 -1]'; net = newhop(T);
        y = sim(net, {1 10}, {}, {[0.6; -0.2; 0.4]});
        miss = norm(y{end} - T(:, 1));
    """,
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_network_learns(run, name):
    assert run(SCRIPTS[name], fitness=FITNESS)["miss"] < 0.05
