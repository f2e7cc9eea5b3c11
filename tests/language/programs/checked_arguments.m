assert(isequal(shaped([1; 2]), {[1 2], 2, [0 0], 1}))
assert(isequal(shaped(int8(1), 5, 3), {1, 5, [3 3], 3}))
o = named(1);
assert(o.n == 2 && o.Mode == "fast" && ~isfield(o, 'Extra'))
o = named(1, 'mode', 'slow', Extra=4);
assert(o.n == 2 && isstring(o.Mode) && o.Mode == "slow" && o.Extra == 4)
o = named(1, 3, Rate=0.5);
assert(o.n == 3 && o.Rate == 0.5)
s = 0;
for k = 1:300, s = s + stepped(k); end
assert(s == 45150 + 600)

function found = shaped(x, count, pair)
% The help comes first.
arguments
    x (1,:) double {mustBeFinite}
    count (1,1) = numel(x)  % an earlier argument
    pair (1,2) double = 0
end
found = {x, count, pair, nargin};
assert(isa(x, 'double'))
end

function options = named(x, n, options)
arguments
    x
    n {mustBeInteger, mustBeGreaterThan(n, x)} = 2
    options.Mode (1,1) string {mustBeMember(options.Mode, ["fast", "slow"])} = "fast"
    options.Rate {mustBeInRange(options.Rate, 0, 1)} = 0.1
    options.Extra
end
options.n = n;
end

function y = stepped(x, by)
arguments
    x, by = 2
end
y = x + by;
end
