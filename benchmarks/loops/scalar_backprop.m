% A 4-8-1 network learns parity, one weight at a time.
X = mod(floor((0:15)' ./ [1 2 4 8]), 2);
D = mod(sum(X, 2), 2);
nIn = 4; nHid = 8; eta = 0.5; maxEpoch = 2400;
for i = 1:nIn
    for j = 1:nHid
        v(i,j) = rand - 0.5;
    end
end
w = rand(1, nHid) - 0.5;
epoch = 0;
while 1
    epoch = epoch + 1;
    sse = 0;
    for n = 1:16
        total = 0;
        for j = 1:nHid
            s = 0;
            for i = 1:nIn
                s = s + v(i,j) * X(n,i);
            end
            h(j) = 1 / (1 + exp(-s));
            total = total + w(j) * h(j);
        end
        y = 1 / (1 + exp(-total));
        g = (D(n) - y) * y * (1 - y);
        sse = sse + (D(n) - y)^2;
        for j = 1:nHid
            back = h(j) * (1 - h(j)) * w(j) * g;
            w(j) = w(j) + eta * g * h(j);
            for i = 1:nIn
                v(i,j) = v(i,j) + eta * back * X(n,i);
            end
        end
    end
    err(epoch) = sse / 16;
    if sse < 1e-6 || epoch >= maxEpoch
        break
    end
end
result = err(end);
