% Octave runs this too.
a = Layer([1 2], 3);
b = a; b.W(2) = 5;
assert(isequal(a.W, [1 2]) && isequal(b.W, [1 5]) && a.width == 2)
[y, n] = a.forward([1; 1]);
assert(y == 6 && n == 2 && forward(a, [1; 0]) == 4 && forward(3) == -3)
c = train(a, 10); c = c.train(10);
assert(c.W(1) == 21 && c.calls == 2 && a.calls == 0 && a.reveal() == 14)
f = Layer.filled(3);
assert(f.width == 3 && Layer.LIMIT == 10 && a.LIMIT == 10)
s = 1 + a + a; t = 2 .* a; u = 2 * a; v = -a;
assert(isequal([s.W t.W u.W v.W], [3 5 -2 -4 2 4 -1 -2]) && a < b)
g = Scaled([1 1], 2);
assert(g.forward([1; 2]) == 8 && isa(g, 'Layer') && ~isa(a, 'Scaled') && strcmp(class(g), 'Scaled'))
g = restart(g);
assert(g.calls == -1 && isobject(g) && isprop(g, 'W') && ~isprop(g, 'V') && ismethod(g, 'train'))
a.lambda = 2; name = 'lambda';
assert(a.(name) == 2)

one = Counter(); same = one;
same.add(2); add(one, 3);
assert(one.count == 5 && isequal(same.history, [2 3]))
holder.counter = one; kept = {one, a};
holder.counter.count = 9; kept{2}.W = 0;
assert(kept{1}.count == 9 && isequal(a.W, [1 2]))
disp(a)
