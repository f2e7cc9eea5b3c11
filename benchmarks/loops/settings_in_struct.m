% Two hidden layers kept as pages of one array, with the settings in a struct.
opts.rate = 0.1; opts.epochs = 2250; opts.width = 6; opts.act = 'squash'; opts.goal = 1e-9;
X = rand(6, 80);
T = 0.2 + 0.6 * (X(1,:) .* X(2,:) > X(3,:) / 2);
V = 0.5 * randn(opts.width, opts.width, 2);
out = 0.5 * randn(1, opts.width);
A = zeros(opts.width, 3);
history = [];
for epoch = 1:opts.epochs
    order = randperm(80);
    for n = order
        A(:,1) = X(:,n);
        for layer = 1:2
            A(:,layer + 1) = feval(opts.act, V(:,:,layer) * A(:,layer));
        end
        y = feval(opts.act, out * A(:,3));
        miss(n) = T(n) - y;
        delta = miss(n) * y * (1 - y);
        back = out' * delta;
        out = out + opts.rate * delta * A(:,3)';
        for layer = 2:-1:1
            delta_h = back .* A(:,layer + 1) .* (1 - A(:,layer + 1));
            back = V(:,:,layer)' * delta_h;
            V(:,:,layer) = V(:,:,layer) + opts.rate * delta_h * A(:,layer)';
        end
    end
    history(end + 1) = sum(miss.^2) / 80;
    if history(end) < opts.goal
        break;
    end
end
result = history(end);

function y = squash(x)
y = 1 ./ (1 + exp(-x));
end
