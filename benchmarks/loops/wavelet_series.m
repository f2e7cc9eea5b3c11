% wavelet neural network for a time series, settings in a struct
clear all; clc
par.epochs = 700;
par.lr1 = 0.02; par.lr2 = 0.002; par.hidden = 6; par.lags = 4;
par.fun = 'morlet';
for t = 1:64
    s(t) = 0.6*sin(0.3*t) + 0.3*cos(0.11*t)*sin(0.8*t);
end
input = []; output = [];
for t = 1:length(s)-par.lags
    input = [input; s(t:t+par.lags-1)];
    output = [output; s(t+par.lags)];
end
for j = 1:par.hidden
    for k = 1:par.lags
        Wjk(j,k) = 0.6*sin(3*j*j+7*k);
    end
    Wij(j) = 0.3*cos(5*j);
    a(j) = 1+0.1*j;
    b(j) = 0.5*sin(2*j);
end
error = [];
for ep = 1:par.epochs
    total = 0;
    for n = 1:size(input,1)
        x = input(n,:);
        y = 0;
        for j = 1:par.hidden
            net(j) = Wjk(j,:)*x';
            z(j) = (net(j)-b(j))/a(j);
            h(j) = feval(par.fun, z(j));
            y = y + Wij(j)*h(j);
        end
        e = output(n)-y;
        total = total + abs(e);
        for j = 1:par.hidden
            g = e*Wij(j)*morlet_slope(z(j))/a(j);
            Wjk(j,:) = Wjk(j,:) + par.lr1*g*x;
            b(j) = b(j) - par.lr2*g;
            a(j) = a(j) - par.lr2*g*z(j);
            if a(j) < 0.1
                a(j) = 0.1;
            end
        end
        Wij = Wij + par.lr1*e*h;
    end
    error = [error total];
end
fprintf('%.10f\n', error(end));
