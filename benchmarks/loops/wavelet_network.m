% A wavelet network, whose activation and its derivative are functions of one number.
M = 4; n = 6; N = 250;
series = sin((1:N + M) / 7) + 0.3 * cos((1:N + M) / 3);
for k = 1:N
    inputs(k,:) = series(k:k + M - 1);
    target(k) = series(k + M);
end
Wjk = randn(n, M); Wij = 0.1 * randn(1, n); a = 1 + rand(1, n); b = randn(1, n);
lr1 = 0.01; lr2 = 0.001;
for i = 1:135
    total(i) = 0;
    for kk = 1:N
        x = inputs(kk,:);
        y = 0;
        for j = 1:n
            net(j) = Wjk(j,:) * x';
            net_ab(j) = (net(j) - b(j)) / a(j);
            y = y + Wij(j) * morlet(net_ab(j));
        end
        miss = target(kk) - y;
        total(i) = total(i) + abs(miss);
        for j = 1:n
            slope = miss * Wij(j) * d_morlet(net_ab(j)) / a(j);
            Wij(j) = Wij(j) + lr1 * miss * morlet(net_ab(j));
            for k = 1:M
                Wjk(j,k) = Wjk(j,k) + lr1 * slope * x(k);
            end
            b(j) = b(j) - lr2 * slope;
            a(j) = a(j) - lr2 * slope * net_ab(j);
        end
    end
end
result = total(end);

function y = morlet(t)
y = exp(-(t.^2) / 2) * cos(1.75 * t);
end

function y = d_morlet(t)
y = -1.75 * sin(1.75 * t) .* exp(-(t.^2) / 2) - t * cos(1.75 * t) .* exp(-(t.^2) / 2);
end
