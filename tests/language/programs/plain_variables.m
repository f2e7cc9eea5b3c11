% The porter gives this Python's own variables, which must hold objects as well.
t = datetime(2024, 1, 1:3); both = [t(1) t(3)]'; kept = t; kept(2) = t(1) + hours(6);
gap = abs(t(1) - t(3)) ./ 2 .* 3; gap.Format = 'h';
assert(isequal(size(both), [2 1]) && day(t(2)) == 2 && hour(kept(2)) == 6 && gap == days(3))
assert(~(sum(diff(t)) < hours(1)) && isequal(sort(-diff(t))', days([-1; -1])))
series = [];
for each = t(1):t(3), series = [series; each]; end
assert(isequal(series, t') && counted(made()) == 2)

function map = made()
map = containers.Map('UniformValues', false);
end

function n = counted(map)
map('a') = 1; map('b') = 'text'; n = 0;
for k = 1:length(map), n = n + 1; end
end
