"""Seeded random programs, for comparing final workspaces with GNU Octave's.

They keep clear of the few places where Octave is known to differ from MATLAB: assigning elements
of another class, declaring a global that already has a local value, saving a missing variable,
and the size of the variable of a loop that makes no pass.
"""

import random

VARIABLES = ["a", "b", "c", "w", "lambda", "lambda_"]
HIDING = ["max", "sum", "abs", "pi", "eps", "numel"]
LITERALS = ["0", "1", "2", "3", "7", "0.5", "-2", "true", "'a'", "[1 2 3]", "[4 5 6]"]
LITERALS += ["int32(5)", "int32([1 -2 3])", "single(1.5)", "uint8(200)", "int64(9)"]


class Program:
    """A script, with the files that it calls. One in three does nothing that needs a workspace."""

    def __init__(self, seed):
        self.seed, self.random = seed, random.Random(seed)
        self.pick, self.is_dynamic = self.random.choice, bool(seed % 3)
        self.main = f"main{seed}"
        self.callable = []
        self.files = {}
        for name in ("f", "g"):
            self.files[f"{name}{seed}"] = self.function(f"{name}{seed}")
            self.callable.append(f"{name}{seed}")
        self.files[f"part{seed}"] = self.block(1, 2)
        self.callable.append("part")
        start = [f"{name} = {self.pick(LITERALS[:7])};" for name in VARIABLES]
        start += ["global G", "G = 1;", "v = [1 2 3];", "k = 1;"]
        start += [f"save('kept{seed}.mat', 'a');"] if self.is_dynamic else []
        self.files[self.main] = "\n".join([*start, self.block(2, 8)])

    def write(self, folder):
        for name, text in self.files.items():
            (folder / f"{name}.m").write_text(text + "\n")

    def name(self):
        return self.pick(VARIABLES * 3 + HIDING)

    def expression(self, depth=2):
        if not depth:
            return self.pick([*LITERALS[:9], self.pick(LITERALS), *VARIABLES * 2, "pi", "G", "k"])
        x, y = self.expression(self.pick(range(depth))), self.expression(self.pick(range(depth)))
        forms = [f"({x} {sign} {y})" for sign in ("+", "+", "-", ".*", "./", ">", "==")]
        forms += [f"{self.pick(HIDING[:3])}({self.pick([x, '1'])})", f"numel({x})", f"(-({x}))"]
        forms += [f"v({self.pick(['1', 'end', '2', 'k'])})", f"feval(@(t) t + a, {x})"]
        for function in self.callable[:2]:
            forms += [f"{function}({x})", f"{function}({x}, {y})", f"feval('{function}', {x})"]
        if self.is_dynamic:
            forms += [f"exist('{self.name()}', 'var')", f"eval({quoted(x)})"]
        return self.pick(forms)

    def simple(self):
        x, name, file = self.expression(), self.name(), f"'kept{self.seed}.mat'"
        forms = [f"{name} = {x};"] * 8 + [f"G = {x};", f"{name} = {name} + {name};"]
        forms += [f"v({self.pick(['2', 'end + 1', 'k'])}) = double(numel({x}) > 1) + 4;"]
        forms += ["u(k) = k;", "v = [v, k];", "u = v;", f"s.{self.pick(VARIABLES)} = {x};"]
        forms += [f"cs{{k}} = {x};", f"[{name}, n] = size({x});", f"[{name}, n] = deal({x}, 2);"]
        if not self.is_dynamic:
            return self.pick(forms)
        forms += [f"clear {name}", f"clear('{name}'); {name} = {x};", "clear u s", f"{x};"]
        forms += [f"save({file});", f"b = b; c = c; save({file}, 'b', 'c');", f"load({file});"] * 2
        forms += [f"eval({quoted(f'{name} = {x};')});", "eval(['n' num2str(k) ' = k;']);"]
        forms += [f"assignin('base', '{name}', {x});", f"{name} = evalin('base', 'b');"]
        forms += ["clear G; global G", "clear global G; global G; G = 2;", f"clear f{self.seed}"]
        forms += [f"if ~exist('{name}', 'var'), {name} = {x}; end"]
        forms += [f"part{self.seed};"] * 2 if "part" in self.callable else []
        return self.pick(forms)

    def statement(self, depth):
        if not depth or self.random.random() < 0.6:
            return self.simple()
        body, other, test = self.block(depth - 1, 2), self.block(depth - 1, 1), self.expression(1)
        name = self.name()
        jump = self.pick(["", "", "if k == 2, break; end\n", "if k == 1, continue; end\n"])
        return self.pick(
            [
                f"if numel({test}) == 1 && a(1) > 0\n{body}\nelse\n{other}\nend",
                f"if {self.pick(['false', 'true', 'b(1) > 1'])}\n{body}\nend",
                f"for k = 1:{self.pick([1, 2, 3])}\n{jump}{body}\nend",
                f"for {name} = {self.pick(['2:3', '[5 6]'])}\n{body}\nend",
                f"for {name} = 1:0\n{body}\nend\n{name} = isempty({name});",
                f"m = 0;\nwhile m < 2\nm = m + 1;\n{self.simple()}\nend",
                f"switch double(k)\ncase 1\n{body}\notherwise\n{other}\nend",
                *[f"try\n{body}\ncatch,\n{other}\nend"] * 2,
            ]
        )

    def block(self, depth, count):
        return "\n".join(self.statement(depth) for _ in range(count))

    def function(self, name):
        lines = [f"function r = {name}(a, b)", "global G", "persistent calls"]
        lines += ["if isempty(calls), calls = 0; end", "calls = calls + 1;"]
        absent = "~exist('b', 'var')" if self.is_dynamic else "nargin < 2"
        lines += [f"if {absent}, b = 2; end", "c = 1; w = 2; lambda = 3; lambda_ = 4;"]
        lines += ["v = [1 2]; k = 2;", f"{self.name()} = {self.expression()};"]
        if self.is_dynamic:
            reaching = ["assignin('caller', 'w', a);", "c = evalin('caller', 'c');", "clear w"]
            lines.append(self.pick([*reaching, "G = G + 1;", "eval('c = 5;');"]))
        return "\n".join([*lines, f"r = calls + {self.expression(1)};"])


def quoted(code):
    return "'" + code.replace("'", "''") + "'"
