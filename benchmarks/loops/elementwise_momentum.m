% BP network 3-8-2 with momentum, everything element by element
clear all; clc
epochs = 550;
ni = 3; nh = 8; no = 2; N = 40;
eta = 0.25; alpha = 0.4;
seed = 12345;
for p = 1:N
    for i = 1:ni
        seed = mod(16807*seed, 2147483647);
        X(p,i) = 2*seed/2147483647 - 1;
    end
    D(p,1) = 0.5 + 0.35*sin(2*X(p,1))*cos(X(p,2));
    D(p,2) = 0.2 + 0.6*abs(X(p,3)*X(p,1));
end
for j = 1:nh
    for i = 1:ni
        seed = mod(16807*seed, 2147483647);
        V(i,j) = seed/2147483647 - 0.5;
    end
    for k = 1:no
        seed = mod(16807*seed, 2147483647);
        W(j,k) = seed/2147483647 - 0.5;
    end
end
bh = zeros(1,nh); bo = zeros(1,no);
dV = zeros(ni,nh); dW = zeros(nh,no);
ep = 0;
while ep < epochs
    ep = ep + 1;
    err = 0;
    for p = 1:N
        for j = 1:nh
            s = bh(j);
            for i = 1:ni
                s = s + X(p,i)*V(i,j);
            end
            h(j) = 1/(1+exp(-s));
        end
        for k = 1:no
            s = bo(k);
            for j = 1:nh
                s = s + h(j)*W(j,k);
            end
            o(k) = 1/(1+exp(-s));
            dlt(k) = (D(p,k)-o(k))*o(k)*(1-o(k));
            err = err + 0.5*(D(p,k)-o(k))^2;
            bo(k) = bo(k) + eta*dlt(k);
        end
        for j = 1:nh
            s = 0;
            for k = 1:no
                s = s + dlt(k)*W(j,k);
                dW(j,k) = eta*dlt(k)*h(j) + alpha*dW(j,k);
                W(j,k) = W(j,k) + dW(j,k);
            end
            g = s*h(j)*(1-h(j));
            bh(j) = bh(j) + eta*g;
            for i = 1:ni
                dV(i,j) = eta*g*X(p,i) + alpha*dV(i,j);
                V(i,j) = V(i,j) + dV(i,j);
            end
        end
    end
    Err(ep) = err;
    if err < 1e-6
        break
    end
end
fprintf('%.10f\n', Err(end));
