% Per-sample back-propagation with momentum, for a 3-12-2 network.
N = 200;
P = 2 * rand(3, N) - 1;
T = [sin(P(1,:)) .* P(2,:); cos(P(3,:)) / 2];
W1 = 0.5 * randn(12, 3); b1 = zeros(12, 1);
W2 = 0.5 * randn(2, 12); b2 = zeros(2, 1);
W1_1 = W1; W2_1 = W2;
lr = 0.02; mc = 0.5;
E = [];
for epoch = 1:3200
    total = 0;
    for k = 1:N
        x = P(:,k);
        a1 = tanh(W1 * x + b1);
        a2 = W2 * a1 + b2;
        e = T(:,k) - a2;
        s1 = (1 - a1.^2) .* (W2' * e);
        W2new = W2 + lr * e * a1' + mc * (W2 - W2_1);
        W1new = W1 + lr * s1 * x' + mc * (W1 - W1_1);
        W2_1 = W2; W2 = W2new;
        W1_1 = W1; W1 = W1new;
        b2 = b2 + lr * e;
        b1 = b1 + lr * s1;
        total = total + e' * e;
    end
    E = [E total / N];
    if mod(epoch, 100) == 0
        fprintf('Epoch %d, error %.6f\n', epoch, E(end));
    end
end
result = E(end);
