% Kohonen map 5x6, weights in a 3-D array, own random generator
clear; clc
epochs = 850;
R = 5; C = 6; dim = 3; N = 90;
state = 2024;
centre = [0.2 0.2 0.7; 0.8 0.3 0.3; 0.5 0.8 0.5];
for n = 1:N
    for i = 1:dim
        [u,state] = next_random(state);
        data(n,i) = centre(mod(n,3)+1,i) + 0.35*(u-0.5);
    end
end
V = zeros(dim,R,C);
for c = 1:C
    for r = 1:R
        for i = 1:dim
            [V(i,r,c),state] = next_random(state);
        end
    end
end
Q = [];
for ep = 1:epochs
    rate = 0.4*exp(-3*ep/epochs);
    radius = 0.6 + 2*(1-ep/epochs);
    q = 0; m = 0;
    while m < N
        m = m + 1;
        [u,state] = next_random(state);
        n = fix(u*N)+1;
        x = data(n,:)';
        for c = 1:C
            df = V(:,:,c) - x*ones(1,R);
            [dcol(c),row(c)] = min(sum(df.^2));
        end
        [dmin,wc] = min(dcol);
        wr = row(wc);
        winner(n) = (wc-1)*R+wr;
        near = find(abs((1:C)-wc) <= radius);
        for c = near
            for r = 1:R
                d2 = (r-wr)^2 + (c-wc)^2;
                if d2 <= radius^2
                    V(:,r,c) = V(:,r,c) + rate*exp(-d2/(2*radius^2))*(x-V(:,r,c));
                end
            end
        end
        q = q + sqrt(dmin);
    end
    Q = [Q q/N];
end
fprintf('%.10f\n', Q(end));
