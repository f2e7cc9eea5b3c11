% A particle swarm searches for the weights of a 2-4-1 network.
P = [0 0 1 1; 0 1 0 1]; T = [0 1 1 0];
c1 = 1.49445; c2 = 1.49445; maxgen = 2500; sizepop = 40; dims = 17;
Vmax = 1; popmax = 5;
for i = 1:sizepop
    pop(i,:) = 2 * rand(1, dims) - 1;
    V(i,:) = rand(1, dims) - 0.5;
    fitness(i) = network_error(pop(i,:), P, T);
end
[fitnesszbest, bestindex] = min(fitness);
zbest = pop(bestindex,:); gbest = pop; fitnessgbest = fitness;
for i = 1:maxgen
    for j = 1:sizepop
        V(j,:) = 0.7 * V(j,:) + c1 * rand * (gbest(j,:) - pop(j,:)) + c2 * rand * (zbest - pop(j,:));
        V(j,find(V(j,:) > Vmax)) = Vmax;
        V(j,find(V(j,:) < -Vmax)) = -Vmax;
        pop(j,:) = pop(j,:) + 0.5 * V(j,:);
        pop(j,:) = max(min(pop(j,:), popmax), -popmax);
        if rand > 0.9
            k = ceil(dims * rand);
            pop(j,k) = 2 * rand - 1;
        end
        fitness(j) = network_error(pop(j,:), P, T);
        if fitness(j) < fitnessgbest(j)
            gbest(j,:) = pop(j,:);
            fitnessgbest(j) = fitness(j);
        end
        if fitness(j) < fitnesszbest
            zbest = pop(j,:);
            fitnesszbest = fitness(j);
        end
    end
    yy(i) = fitnesszbest;
    if rem(i, 250) == 0
        disp(['Generation ' num2str(i)])
    end
end
result = fitnesszbest;

function err = network_error(x, P, T)
w1 = reshape(x(1:8), 4, 2);
b1 = x(9:12)';
w2 = x(13:16);
b2 = x(17);
y = w2 * tansig(w1 * P + repmat(b1, 1, size(P, 2))) + b2;
err = sum(abs(y - T));
end
