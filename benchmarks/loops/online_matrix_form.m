% online back-propagation 4-12-3, one sample at a time, matrix form
clear; clc
epochs = 9000;
N = 60; H = 12;
k = 1:N;
P = [sin(0.37*k); cos(0.91*k); sin(1.7*k+1); 2*k/N-1];
T = [P(1,:).*P(2,:); exp(-P(3,:).^2)-0.5; 0.5*sin(2*P(4,:))+0.3*P(1,:)];
W1 = 0.5*reshape(sin((1:4*H).^2),H,4);  b1 = 0.2*cos(1:H)';
W2 = 0.3*reshape(cos((1:3*H).^2),3,H);  b2 = zeros(3,1);
W1_1 = W1; W1_2 = W1; W2_1 = W2; W2_2 = W2;
lr = 0.03; mc = 0.3;
E = [];
for ep = 1:epochs
    sse = 0;
    for n = 1:N
        x = P(:,n);
        a1 = 1./(1+exp(-(W1*x+b1)));
        a2 = W2*a1+b2;
        e = T(:,n)-a2;
        d1 = (W2'*e).*a1.*(1-a1);
        W2 = W2_1 + lr*e*a1' + mc*(W2_1-W2_2);
        W1 = W1_1 + lr*d1*x' + mc*(W1_1-W1_2);
        b2 = b2 + lr*e;
        b1 = b1 + lr*d1;
        W1_2 = W1_1; W1_1 = W1;
        W2_2 = W2_1; W2_1 = W2;
        sse = sse + sum(e.^2);
    end
    E = [E sse/N];
    if sse < 1e-8, break; end
end
fprintf('%.10f\n', E(end));
