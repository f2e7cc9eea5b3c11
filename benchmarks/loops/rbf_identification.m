% An RBF network identifies a plant on line.
alfa = 0.05; xite = 0.15; ts = 0.001;
x = [0 1]';
b = 3 * ones(5, 1);
c = [-1 -0.5 0 0.5 1; -1 -0.5 0 0.5 1];
w = rand(5, 1);
w_1 = w; w_2 = w_1; c_1 = c; c_2 = c_1; b_1 = b; b_2 = b_1;
y_1 = 0;
for k = 1:60000
    time(k) = k * ts;
    u(k) = sin(k * ts);
    y(k) = u(k)^3 + y_1 / (1 + y_1^2);
    x(1) = u(k);
    x(2) = y_1;
    for j = 1:5
        h(j) = exp(-norm(x - c(:,j))^2 / (2 * b(j) * b(j)));
    end
    ym(k) = w' * h';
    em(k) = y(k) - ym(k);
    d_w = 0 * w; d_b = 0 * b; d_c = 0 * c;
    for j = 1:5
        d_w(j) = xite * em(k) * h(j);
        d_b(j) = xite * em(k) * w(j) * h(j) * (b(j)^-3) * norm(x - c(:,j))^2;
        for i = 1:2
            d_c(i,j) = xite * em(k) * w(j) * h(j) * (x(i) - c(i,j)) * (b(j)^-2);
        end
    end
    w = w_1 + d_w + alfa * (w_1 - w_2);
    b = b_1 + d_b + alfa * (b_1 - b_2);
    c = c_1 + d_c + alfa * (c_1 - c_2);
    y_1 = y(k);
    w_2 = w_1; w_1 = w;
    c_2 = c_1; c_1 = c;
    b_2 = b_1; b_1 = b;
end
result = mean(em.^2);
