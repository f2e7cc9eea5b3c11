"""Statements that are only a call or a value: printing, files, seeds and errors."""

from collections.abc import Callable

from nntoolbox.matlab.emit.code import call, quoted
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, as_call, literal_words
from nntoolbox.matlab.values.names import to_attribute
from nntoolbox.porter.plain import calls, plots, texts, toolbox
from nntoolbox.porter.plain.expressions import Expressions
from nntoolbox.porter.plain.terms import SEQUENCES, Refused, Term, as_matlab
from nntoolbox.porter.plain.tracing import is_graphics

Command = Callable[[Expressions, list[Node]], list[str]]

# These concern MATLAB's desktop or its workspace, and no result depends on them.
_DROPPED = """clc clear clearvars home format more echo beep web pack nntwarn nntraintool addpath
    waitbar commandwindow dbstop shg drawnow pause"""


def displayed(name: str, term: Term) -> str:
    """Write what MATLAB prints when a statement has no semicolon."""
    if term.type == "other":
        raise Refused("the display of this class of value")
    is_tall = term.ndim > 1 or term.type in ("network", "struct", "cell")
    label = [quoted(f"{name} =")] * bool(name)
    return call("print", *label, term.value, *['sep="\\n"'] * (is_tall and bool(name)))


def command(w: Expressions, statement: tree.Evaluate) -> list[str]:
    value = statement.value
    name, nodes = as_call(value) or ("", [])
    is_own = bool(name and w.program.function(name, value))
    if not is_own and name in _DROPPED.split():
        return []
    if not is_own and name in _COMMANDS:
        return _COMMANDS[name](w, nodes)
    if not is_own and is_graphics(name) and name != "postreg":
        return plots.command(w, name, nodes)
    seen = w.trace.seen[value]
    if not name or (statement.shown and seen.kind):
        label = value.id if isinstance(value, Name) and not name else ""
        return [displayed(label, w.term(value))] if statement.shown else []
    return [calls.outputs(w, value, []).code or ""]


def _disp(w: Expressions, nodes: list[Node]) -> list[str]:
    return [displayed("", w.term(nodes[0]))]


def _display(w: Expressions, nodes: list[Node]) -> list[str]:
    return [displayed(nodes[0].id if isinstance(nodes[0], Name) else "", w.term(nodes[0]))]


def _fprintf(w: Expressions, nodes: list[Node]) -> list[str]:
    terms = [w.term(x) for x in nodes]
    file = terms.pop(0) if terms[0].type != "text" else None
    text = texts.formatted(terms[0], terms[1:])
    if file and file.type == "file":
        return [call(f"{file.atom}.write", text.code)]
    if file and file.constant not in (1, 2):
        raise Refused("writing to this file")
    return [texts.printed(text, *["file=sys.stderr"] * bool(file and file.constant == 2))]


def _message(w: Expressions, nodes: list[Node]) -> str:
    terms = [w.term(x) for x in nodes]
    words = texts.words_of(terms[0]) or " "
    terms = terms[len(terms) > 1 and ":" in words and " " not in words :]  # an identifier
    return (texts.formatted(terms[0], terms[1:]) if terms[1:] else texts.concatenated(terms)).code


def _warning(w: Expressions, nodes: list[Node]) -> list[str]:
    if literal_words(nodes[:1]) in (["on"], ["off"]):
        return []
    return [call("warnings.warn", _message(w, nodes), "stacklevel=2")]


def _assert(w: Expressions, nodes: list[Node]) -> list[str]:
    return [
        f"assert {w.condition(nodes[0])}" + (f", {_message(w, nodes[1:])}" if nodes[1:] else "")
    ]


def _fclose(w: Expressions, nodes: list[Node]) -> list[str]:
    if (file := w.term(nodes[0])).type != "file":
        raise Refused("this form of fclose")
    return [f"{file.atom}.close()"]


def _tic(w: Expressions, nodes: list[Node]) -> list[str]:
    return [f"{w.fresh('started')} = perf_counter()"]


def _toc(w: Expressions, nodes: list[Node]) -> list[str]:
    started = w.term(nodes[0]).atom if nodes else w.fresh("started")
    return [f'print(f"Elapsed time is {{perf_counter() - {started}:.6f}} seconds.")']


def _seeding(name: str) -> Command:
    return lambda w, nodes: [toolbox.called(name, [w.term(x) for x in nodes], 0)]


def _delete(w: Expressions, nodes: list[Node]) -> list[str]:
    file = w.term(nodes[0])
    if file.type != "text" or len(nodes) > 1 or "*" in file.code:
        raise Refused("this form of delete")
    return [f"Path({file.code}).unlink(missing_ok=True)"]


def _mkdir(w: Expressions, nodes: list[Node]) -> list[str]:
    return [f"{call('Path', *(w.term(x).code for x in nodes))}.mkdir(parents=True, exist_ok=True)"]


def _load(w: Expressions, nodes: list[Node]) -> list[str]:
    """Take the variables that the script uses out of a file."""
    loaded = w.trace.loaded.get(w.statement)
    if not loaded:
        raise Refused("a line that never ran")
    file, is_text = w.term(nodes[0]), any(_is_text_file(x) for x in _texts(w, nodes[0]))
    variables = [w.program.named(w.scope, name) for name in loaded]
    used = [v for v in variables if v.reads or v.changes or "save" in w.program.called]
    source: str = call("load", file.code)
    lines = [f"{(kept := w.fresh('stored'))} = {source}"] if len(used) > 1 else []
    for variable in used:
        code = (
            source
            if is_text
            else f"{kept if len(used) > 1 else source}.{to_attribute(variable.name)}"
        )
        term = w.received(code, (w.statement, variable.name), loaded[variable.name])
        term = calls.loudly_flat(term)
        lines.append(f"{w.name(variable)} = {w.stored(term, variable, is_argument=True)}")
    return lines


def _texts(w: Expressions, node: Node) -> set[str]:
    return {node.value} if isinstance(node, tree.Text) else w.trace.seen[node].texts


def _is_text_file(name: str) -> bool:
    return "." in name.rpartition("/")[2] and not name.lower().endswith(".mat")


def _save(w: Expressions, nodes: list[Node]) -> list[str]:
    words = literal_words(nodes[1:])
    if not nodes or words is None or "-struct" in words or any("*" in word for word in words):
        raise Refused("this form of save")
    flags, names = ([x for x in words if x.startswith("-") == is_flag] for is_flag in (True, False))
    known = {v.name: v for v in w.visible() if v.type not in ("graphic", "file", "function")}
    if not known.keys() >= set(names):
        raise Refused("saving this class of value")
    pairs = []
    for name in names or known:
        term = w.variable(known[name])
        if term.type in (*SEQUENCES, "struct"):
            w.learn("containers go to MATLAB")
        code = toolbox.argument("save", term) if term.type == "list" else as_matlab(term).value
        pairs.append(f"{name}={code}" if to_attribute(name) == name else f'**{{"{name}": {code}}}')
    return [call("save", w.term(nodes[0]).code, *map(quoted, flags), *pairs)]


def _csvwrite(w: Expressions, nodes: list[Node]) -> list[str]:
    file, data, *others = [w.term(x) for x in nodes]
    if others:
        raise Refused("this form of csvwrite")
    table = data.listed if data.is_column or data.ndim == 2 else f"[{data.listed}]"
    return [call("np.savetxt", file.code, table, 'fmt="%.5g"', 'delimiter=","')]


_COMMANDS: dict[str, Command] = {
    "load": _load,
    "disp": _disp,
    "fprintf": _fprintf,
    "save": _save,
    "tic": _tic,
    "toc": _toc,
    **{name: _seeding(name) for name in ("rng", "rand", "randn")},
    "warning": _warning,
    "error": lambda w, nodes: [f"raise ValueError({_message(w, nodes)})"],
    "display": _display,
    "assert": _assert,
    "fclose": _fclose,
    "csvwrite": _csvwrite,
    "dlmwrite": _csvwrite,
    "mkdir": _mkdir,
    "delete": _delete,
}
