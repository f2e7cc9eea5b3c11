% Octave runs this too.
m = containers.Map();
m('b') = 2; m('a') = [1 2]; same = m; same('c') = 'text';
assert(m.Count == 3 && length(m) == 3 && m.length() == 3 && isequal(keys(m), {'a', 'b', 'c'}))
assert(isequal(values(m, {'b', 'c'}), {2, 'text'}) && isequal(isKey(m, {'a', 'z'}), [true false]))
remove(m, 'a');
assert(~m.isKey('a') && isequal(m.values(), {2, 'text'}) && ~isKey(m, 1) && isa(m, 'containers.Map'))
n = containers.Map([3 1 2], {'c', 'a', 'b'});
assert(strcmp(n(1), 'a') && isequal(n.keys(), {1, 2, 3}) && strcmp(n.KeyType, 'double'))
typed = containers.Map('KeyType', 'int32', 'ValueType', 'double');
assert(isempty(keys(typed)))
typed(5) = 1; typed(5) = typed(5) + 1;
assert(typed(5) == 2 && total(typed) == 2)
whole = containers.Map('key', [1 2 3]); rates = containers.Map({'x', 'y'}, [0.1 0.2]);
both = [rates; containers.Map('z', 5)];
assert(isequal(whole('key'), 1:3) && both.Count == 3 && strcmp(rates.ValueType, 'double'))

p = inputParser;
addRequired(p, 'x', @isnumeric);
p.addOptional('n', 5, @(n) n > 0);
p.addParameter('Rate', 0.1, @(r) validateattributes(r, {'numeric'}, {'scalar', '>', 0}));
p.addParameter('Mode', 'fast', @ischar);
p.KeepUnmatched = true;
p.parse(1, 7, 'rate', 0.5, 'Other', 3);
assert(p.Results.n == 7 && p.Results.Rate == 0.5 && p.Unmatched.Other == 3)
assert(isequal(p.UsingDefaults, {'Mode'}))
assert(strcmp(validatestring('SIG', {'sigmoid', 'tanh'}), 'sigmoid'))
