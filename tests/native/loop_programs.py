"""Seeded random loop programs, most of whose statements are valid most of the time."""

import random
import re

SHAPES = {
    "a": (1, 1), "b": (1, 1), "c": (1, 1), "r": (1, 3), "q": (1, 3), "v": (3, 1), "u": (3, 1),
    "M": (3, 3), "N": (3, 3), "B": (2, 3), "s.x": (1, 1), "s.w": (3, 1), "C{1}": (3, 3),
    "C{2}": (3, 3), "t(2).z": (1, 3),
}  # fmt: skip

START = """
global gain; gain = 0.5;
a = rand; b = 2; c = -0.5; r = randn(1, 3); q = [1 2 3]; v = rand(3, 1); u = v; M = randn(3);
N = M; B = rand(2, 3); P = rand(3, 3, 2); s.x = 0.3; s.w = v; s.name = 'squash'; C = {M, M'};
t(1).z = r; t(2).z = q; g = []; G = []; h = 0; n = 3; flag = false; mask = r > 0;
f = @(x) c * x + b; e = @sin;
"""

FUNCTIONS = """
function y = squash(x)
y = 1 ./ (1 + exp(-x));
end
function [y, z] = clipped(x, limit)
if nargin < 2, limit = 1; end
z = 0;
for k = 1:numel(x)
    if abs(x(k)) > limit, x(k) = limit * sign(x(k)); z = z + 1; end
end
y = x;
if z > 100, error('Too many.'); end
end
function y = applied(action, x)
global gain
y = gain * action(x);
end
function y = noisy(x)
for k = 1:3
    d(k) = rand;
    if d(k) > 0.8, y = x; return; end
end
y = x * sqrt(sum(d) - 0.4);
end
"""

# Each is put in a loop whose variable is k, so that something changes midway.
HAZARDS = """
a = r(k);
a = M(2, 6 - k);
b = q(1 + (k == 5) / 2);
r(k - 6 * (k > 5)) = 1;
c = sqrt(4.5 - k);
v = log(v + 6 - k);
a = (5.5 - k) ^ 0.5;
a = 0 / (k - 5);
r(1) + k; a = ans; ans = 2 * ans;
gain = gain + 0.1; a = applied(e, k);
if k == 4, clear gain; gain = 7; end, a = applied(e, k);
if k == 5, r(2) = NaN; end
if k == 5, M = M / 0; end
if k == 4, a = 'x'; end
if k == 4, b = int8(b); end
if k == 5, c = true; end
if k == 4, v = single(v); end
if k == 5, a = [a a a]; end
if k == 4, r = r'; end
if k == 5, M = M(:, 1:2); end
if k == 4, clear b; end
if k == 6, s = rmfield(s, 'x'); end
if k == 5, eval('a = k; q(2) = 7;'); end
if k == 4, n = 2; end
if k == 5, s.name = 'tanh'; f = @(x) -x; end
if k == 5, g = []; end
if k == 5, rng(3); end
if k == 4, C{2} = 5; end
if k > 3, late = k; end, if k > 4, a = late; end
if k > 5, a = never; end
if k == 5, sin = 1:9; end, a = sin(k);
if k == 5, return; end
r(k) = k;
M(k, 2) = a;
P(2, 2, k) = k;
B(:, k) = [a; b];
s.w(k) = k;
N = M; N(2, 2) = k;
u = v; v(1) = k;
old = s; s.w(2) = k; kept = old.w;
copy = g; g(k) = -k; disp(copy);
g(k) = 1; g(1) = k; if k == 5, kept = {g}; end
saved{k} = h; h(k) = k; h(1) = -k;
D = C; C{1}(1) = k;
q(q > 2) = [];
mask(2) = k;
flag = a; flag = flag > 0; b = b + flag;
for j = k:4, a = a + j; end
try, a = r(k); catch, b = b + 1; continue; end
""".strip().split("\n")

STATEMENTS = """
g(end + 1) = <1x1>;
g = [g, <1x1>];
g = [g <1x3>];
G = [G; <1x3>];
G(k, :) = <1x3>;
G(end + 1, :) = <3x1>;
h(k) = <1x1>;
d = []; for j = 1:2:k * 30, d(j) = <1x1>; end
D = []; for j = 1:k, D(j, k) = <1x1>; end
D = []; for j = 1:k, D = [D; <1x3>]; end
fresh(k, <i>) = <1x1>;
pages(:, :, k) = <2x3>;
r(<i>) = <1x1>;
M(<i>, <i>) = <1x1>;
M(:, <i>) = <3x1>;
N(<i>, :) = <1x3>;
N(:) = <3x3>;
M(<i> + 3) = <1x1>;
P(:, :, 2) = <3x3>;
P(<i>, <i>, 1) = <1x1>;
v(2:3) = <1x1>;
v([3 1 2]) = <1x3>;
r(r > <1x1>) = 0;
M(find(M < 0)) = <1x1>;
s.w(<i>) = <1x1>;
C{2}(<i>, :) = <1x3>;
for l = 1:numel(C), C{l} = tanh(C{l} + <3x3>); end
for l = 2:-1:1, t(l).z = t(3 - l).z / 2; end
for x = <1x3>, a = a / 2 + x; end
for x = <3x3>, v = v / 2 + x; end
for x = 0:0.25:1, b = b / 2 + x; end
for j = randperm(3), c = c / 2 + r(j); end
[a, where] = max(<1x3>);
[r, where] = min(<3x3>);
[~, q(<i>)] = min(<3x1>);
[i1, j1] = find(<3x3> > 0.2);
[m1, n1] = size(G);
[u, count] = clipped(<3x1>, 0.5);
mask = <1x3> > 0; picked = q(mask);
flag = <test>;
a = <1x1>
fprintf('%d %.3f\\n', k, <1x1> + 10);
[r, q] = sort(<1x3>);
r = sort(r, 'descend');
u = M \\ v;
""".strip().split("\n")

ELEMENTWISE = """
(<> + <>); (<> - <>); (<> .* <>); (<> ./ (2 + abs(<>))); (<1x1> * <>); (<> / 3); (<> + <1x1>); -<>;
tanh(<>); exp(-abs(<>)); <>.^2; abs(<>).^0.5; logsig(<>); tansig(<>); squash(<>); clipped(<>);
noisy(<>); applied(@cos, <>); applied(f, <>);
f(<>); e(<>); feval(s.name, <>); max(<>, <1x1>); min(0.3, <>); sign(<>); poslin(<>);
(<> .* (<> > 0.1)); (1 - ~(<> < 0.2)); (0 + (<> > 0.1 & <> < 0.7)); satlins(<>); hardlim(<> - 0.1);
atan2(<>, 2); round(<> + 0.123); mod(<> + 0.123, 2); rem(<> + 0.123, -2); fliplr(<>)
""".replace("\n", " ").split(";")

OF_SHAPE = {
    (
        1,
        1,
    ): """k; 0.7; 2; n; pi; rand; randn; randi(4); r(<i>); M(<i>, <i>); M(<i> * 2); P(<i>, 1, 2);
        v(end); (<1x3> * <3x1>); sum(<3x1>); mean(<1x3>); norm(<3x1>); max(<1x3>); sumsqr(<2x3>);
        sum(sum(<3x3>)); dot(<1x3>, <3x1>); numel(g); length(h); size(G, 1); sum(h); mse(<3x3>);
        prod(<1x3>); mod(k, 3); fix(k / 2); <1x1>^3; sum(r(1:<i>)); sum(P(:)); h(end);
        numel(find(<1x3> > 0)); dist(<1x3>, <3x1>)""",
    (1, 3): """<3x1>'; M(<i>, :); (<1x3> * <3x3>); sum(<2x3>); [<1x1>, <1x1> 1]; rand(1, 3); (1:n);
        r(end:-1:1); [r(2:3) <1x1>]; cumsum(<1x3>); max(<3x3>); M([1 5 9]);
        ones(1, n); P(1, :, 2)""",
    (3, 1): """<1x3>'; N(:, <i>); (<3x3> * <3x1>); mean(<3x3>, 2); [<1x1>; 2; <1x1>]; randn(3, 1);
        q(:); min(<3x3>, [], 2); v([2 2 1]); zeros(size(v)); (0 + any(<3x3> > 0.5, 2))""",
    (3, 3): """<3x3>'; (<3x1> * <1x3>); (<3x3> * <3x3>); (<3x1> + <1x3>); P(:, :, 1); eye(3);
        [<2x3>; <1x3>]; repmat(<3x1>, 1, 3); diag(<1x3>); reshape(P(4:12), 3, []); sum(P, 3)""",
    (
        2,
        3,
    ): """M(1:2, :); [<1x3>; <1x3>]; (<2x3> * <3x3>); N([3 1], :); repmat(<1x3>, 2, 1);
        rand(2, n)""",
}

TESTS = [
    "<1x1> > 0.1",
    " k > 3",
    " mod(k, 2) == 0",
    " <1x3> > -1",
    " <test> && <test>",
    " <test> || <test>",
    " flag",
    "\n    ~isempty(g)",
    " rand < 0.5",
    " (a > 0.1) | (b < 0.1)",
    " strcmp(s.name, 'squash')",
    " ischar(a)",
    "\n    all(<3x1> < 2)",
]


class Author:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counters = []  # the variables of the loops around this point, each from 1 to 3

    def filled(self, template, depth, shape=None):
        """Replace each <...> with an expression of that shape, a subscript or a test."""
        before, mark, rest = template.strip().partition("<")
        hole, closes, after = rest.partition(">")
        if not mark:
            return before
        if not closes or " " in hole:
            return f"{before}< {self.filled(rest, depth, shape)}"
        if hole == "i":
            filling = self.random.choice([*self.counters, "1", "2", "n", "mod(k, 3) + 1"])
            filling = f"({filling})"
        elif hole == "test":
            filling = (
                f"({self.filled(self.random.choice(TESTS[: 3 if depth < 0 else None]), depth - 1)})"
            )
        else:
            filling = self.expression(
                tuple(map(int, hole.split("x"))) if hole else shape, depth - 1
            )
        gap = " " * after.startswith(" ")
        return before + filling + gap + self.filled(after, depth, shape)

    def expression(self, shape, depth):
        if depth <= 0 or self.random.random() < 0.2:
            return self.random.choice([name for name in SHAPES if SHAPES[name] == shape])
        forms = self.random.choice([ELEMENTWISE, re.split(r";(?![^[]*\])", OF_SHAPE[shape])])
        text = self.filled(self.random.choice(forms), depth, shape)
        return f"({text})"

    def block(self, length, depth):
        return "\n".join(self.statement(depth) for _ in range(length))

    def statement(self, depth):
        draw, test = self.random.random(), self.filled("<test>", 2)
        if draw < 0.35:
            name = self.random.choice([*SHAPES])
            return f"{name} = tanh({self.expression(SHAPES[name], 3)});"
        if draw < 0.65 or not depth:
            return self.filled(self.random.choice(STATEMENTS), 3)
        if draw < 0.72:
            return self.random.choice(HAZARDS)
        if draw < 0.76:
            return f"if {test}, {self.random.choice(['break', 'continue'])}; end"
        one, other = self.block(2, depth - 1), self.block(1, depth - 1)
        if draw < 0.84:
            return f"if {test}\n{one}\nelseif {self.filled('<test>', 2)}\n{other}\nend"
        if draw < 0.87:
            return f"switch mod(k, 4)\ncase {{0, 3}}\n{one}\notherwise\n{other}\nend"
        self.counters.append(name := f"i{depth}_")
        body = self.block(2, depth - 1)
        self.counters.pop()
        if draw < 0.96:
            return f"for {name} = {self.random.choice(['1:3', '1:n', '3:-1:1'])}\n{body}\nend"
        return f"{name} = 0;\nwhile {name} < 3 && {test}\n{name} = {name} + 1;\n{body}\nend"


def program(seed, hazard=None):
    """Return a script. By the seed, its loop is a for, a while, or calls of a function."""
    author = Author(seed)
    body = "\n".join([author.block(2, 2), hazard or "", author.block(2, 2)])
    if seed % 4 == 3:
        results = "{a, b, c, r, q, v, u, M, N, B, P, s, C, t, g, G, h, flag}"
        function = (
            f"function out = step(k)\nout = 0;{START}for once = 1\n{body}\nend\nout = {results};"
        )
        calls = "outs = arrayfun(@step, [1 2 1 2 1:9], 'UniformOutput', false);"
        return f"rng({seed});\n{calls}\n{function}\nend{FUNCTIONS}"
    head = "for k = 1:9" if seed % 4 else "k = 0;\nwhile k < 9\nk = k + 1;"
    return f"rng({seed});{START}{head}\n{body}\nend\nnext = [rand randn];\n{FUNCTIONS}"


# Statements for operands of any sizes, among which 0 and 1 change what MATLAB does.
ANY_SIZE = """
[Z, W] = sort(I) # Z = sort(X > 0.5) # Z = dlogsig(X, Y) # Z = dtansig(X, X)
Z = X + Y # Z = X .* Y' # Z = X * Y # Z = X' * Y # Z = X / Y # Z = X .^ Y # Z = X ^ Y # Z = X > Y
Z = [X, Y] # Z = [X; Y] # Z = [X, Y; Y, X] # X = [X, Y] # X = [X; Y] # X = [X, k] # X = [X; k]
Z = X(I) # Z = X(I, :) # Z = X(:, I) # Z = X(I, I) # Z = X(:) # Z = X(:, :) # Z = X(end)
Z = X(2:end) # Z = X(end:-1:1, 1) # Z = X(n:k) # Z = X(:, :, n) # Z = X(Y > 0.5) # Z = X(Y > 0.5, :)
X(I) = k # X(I) = Y # X(:) = Y # X(:, k) = Y # X(k, :) = Y # X(:, :, k) = Y # X(I, :) = Y
X(I, I) = k # X(end + 1) = k # X(k + n) = Y # X(k, n) = k # X(n:k) = k # X(:, :) = Y
X(Y > 0.5) = k # X(:, end + 1) = Y # X(k, :) = k # X(1, 2) = k # X(2) = k # Z = sum(X)
Z = sum(X, 2) # Z = mean(X) # Z = prod(X, 3) # Z = any(X > 0.5) # Z = all(X > 0.2) # [Z, W] = max(X)
[Z, W] = min(X, [], 2) # Z = max(X, Y) # Z = max(X > 0.5) # Z = find(X > 0.5) # Z = find(X > 0.5, 1)
[Z, W] = find(X > 0.5) # Z = size(X) # [Z, W] = size(X) # Z = length(X) + isempty(X)
Z = zeros(size(X)) # Z = ones(n - 2, k) # Z = eye(n, k) # Z = repmat(X, n, 2)
Z = reshape(X, n, []) # Z = reshape(X, 2, 2) # Z = diag(X) # Z = norm(X) # Z = dot(X, Y)
Z = cumsum(X) # Z = flipud(X) # Z = dist(X, Y) # Z = mse(X) # Z = logsig(X) # Z = rand(n - 1, 2)
Z = randi(n, k) # Z = var(X) # Z = std(X) # Z = isequal(X > 2, Y > 2) # Z = squeeze(X(1, :, :))
Z = norm(X, 'fro') # Z = sum(X, 'all') # Z = bsxfun(@minus, X, Y) # Z = vertcat(X, Y)
Z = find(X > 0.7) * [1; 2] # Z = n:-1:k # Z = mod(I, n - 2) # Z = ~X # Z = X & Y
if X > 0.3, Z = k; end # Z = X > 0.5 || Y > 0.5 # if X > 0.5 | Y > 0.5, Z = k; end
for j = X, Z = j; end # for j = k:n, Z = j; end, W = j # Z = X; Z(1) = k
""".strip().replace("\n", " # ").split(" # ")  # fmt: skip

_SIZES = [
    "1, 1",
    "1, #",
    "#, 1",
    "#, #",
    "2, #",
    "#, 2",
    "2, 2, #",
    "[1 #] * (rand < 0.7)",
    "[# 1] * (rand < 0.7)",
]


def program_of_any_sizes(seed):
    """Return a script that tries one statement in a loop, on arrays of many sizes."""
    chance, statement = random.Random(seed), ANY_SIZE[seed % len(ANY_SIZE)]
    sizes = (chance.choice(_SIZES).replace("#", "randi([0 3])") for _ in range(3))
    return """rng({});
        for trial = 1:40
            try
                X = rand({}); Y = rand({}); I = randi(3, [{}]); n = randi(3); Z = 0; W = 0;
                for k = 1:3
                    {};
                end
                outcomes{{trial}} = {{X, Z, W}};
            catch failure
                outcomes{{trial}} = {{failure.message, k}};
            end
        end""".format(seed, *sizes, statement)
