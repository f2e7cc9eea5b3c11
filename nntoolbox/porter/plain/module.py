"""A whole program as one Python module: its header, imports, functions and script."""

import ast
import itertools
from typing import NamedTuple

from nntoolbox.matlab.emit.code import Page, docstring, quoted
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.sources import help_comments
from nntoolbox.matlab.syntax.tree import Statement
from nntoolbox.plots.canvas import chinese_fonts
from nntoolbox.porter.plain import calls
from nntoolbox.porter.plain.context import Decisions, copied
from nntoolbox.porter.plain.expressions import Expressions
from nntoolbox.porter.plain.helpers import IMPORTS, LOCAL_FUNCTIONS
from nntoolbox.porter.plain.program import Program, Unportable, Variable, source_name
from nntoolbox.porter.plain.statements import Statements
from nntoolbox.porter.plain.terms import NUMERIC
from nntoolbox.porter.plain.tidying import wrapped_text
from nntoolbox.porter.plain.toolbox import EXPORTED
from nntoolbox.porter.scopes import Scope

_MOST_ATTEMPTS = 40
_ANNOTATIONS = {
    "bool": "bool", "int": "int", "number": "float", "float": "float", "text": "str",
    "list": "list", "structs": "list", "cell": "Cell", "struct": "Struct", "network": "Network",
    "function": "Callable",
}  # fmt: skip
_USUAL_FONTS = ("SimHei", "PingFang SC")  # with Chinese, on Windows and on macOS


class Draft(NamedTuple):
    """Python source without its docstring, and what became of each statement."""

    text: str
    owners: list[Statement | None]  # of each line
    written: set[Statement]
    kept: dict[Statement, str]
    probed: list[Statement]
    partial: set[str]  # variables that have their full size before MATLAB's do


def drafted(program: Program, decisions: Decisions, release: str | None) -> Draft:
    """Write a program again and again, until no variable needs a wider form."""
    program.reset()
    w = Expressions(program, decisions)
    for _ in range(_MOST_ATTEMPTS):
        w.has_changed, w.guarded, w.lists = False, set(), {}
        decisions.sites.clear()
        writer = Statements(w, Page())
        for function, scope in program.scopes.items():
            _function(writer, function, scope)
        functions, writer.page = writer.page, Page()
        _script(writer)
        if not w.has_changed:
            return _assembled(writer, functions, release)
    raise Unportable("the forms of its variables do not settle")


def _annotation(variable: Variable) -> str:
    is_array = variable.type in NUMERIC and variable.ndim
    name = "np.ndarray" if is_array else _ANNOTATIONS.get(variable.type, "Any")
    return name + " | None" * (variable.is_optional and name != "Any")


def _required_count(program: Program, function: tree.Function) -> int:
    """Count the parameters that every call gives, and that no test of ``nargin`` asks about."""
    counts = [len(function.parameters)]
    for node in program.order:
        name, arguments = tree.as_call(node) or ("", [])
        is_call = not isinstance(program.parent.get(node), tree.FunctionRef) and (
            getattr(program.parent.get(node), "base", None) is not node
        )
        if name and is_call and program.function(name, node) is function:
            counts.append(len(arguments))
    for node in tree.walk(*function.body):
        match node:
            case tree.Binary(_, tree.Name("nargin"), tree.Number(text)):
                counts.append(max(int(float(text)) - 1, 0))
    return min(counts)


def _header(w: Expressions, function: tree.Function, scope: Scope) -> str:
    mentioned, parameters = tree.mentioned_names(scope.body), []
    required = _required_count(w.program, function)
    for k, variable in enumerate(calls.parameters_of(w, function)):
        name = f"_{k}" if variable.name == "~" else w.name(variable)
        annotation = _annotation(variable)
        if variable.name == "varargin":
            parameters.append("*varargin: Any")
        elif k >= required:
            parameters.append(f"{name}: {annotation.removesuffix(' | None')} | None = None")
        else:
            parameters.append(f"{name}: {annotation}")
    parameters += ["nargout: int = 1"] * ("nargout" in mentioned)
    results = [*map(_annotation, calls.results_of(w, function))]
    gives = f"tuple[{', '.join(results)}]" if len(results) > 1 else (results or ["None"])[0]
    return f"def {w.program.function_name(function)}({', '.join(parameters)}) -> {gives}:"


def _function(writer: Statements, function: tree.Function, scope: Scope) -> None:
    w, page = writer.w, writer.page
    w.scope, w.guarded = scope, set()
    page.add("", function.place)
    header, comments = page.lines[-1], help_comments(scope.body)
    source = w.program.source_of[function]
    above = help_comments(source.statements) if source.main is function else []
    gives = f"Return {' and '.join(function.outputs)}. " if function.outputs else ""
    usual = f"{gives}Ported from {source_name(source)}."
    with page.indented():
        page.add(
            docstring([x.text for x in comments or above] or [usual]),
            comments[-1].place if comments else function.place,
        )
        shared = [w.program.named(scope, name) for name in scope.shared]
        if changed := [
            w.name(v)
            for v in shared
            if v.name
            in tree.assigned_names([s for s in scope.body if not isinstance(s, tree.Declare)])
        ]:
            page.add(f"global {', '.join(changed)}")
        for variable in calls.parameters_of(w, function):
            if variable.changes and not any(
                w.program.order[x] < w.program.order[variable.changes[0]] for x in variable.sets
            ):
                page.add(f"{w.name(variable)} = {copied(w.variable(variable)).code}")
        if "nargout" in tree.mentioned_names(scope.body):
            for name in set(function.outputs[1:]) - set(function.parameters):
                page.add(f"{w.program.spelt(name)} = None")
        writer.block(scope.body[len(comments) :])
    header.text = _header(w, function, scope)
    page.space(2)


def _script(writer: Statements) -> None:
    w, page, program = writer.w, writer.page, writer.program
    w.scope, w.guarded = program.script, set()
    for variable in program.variables.values():
        word = variable.scope.shared.get(variable.name)
        if word == "persistent" and variable.name in program.script.variables:
            raise Unportable(f"{variable.name} is both persistent and a variable of the script")
        if word and variable.seen.was_empty:
            empty = "np.array([])" if variable.ndim else "None" if variable.is_optional else "[]"
            page.add(f"{w.name(variable)} = {empty}")
    body = program.script.body
    writer.block(body[len(help_comments(body)) :])
    if main := program.main.main:
        page.add(f"{program.function_name(main)}()")


def _free_names(text: str) -> set[str]:
    """Return the names that source reads and never sets."""
    nodes = list(ast.walk(ast.parse(text)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {getattr(node, "arg", None) for node in nodes if isinstance(node, ast.arg)}
    bound |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    bound |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return {name.id for name in names} - bound


def _assembled(writer: Statements, functions: Page, release: str | None) -> Draft:
    script, page = writer.page, Page()
    try:
        text = functions.rendered()[0] + script.rendered()[0]
        names = _free_names(text)
    except SyntaxError as error:
        raise Unportable(f"Python does not accept the line {(error.text or '').strip()}") from None
    draws = any(writer.w.trace.drawing.get(s) for s in writer.written if s not in writer.kept)
    endings = ["plt.show()"] * draws + ["show_figures()"] * ("figures stay" in writer.w.facts)
    settings = [f"release({quoted(release)})"] if release else []
    if "plt.subplot(" in text:
        settings.append('plt.rcParams["figure.constrained_layout.use"] = True')
    if any(
        max(line.partition("  #")[0]) >= "\u2e80" for line in text.split("\n") if "plt." in line
    ):
        fonts = dict.fromkeys([*chinese_fonts()[:1], *_USUAL_FONTS, "DejaVu Sans"])
        settings.append(f'plt.rcParams["font.sans-serif"] = [{", ".join(map(quoted, fonts))}]')
    helpers = [source for name, source in LOCAL_FUNCTIONS.items() if name in names]
    names |= _free_names("\n".join([*helpers, *settings, *endings]))
    for line in (line for name, line in IMPORTS.items() if name in names):
        page.add(line)
    if exported := sorted(names & EXPORTED):
        page.add(f"from nntoolbox import {', '.join(exported)}")
    page.space(1)
    for line in settings:
        page.add(line)
    for helper in helpers:
        page.space(2)
        page.add(helper)
    page.space(2)
    page.lines += functions.lines + script.lines
    for line in endings:
        page.space(1)
        page.add(line)
    page.space(0)
    each = (itertools.repeat(writer.owners.get(id(x)), x.text.count("\n") + 1) for x in page.lines)
    partial = {plan.variable.name for plan in writer.plans}
    owners = [*itertools.chain.from_iterable(each)]
    return Draft(page.rendered()[0], owners, writer.written, writer.kept, writer.probed, partial)


def heading(program: Program, notes: list[str]) -> str:
    """Return the module's docstring: the script's opening comment, and then the notes."""
    comments = [comment.text for comment in help_comments(program.main.statements)]
    origin = f"Ported from {source_name(program.main)}."
    lines = wrapped_text(" ".join([origin] * bool(comments) + notes), 96)
    wrapped = [f"% {part}" for text in comments for part in wrapped_text(text.strip()[1:], 94)]
    if not comments:
        wrapped = [origin]
    return docstring([*wrapped, "%", *(f"% {line}" for line in lines)])
