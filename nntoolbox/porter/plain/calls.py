"""Calls: of the user's functions, of the toolbox, and of MATLAB's own."""

from dataclasses import replace
from typing import NamedTuple

from nntoolbox.matlab.emit.code import COMPARE, Code, call, quoted
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, as_call, literal_words
from nntoolbox.porter.plain import plots, toolbox
from nntoolbox.porter.plain.brackets import blocks_joined
from nntoolbox.porter.plain.context import Context
from nntoolbox.porter.plain.operators import aligned
from nntoolbox.porter.plain.patterns import forms, from_table
from nntoolbox.porter.plain.program import READERS, Return, Variable
from nntoolbox.porter.plain.seen import Seen
from nntoolbox.porter.plain.special import SPECIAL, sizes_of
from nntoolbox.porter.plain.terms import Refused, Term, joined_type, with_ndim
from nntoolbox.porter.plain.tracing import is_graphics

Callee = tree.Function | tree.Lambda


class Outputs(NamedTuple):
    """A call's outputs. If there is `code`, it is first unpacked into the names that they read."""

    terms: list[Term]
    code: Code | None = None


def outputs(w: Context, node: Node, names: list[str]) -> Outputs:
    """Write a call with one output for each of `names`, or with none."""
    count = len(names)
    seen = [w.trace.output(node, k) for k in range(count)]
    base, nodes = (node.base, node.arguments) if isinstance(node, tree.Index) else (node, [])
    name = base.id if isinstance(base, Name) and base.role == "function" else ""
    if name == "feval" and nodes:
        base, nodes = _as_callee(nodes[0]), nodes[1:]
        name = base.id if isinstance(base, Name) and base.role == "function" else ""
    if function := w.program.function(name, node) if name else _lambda_of(w, base):
        code = w.program.function_name(function) if isinstance(function, tree.Function) else None
        return _of_user(w, node, function, code or w.term(base).code, nodes, names)
    if name in _ON_NODES and count == 1 and (term := _ON_NODES[name](w, node, nodes, seen[0])):
        return Outputs([term])
    if name and is_graphics(name) and not (name == "postreg" or (name == "hist" and count)):
        return Outputs([plots.handle_of(w, name, nodes)][:count], None)
    arguments = [w.term(x) for x in nodes]
    if not name:
        callee = w.term(base)
        if callee.type == "network":
            code = toolbox.called("sim", [callee, *arguments], count)
            code = Code(f"{callee.atom}({code[len(callee.code) + 6 :]}")
        elif callee.type == "function":
            code = call(callee.atom, *(x.value for x in arguments))
        else:
            raise Refused("this call")
        return _received(w, node, code, names, [0] * count)
    if count and (terms := _of_matlab(w, name, arguments, seen)):
        return Outputs(terms)
    if not toolbox.is_toolbox(name):
        raise Refused(f"this form of {name}" if name in forms() or name in SPECIAL else name)
    if name in toolbox.ELEMENTWISE and len(arguments) == count == 1 and arguments[0].is_numeric:
        x = arguments[0]
        return Outputs([Term(call(name, x.value), "float", x.ndim, x.shape)])
    shifts = [int(toolbox.gives_positions(name, arguments, k)) for k in range(count)]
    found = _received(w, node, toolbox.called(name, arguments, count), names, shifts)
    fresh = [replace(term, shares=frozenset()) for term in found.terms]
    return Outputs([*map(loudly_flat, fresh)] if name in READERS else fresh, found.code)


def loudly_flat(term: Term) -> Term:
    """Make a file's one row or column 1-D in a way that fails if another file has more."""
    if not (term.wide and term.code.endswith(".ravel()")):
        return term
    return replace(term, code=Code(f"{term.wide}.squeeze(axis={int(term.is_column)})"))


def _received(w: Context, node: Node, code: Code, names: list[str], shifts: list[int]) -> Outputs:
    codes = [code] if len(names) == 1 else names
    terms = [
        Term(Code("_")) if text == "_" else w.received(text, (node, k), w.trace.output(node, k), by)
        for k, (text, by) in enumerate(zip(codes, shifts))
    ]
    return Outputs(terms, None if len(names) == 1 else code)


def _of_matlab(w: Context, name: str, arguments: list[Term], seen: list[Seen]) -> list[Term] | None:
    if name == "size" and len(seen) > 1 and len(arguments) == 1:
        return sizes_of(w.reusable(arguments[0]), len(seen))
    if name == "deal":
        return arguments if len(arguments) > 1 else [w.reusable(arguments[0])] * len(seen)
    if terms := from_table(w, name, arguments, seen):
        return terms
    is_special = name in SPECIAL and len(seen) == 1
    return [SPECIAL[name](w, name, arguments, seen[0])] if is_special else None


# The user's functions


def _as_callee(node: Node) -> Node:
    if isinstance(node, tree.FunctionRef):
        return node.name
    return Name(node.value) if isinstance(node, tree.Text) else node


def _lambda_of(w: Context, node: Node) -> tree.Lambda | None:
    """Return the anonymous function that a variable is, if it is never another."""
    variable = w.program.variable.get(node)
    values = [w.program.value_set(name)[0] for name in variable.sets] if variable else [node]
    is_parameter = variable and variable.scope.function and not variable.sets
    is_one = len(values) == 1 and isinstance(values[0], tree.Lambda) and not is_parameter
    return values[0] if is_one else None  # type: ignore[return-value]


def parameters_of(w: Context, function: Callee) -> list[Variable]:
    if isinstance(function, tree.Function):
        return [w.program.named(w.program.scopes[function], x) for x in function.parameters]
    known = w.program.variables
    return [known.setdefault((function, x), Variable(x, w.scope)) for x in function.parameters]


def results_of(w: Context, function: tree.Function) -> list[Variable]:
    """Return the variables in whose forms a function gives its outputs."""
    exits = [n for n in tree.walk(*w.program.scopes[function].body) if isinstance(n, Return)]
    each = zip(*([w.program.variable[name] for name in way.outputs] for way in exits))
    return [max(variables, key=lambda v: (v.seen.kind is not None, v.ndim)) for variables in each]


def _is_elementwise(w: Context, function: Callee) -> bool:
    """Whether a function's Python is the same for a number, a vector and a matrix."""
    body = [function.body] if isinstance(function, tree.Lambda) else function.body
    for node in tree.walk(*body):
        name = (as_call(node) or [""])[0]
        sides = [w.trace.seen[x] for x in tree.children(node) if not isinstance(x, tree.Number)]
        match node:
            case tree.Binary("*"):
                is_fine = sum(not side.is_scalar and side.kind is not None for side in sides) < 2
            case tree.Binary("/", _, right):
                is_fine = isinstance(right, tree.Number) or w.trace.seen[right].is_scalar
            case tree.Index() | Name() if name:
                patterns = [form.pattern for form in forms().get(name, ())]
                is_fine = name in toolbox.ELEMENTWISE or name in ("double", "pi")
                is_fine |= ["e"] * len(getattr(node, "arguments", "e")) in patterns
                is_fine |= isinstance(node, Name) and isinstance(w.program.parent[node], tree.Index)
            case Name(role="variable") if isinstance(function, tree.Lambda):
                is_fine = not w.program.variable[node].ndim
            case tree.Binary(operator) | tree.Unary(operator):
                is_fine = operator not in ("'", ".'", "^", "\\", "&&", "||")
            case _:
                is_fine = isinstance(node, Name | tree.Number | tree.Assign | tree.Comment | Return)
        if not is_fine:
            return False
    ndims = {
        (v.ndim, v.ndim == 1 and v.shape[1] == 1) for v in parameters_of(w, function) if v.ndim
    }
    return len(ndims) == 1


def _of_user(
    w: Context, node: Node, function: Callee, name: str, nodes: list[Node], names: list[str]
) -> Outputs:
    arguments, parameters = [w.term(x) for x in nodes], parameters_of(w, function)
    if len(names) == 1 and all(x.is_numeric for x in arguments) and _is_elementwise(w, function):
        lifted, ndim, shape = aligned(*arguments)
        for term, parameter in zip(lifted, parameters):
            w.holds(parameter, term)
        is_bool = getattr(w.trace.seen[node].kind, "class_name", "") == "logical"
        kind = "bool" if is_bool else "number"
        code = call(name, *(x.value for x in lifted))
        if len(getattr(function, "outputs", "1")) == 1:
            return Outputs([Term(code, kind, ndim, shape)])
    named = parameters[:-1] if "varargin" in function.parameters else parameters
    codes = [w.stored(term, v, is_argument=True) for term, v in zip(arguments, named)]
    codes += map(w.element, arguments[len(named) :])
    if isinstance(function, tree.Lambda):
        return _received(w, node, call(name, *codes), names, [0] * len(names))
    if "nargout" in tree.mentioned_names(function.body) and len(names) != 1:
        codes.append(Code(f"nargout={len(names)}"))
    code, results = call(name, *codes), results_of(w, function)
    given = [v for v, x in zip(named, arguments) if not v.changes]
    shares = frozenset().union(*(x.shares for v, x in zip(named, arguments) if v in given))
    shares = shares if ("returns its input", function) in w.facts else frozenset()
    if len(results) > max(len(names), 1):
        code = Code(f"{code}[{0 if len(names) == 1 else f':{len(names)}'}]") if names else code
    terms = [
        Term(Code(text), v.type, v.ndim, v.shape, v.shift, v.seen, shares)
        for text, v in zip([code] if len(names) == 1 else names, results)
    ]
    return Outputs(terms, None if len(names) == 1 else code)


def function_value(w: Context, node: tree.FunctionRef) -> Term:
    """Return ``@name``."""
    name = node.name.id
    if function := w.program.function(name, node):
        return Term(Code(w.program.function_name(function)), "function")
    templates = {form.outputs[0][0] for form in forms().get(name, ()) if form.pattern == ["e"]}
    if toolbox.is_toolbox(name) or templates == {"np.{name}({0})"}:
        return Term(
            Code(name if toolbox.is_toolbox(name) else f"np.{name}"), "function", parts=(name,)
        )
    if name in SPECIAL and (as_call(w.program.parent[node]) or [""])[0] == "bsxfun":
        return Term(quoted(name), "function", parts=(name,))
    raise Refused(f"a handle to {name}")


# Calls that need their arguments as they are written


def _nargin(w: Context, node: Node, nodes: list[Node], seen: Seen) -> Term | None:
    if not (function := w.scope.function) or nodes:
        return None
    names = [w.program.spelt(x) for x in function.parameters if x != "varargin"]
    counts = [f"sum(x is not None for x in ({', '.join(names)},))"] * bool(names)
    counts += ["len(varargin)"] * ("varargin" in function.parameters)
    return Term(Code(f"({' + '.join(counts) or 0})"), "int")


def given_test(w: Context, node: Node) -> Term | None:
    """Write ``nargin < 2`` and the like as a test of one parameter for None."""
    match node:
        case tree.Binary(sign, Name("nargin", "function"), tree.Number(text)) if w.scope.function:
            names, k = w.scope.function.parameters, int(float(text))
            sign = {("==", 0): "<=", ("==", len(names)): ">=", ("==", len(names) - 1): "<="}.get(
                (sign, k), sign
            )
            position = k - (sign in ("<", ">="))
            if sign[0] in "<>" and 0 <= position < len(names) and "varargin" not in names:
                test = "is None" if sign[0] == "<" else "is not None"
                return Term(Code(f"{w.program.spelt(names[position])} {test}", COMPARE), "bool")
    return None


def _exist(w: Context, node: Node, nodes: list[Node], seen: Seen) -> Term | None:
    words, function = literal_words(nodes) or [""], w.scope.function
    if function and words[0] in function.parameters:
        return Term(Code(f"{w.program.spelt(words[0])} is not None", COMPARE), "bool")
    if literal_words(nodes[1:]) in (["file"], ["dir"]):
        exists = Code(f"Path({w.term(nodes[0]).code}).exists()")
        is_compared = isinstance(w.program.parent[node], tree.Binary)
        number = 2 if literal_words(nodes[1:]) == ["file"] else 7
        return Term(Code(f"({number} * {exists})"), "int") if is_compared else Term(exists, "bool")
    return None


def _nargout(w: Context, node: Node, nodes: list[Node], seen: Seen) -> Term | None:
    return Term(Code("nargout"), "int") if w.scope.function and not nodes else None


def _cell2mat(w: Context, node: Node, nodes: list[Node], seen: Seen) -> Term | None:
    is_cat = len(nodes) == 2 and getattr(nodes[0], "text", "") == "2"
    if is_cat and tree.is_comma_list(nodes[1]):
        nodes = [nodes[1].base]  # type: ignore[attr-defined]
    if len(nodes) != 1 or (cell := w.term(nodes[0])).type not in ("list", "cell"):
        return None
    if cell.type == "list" and cell.shape[1] == 1 != cell.shape[0]:
        return w.received(call("np.vstack", cell.code), (node, 0), seen)
    return blocks_joined(w, node, cell.code, cell.type == "cell", seen)


def _mapped(w: Context, node: Node, nodes: list[Node], seen: Seen) -> Term | None:
    """Write ``arrayfun`` and ``cellfun`` of one vector as a comprehension."""
    values = w.term(nodes[1]) if len(nodes) in (2, 4) else None
    if not values or values.ndim > 1 or not seen.kind:
        return None
    if isinstance(function := nodes[0], tree.Lambda) and len(function.parameters) == 1:
        [parameter] = parameters_of(w, function)
        if values.is_numeric:
            w.holds(parameter, values)
        each, name = w.term(function.body), w.name(parameter)
    elif getattr(_as_callee(function), "id", "") in ("length", "numel"):
        each, name = Term(Code("np.size(each)"), "int"), Code("each")
    else:
        return None
    item = w.element(each) if len(nodes) == 4 else with_ndim(each, 0).value
    code = Code(f"[{item} for {name} in {values.listed}]")
    if len(nodes) == 4:
        return Term(code, "list", shape=seen.kind.shape)
    return Term(call("np.array", code), joined_type(each), 1, seen.kind.shape, bare=code)


_ON_NODES = {"nargin": _nargin, "nargout": _nargout, "exist": _exist}
_ON_NODES |= {"cell2mat": _cell2mat, "cat": _cell2mat, "arrayfun": _mapped, "cellfun": _mapped}
