"""What has no plain form stays MATLAB, and exchanges its variables with the Python around it."""

import keyword

from nntoolbox.matlab.emit.code import Code, call, quoted
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node
from nntoolbox.porter.plain.calls import parameters_of, results_of
from nntoolbox.porter.plain.context import Context
from nntoolbox.porter.plain.expressions import Expressions
from nntoolbox.porter.plain.program import Unportable, Variable
from nntoolbox.porter.plain.seen import Seen
from nntoolbox.porter.plain.terms import NUMERIC, SEQUENCES, Term, as_matlab
from nntoolbox.porter.plain.unparsing import unparsed

_NEED_THE_SCOPE = {"nargin", "nargout", "exist", "narginchk", "mfilename", "clear", "clearvars"}
_LONGEST = 80


def exchanged(w: Expressions, function: str, node: Node) -> Code:
    """Write the call of `evaluate`, `execute` or `is_true` that runs some MATLAB."""
    given: dict[str, str] = {}
    wholes = [x for x in getattr(node, "targets", ()) if isinstance(x, Name)]
    for name in (n for n in tree.walk(node) if isinstance(n, Name) and n not in wholes):
        if name.role == "variable":
            given[name.id] = _outgoing(w, w.program.variable[name])
        elif name.role == "function" and (own := w.program.function(name.id, name)):
            given[name.id] = _wrapped(w, own, w.program.function_name(own))
        elif name.role == "function" and name.id in _NEED_THE_SCOPE:
            raise Unportable(f"it uses {name.id} in a way that has no plain form")
    words = getattr(getattr(node, "value", None), "arguments", [])
    if (tree.as_call(getattr(node, "value", node)) or [""])[0] == "save":
        names = {x.value for x in words[1:] if isinstance(x, tree.Text)}
        given |= {v.name: _outgoing(w, v) for v in w.visible() if v.name in names or not words[1:]}
    handles = [name for name in given if w.program.function(name, node)]
    source = unparsed(node, handles)
    pieces = [quoted(source[k : k + _LONGEST]) for k in range(0, len(source), _LONGEST)]
    pairs = (f'**{{"{k}": {x}}}' if keyword.iskeyword(k) else f"{k}={x}" for k, x in given.items())
    return call(function, " ".join(pieces), *pairs)


def _outgoing(w: Expressions, variable: Variable) -> str:
    term = w.variable(variable)
    if variable.type in ("graphic", "file"):
        w.learn("figures stay" if variable.type == "graphic" else "files stay")
    if variable.type in (*SEQUENCES, "struct") and not variable.seen.holds_text:
        w.learn("containers go to MATLAB")
    if variable.type == "list":
        rows = f"[[x] for x in {term.code}]" if variable.shape[1:] == (1,) else f"[{term.code}]"
        return term.code if variable.seen.holds_text and rows[1] != "[" else call("Cell", rows)
    values = [w.program.value_set(name)[0] for name in variable.sets]
    if len(values) == 1 and isinstance(values[0], tree.Lambda):
        return _wrapped(w, values[0], term.code)
    return as_matlab(term).value


def _wrapped(w: Context, function: tree.Function | tree.Lambda, name: str) -> str:
    """Write a function so that it takes and gives MATLAB's shapes."""
    parameters = parameters_of(w, function)
    names, arguments = [w.name(v) for v in parameters], []
    for parameter in parameters:
        code = w.name(parameter)
        if parameter.type in NUMERIC:
            w.holds(parameter, Term(code))
            code = Code(
                (code, f"np.ravel({code})", f"np.atleast_2d({code})")[min(parameter.ndim, 2)]
            )
        arguments.append(code)
    code = call(name, *arguments)
    if isinstance(function, tree.Lambda):
        seen: list[Seen] = [w.trace.seen[function.body]]
    else:
        seen = [result.seen for result in results_of(w, function)]
    if len(seen) == 1 and "column" in seen[0].forms and "matrix" not in seen[0].forms:
        code = Code(f"np.reshape({code}, (-1, 1))")
    return name if code == call(name, *names) else f"lambda {', '.join(names)}: {code}"
