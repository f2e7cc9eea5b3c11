% A 6-by-6 Kohonen map, with its weights in a 3-D array.
data = rand(300, 3);
rows = 6; cols = 6; passes = 80;
W = rand(rows, cols, 3);
dist = zeros(rows, cols);
for t = 1:passes
    rate = 0.5 * (1 - t / (passes + 1));
    radius = 3 * exp(-t / 15);
    for n = 1:size(data, 1)
        k = fix(rand * size(data, 1)) + 1;
        x = data(k,:);
        for i = 1:rows
            for j = 1:cols
                dist(i,j) = (W(i,j,1) - x(1))^2 + (W(i,j,2) - x(2))^2 + (W(i,j,3) - x(3))^2;
            end
        end
        [best, at] = min(min(dist));
        r = find(dist(:,at) == best);
        r = r(1);
        for i = 1:rows
            for j = 1:cols
                if abs(i - r) <= radius && abs(j - at) <= radius
                    for m = 1:3
                        W(i,j,m) = W(i,j,m) + rate * (x(m) - W(i,j,m));
                    end
                end
            end
        end
    end
end
result = sum(W(:));
