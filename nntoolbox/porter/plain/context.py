"""What the writers of a plain port share: the program, the decisions so far, and conversions."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from nntoolbox.matlab.emit.code import Code, call
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Node, Statement
from nntoolbox.porter.plain.program import Program, Variable
from nntoolbox.porter.plain.seen import Seen
from nntoolbox.porter.plain.terms import (
    NUMERIC,
    SEQUENCES,
    Refused,
    Term,
    as_code,
    as_matlab,
    as_type,
    layout_of,
    moved,
    settled,
    with_ndim,
)
from nntoolbox.porter.scopes import Scope

BORROWED = "borrowed"  # among a term's shares: memory that is no variable's, and not its own
_SHORT = r"[\w.]+(\[[\w:, -]*])?(\.T)?|[\w.]+\([\w, +-]*\)"  # code that may be written twice
_RANDOM = re.compile(r"\brand\w*\(")
_RESOURCES = ("graphic", "file")  # numbers in MATLAB, and objects in Python

Site = tuple[Node, Any]


@dataclass
class Decisions:
    """What trials of the port have shown."""

    kept: dict[Statement, str] = field(default_factory=dict)  # on MATLAB's terms, and why
    # What Python really had where the tracing cannot tell: types, with counts of dimensions.
    observed: dict[Site, set[tuple[str, int]]] = field(default_factory=lambda: defaultdict(set))
    sites: list[Site] = field(default_factory=list)
    is_observing: bool = False
    is_probing: bool = False


class Context:
    """The state of one attempt at writing a program. A subclass gives `term`."""

    def __init__(self, program: Program, decisions: Decisions) -> None:
        self.program, self.trace, self.decisions = program, program.trace, decisions
        self.scope: Scope = program.script
        self.statement: Statement
        self.before: list[str] | None = []  # lines to go above the statement, if any can
        self.ends: list[Any] = []  # for each subscript being written, what gives its `end`
        self.lists: dict[Variable, Any] = {}  # the plans of variables that are lists just here
        self.facts: set[Any] = set()  # found while writing; a new one calls for writing again
        self.has_changed = False
        self.guarded: set[str] = set()

    def term(self, node: Node) -> Term:
        raise NotImplementedError

    def condition(self, node: Node) -> Code:
        raise NotImplementedError

    def learn(self, fact: Any) -> None:
        self.has_changed |= fact not in self.facts
        self.facts.add(fact)

    def name(self, variable: Variable) -> Code:
        return Code(self.program.spelt(variable.name))

    def visible(self) -> list[Variable]:
        """Return the variables that have been set before this statement, each in its last use."""
        order, here = self.program.order, self.program.order[self.statement]
        last: dict[Variable, int] = {}
        for variable in (v for v in [*self.program.variables.values()] if v.scope is self.scope):
            loads = [s for s, names in self.scope.loads.items() if variable.name in names]
            is_first = variable is self.program.named(self.scope, variable.name)
            writes = [*variable.sets, *variable.changes, *(loads if is_first else ())]
            given = [0] * (
                is_first and variable.name in getattr(self.scope.function, "parameters", ())
            )
            if places := [order[x] for x in writes if order[x] < here] + given:
                last[variable] = max(places)
        return [*{v.name: v for v in sorted(last, key=last.__getitem__)}.values()]

    def fresh(self, name: str) -> str:
        """Return a name that the scope does not use."""
        names = {*self.scope.variables, *self.program.script.variables, *self.program.called}
        return next(x for k in range(1, 99) if (x := name + str(k) * (k > 1)) not in names)

    def above(self, line: str) -> None:
        if self.before is None:
            raise Refused("this expression in this place")
        self.before.append(line)

    def is_pure(self, code: str) -> bool:
        own = {self.program.function_name(function) for function in self.program.scopes}
        return not (_RANDOM.search(code) or own.intersection(re.findall(r"(\w+)\(", code)))

    def reusable(self, term: Term, name: str = "values") -> Term:
        """Return a term that may be written twice, if need be by giving it a name first."""
        is_short = re.fullmatch(_SHORT, term.code) or "__watcher__" in term.code
        if self.is_pure(term.code) and (is_short or self.before is None):
            return term
        name = self.fresh(name + "_" * sum(x.startswith(name) for x in self.before or ()))
        self.above(f"{name} = {term.code}")
        return term.but(name)

    def guard(self, test: str, what: str) -> None:
        """Make the port fail, and not go wrong, if something that it relies on changes."""
        if test not in self.guarded and self.is_pure(test):
            self.above(f'assert {test}, "ported for {what}"')
            self.guarded.add(test)

    # Values that come from the toolbox, from files, or out of structs and cells

    def received(self, code: str, site: Site, seen: Seen, shift: int = 0) -> Term:
        """Return the term for a value whose form in Python only a trial can show."""
        kind, ndim = layout_of(seen)
        if seen.kind is None:
            raise Refused("a line that never ran")
        observed = set() if self.decisions.is_observing else self.decisions.observed[site]
        if self.decisions.is_observing:
            self.decisions.sites.append(site)
            code = call("__watcher__.observe", str(len(self.decisions.sites) - 1), code)
        types, ndims = {name for name, _ in observed}, {n for _, n in observed}
        term = Term(as_code(code), kind, ndim, seen.kind.shape, shift, seen, frozenset({BORROWED}))
        if kind in SEQUENCES and types != {"list"}:
            return term.but(code, type="structs" if kind == "structs" else "cell")
        if kind not in NUMERIC:
            return term
        if len(types) == 1 and types <= set(NUMERIC):
            term = replace(term, type=types.pop())
        elif kind != "bool":
            term = replace(term, type="number")
        if seen.kind.or_empty and not ndim:
            term = replace(term, ndim=(ndim := 1), shape=(1, None))
        if len(ndims) == 1 and (ndims != {1} or ndim < 2) and "list" not in types:
            return with_ndim(replace(term, ndim=ndims.pop()), ndim, term.shape)
        return term.but(_with_any_ndim(term))

    def element(self, term: Term) -> Code:
        """Write a value on its way into a struct or a cell."""
        term = (
            as_matlab(term) if "containers go to MATLAB" in self.facts or term.items == () else term
        )
        owners = map(self.program.variable.get, getattr(self.statement, "targets", ()))
        if term.type == "int" and term.items and term.ndim and any(v and v.changes for v in owners):
            term = as_type(term, "float")  # a fraction may be put in it later
        changed = (v for v in term.shares if v != BORROWED and self._changes_later(v))
        return copied(term).value if any(changed) else term.value

    # Values on their way into variables

    def stored(self, term: Term, variable: Variable, is_argument: bool = False) -> Code:
        """Write a value in the form of a variable, which is first widened if it must be."""
        if variable.seen.kind is None and variable.type == "other" != term.type:
            variable.type, variable.ndim, variable.shape = term.type, term.ndim, term.shape
            self.has_changed = True
        if term.items == () and (variable.is_optional or variable.type not in NUMERIC):
            empty = {"cell": "Cell()", "other": "[]", "struct": "Struct()", "text": '""'}
            is_none = variable.is_optional and not variable.changes
            return Code("None" if is_none else empty.get(variable.type, "[]"))
        if term.type in _RESOURCES or (variable.type, term.type) == ("list", "cell"):
            self._widen(variable, term.type)
            variable.ndim = 0
        elif variable.type == "other":
            term = as_matlab(term)
        elif (variable.type, term.type) == ("cell", "list"):
            term = term.but(call("Cell", term.code), type="cell")
        elif (variable.type, term.type) == ("structs", "struct"):
            term = term.but(f"[{term.code}]", type="structs")
        elif variable.type in NUMERIC:
            term = self._as_numbers_of(term, variable)
        elif variable.type != term.type:
            raise Refused("a variable whose class changes")
        is_shared = not is_argument and self._must_be_apart(term, variable)
        return copied(term).value if is_shared else term.value

    def holds(self, variable: Variable, term: Term) -> None:
        """Widen a variable's type so that it can hold these numbers."""
        if variable.is_position or term.type in (variable.type, "bool"):
            return
        if variable.type == "bool" or (variable.type, term.type) == ("int", "float"):
            self._widen(variable, term.type)
        else:  # an array of ints would cut the fractions off what is put in it
            self._widen(variable, "float" if variable.ndim and variable.changes else "number")

    def _widen(self, variable: Variable, name: str) -> None:
        self.has_changed |= variable.type != name
        variable.type = name

    def _as_numbers_of(self, term: Term, variable: Variable) -> Term:
        if term.items == () and variable.ndim > 1:
            lengths = [n or 0 for n in variable.shape]
            term = term.but(f"np.empty({tuple(lengths if 0 in lengths else [0, 0])})", ndim=2)
        term = with_ndim(term, variable.ndim, variable.shape)
        if variable.is_position or variable.is_count:
            return settled(moved(as_type(term, "int"), -variable.shift))
        self.holds(variable, term)
        is_changed = variable.ndim and variable.changes
        if "bool" in (term.type, variable.type) or (is_changed and variable.type == "float"):
            return as_type(term, "float" if variable.type == "number" else variable.type)
        return settled(term)

    def _changes_later(self, variable: Variable) -> bool:
        changes = [*variable.changes, *(variable.sets if variable in self.lists else ())]
        is_shared = variable.name in variable.scope.shared
        return any(is_shared or self.program.may_follow(x, self.statement) for x in changes)

    def _must_be_apart(self, term: Term, variable: Variable) -> bool:
        others = [v for v in term.shares if v is not variable]
        if not others or (term.is_numeric and not term.ndim):
            return False
        return bool(variable.changes) or any(
            v != BORROWED and self._changes_later(v) for v in others
        )


def copied(term: Term) -> Term:
    if term.ndim or term.type == "network" or (term.type == "list" and term.seen.holds_text):
        return term.then(".copy()", shares=frozenset())
    is_container = term.type in (*SEQUENCES, "struct")
    return term.but(call("deepcopy", term.code), shares=frozenset()) if is_container else term


def _with_any_ndim(term: Term) -> str:
    if term.ndim < 2:
        return call("np.ravel", term.code) if term.ndim else f"np.asarray({term.code}).item()"
    if "column" not in term.seen.forms:
        return call("np.atleast_2d" if term.ndim == 2 else "np.atleast_3d", term.code)
    if "row" in term.seen.forms:
        return call("np.atleast_2d", term.code)
    return f"np.atleast_2d(np.transpose({term.code})).T"


def is_null(node: Node) -> bool:
    """Whether this is ``[]``."""
    return isinstance(node, tree.Brackets) and not node.rows and not node.braces
