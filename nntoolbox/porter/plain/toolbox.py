"""Calls of what `nntoolbox` itself exports, which keeps MATLAB's names and arguments."""

import inspect

from nntoolbox import exports
from nntoolbox.matlab.emit.code import Code, call
from nntoolbox.porter.plain.terms import Refused, Term, as_index, with_ndim
from nntoolbox.porter.plain.texts import words_of

EXPORTED = frozenset(vars(exports)["__all__"])
# These read a 1-D array as one sample or as a list, so a row must be 2-D for them.
_NEED_ROWS = """vec2ind softmax compet radbasn dist negdist mandist boxdist linkdist dotprod
    normprod normr normc plotvec hintonw tonndata learnp learnwh"""
# These take a 1-D array for a column too.
_TAKE_COLUMNS = """setwb setx separatewb tansig logsig purelin poslin satlin satlins
    hardlim hardlims tribas radbas elliotsig dtansig dlogsig softmax compet vec2ind
    sumsqr sumabs meansqr"""
ELEMENTWISE = {"tansig", "logsig", "purelin", "poslin", "satlin", "satlins", "hardlim", "hardlims"}
ELEMENTWISE |= {"tribas", "radbas", "elliotsig"}
# How many outputs Python gets if it does not ask, where the signature does not say.
_USUAL_COUNTS = dict.fromkeys(["mapminmax", "mapstd", "removeconstantrows", "processpca"], 2)
_USUAL_COUNTS |= {"fixunknowns": 2, "removerows": 2}


def is_toolbox(name: str) -> bool:
    return name in EXPORTED and name[0].islower() and name != "release"


def argument(name: str, term: Term) -> str:
    """Write an argument as the toolbox takes it."""
    if term.type == "list" and not (term.seen.holds_text or _holds_text(term)):
        if term.items is None:
            return call("Cell", term.code)
        items = [with_ndim(x, 2).value if x.ndim else x.value for x in term.items]
        rows = [f"[{item}]" for item in items] if term.shape[1] == 1 else items
        return call("Cell", *[f"[{', '.join(rows)}]"] * bool(items))
    if term.type in ("function", "other"):
        if words_of(term) is None:
            raise Refused(f"this class of value for {name}")
        return repr(words_of(term))
    needs = name not in _TAKE_COLUMNS.split() if term.is_column else name in _NEED_ROWS.split()
    if term.ndim == 1 and needs and term.items != ():
        term = with_ndim(term, 2)
    return term.value if term.span else term.listed


def _holds_text(term: Term) -> bool:
    return bool(term.items) and all(item.type == "text" for item in term.items or ())


def _usual_count(name: str, arguments: list[Term]) -> int | None:
    """Return how many outputs a call gives by itself, or None if it cannot be asked for others."""
    parameter = inspect.signature(getattr(exports, name)).parameters.get("nargout")
    if parameter is None or parameter.default:
        return parameter and parameter.default  # type: ignore[return-value]
    if arguments and arguments[0].type == "text":
        return 1
    if name.startswith("divide"):
        return 3 if arguments[0].is_one else 0
    usual = {"premnmx": 3 * len(arguments), "prestd": 3 * len(arguments)}
    usual |= dict.fromkeys(["postmnmx", "poststd"], len(arguments) // 3)
    return (usual | _USUAL_COUNTS).get(name, 0)


def called(name: str, arguments: list[Term], count: int) -> Code:
    """Write a call that gives `count` outputs: one by itself, and more as a tuple."""
    if name in ("divideind", "removerows"):
        arguments = [arguments[0], *(as_index(x) if x.is_numeric else x for x in arguments[1:])]
    codes = [argument(name, term) for term in arguments]
    usual = _usual_count(name, arguments)
    unpacks = name in ("train", "newrb") and count == 2
    if count and usual is not None and usual != count and not unpacks:
        codes.append(f"nargout={count}")
    return call(name, *codes)


def gives_positions(name: str, arguments: list[Term], output: int) -> bool:
    return name.startswith("divide") and name != "dividevec" and (arguments[0].is_one or output > 2)
