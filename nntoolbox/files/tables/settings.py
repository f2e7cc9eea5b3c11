"""The options of the table readers and writers, declared once for Python and for scripts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Literal, Self

import numpy as np

from nntoolbox.errors import CallError
from nntoolbox.files.tables.grid import count
from nntoolbox.options import Declaration, Readers

FileKind = Literal["text", "delimitedtext", "spreadsheet"]


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise CallError(f"Expected text as the value of an option, but got {value!r:.40}.")
    return value


def _flag(value: Any) -> bool:
    if isinstance(value, str) or np.size(value) != 1 or np.ravel(value)[0] not in (0, 1):
        raise CallError(f"Expected true or false as an option's value, but got {value!r:.40}.")
    return bool(np.ravel(value)[0])


_READERS = Readers(
    lambda value: isinstance(value, str),
    {str: _text, bool: _flag, float: float, int: lambda value: count(value, "This option")},
)


@cache
def _declaration(function: str, settings: Any) -> Declaration:
    return Declaration(function, settings, settings.refused)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Options, as the fields of a class. `refused` are those of MATLAB that we lack."""

    refused: ClassVar[str] = ""

    Sheet: Any = None
    Range: Any = None
    Delimiter: Any = None
    Encoding: str | None = None
    FileType: FileKind | None = None
    UseExcel: bool = False  # it chooses the program that does the work, and not the result

    @classmethod
    def of(cls, function: str, pairs: Sequence[Any], keywords: Mapping[str, Any] = {}) -> Self:
        """Read the name-value pairs and the keywords of a call."""
        named = [x for pair in keywords.items() if pair[1] is not None for x in pair]
        declared = _declaration(function, cls)  # type: ignore[arg-type]
        return cls(**declared.read([*pairs, *named], {}, _READERS)[1])


@dataclass(frozen=True, kw_only=True)
class Reading(Settings):
    """Those of ``readmatrix`` and ``readcell``."""

    refused = (
        "ExpectedNumVariables Whitespace LineEnding DateLocale ThousandsSeparator "
        "TrimNonNumeric ConsecutiveDelimitersRule LeadingDelimitersRule TrailingDelimitersRule "
        "WebOptions DatetimeType DurationType Format MultipleDelimsAsOne EmptyValue "
        "VariableNamesLine VariableNamesRange HexType BinaryType ExponentCharacter Basic"
    )

    OutputType: Literal["double"] = "double"
    NumHeaderLines: int | None = None
    HeaderLines: int | None = None  # the older name
    DecimalSeparator: str | None = None
    TreatAsMissing: Any = None
    TreatAsEmpty: Any = None  # the older name
    CommentStyle: str | None = None
    FileEncoding: str | None = None  # the older name

    @property
    def header_lines(self) -> int | None:
        return self.HeaderLines if self.NumHeaderLines is None else self.NumHeaderLines

    @property
    def missing(self) -> list[Any]:
        """The words and numbers that stand for an unknown value."""
        given = self.TreatAsEmpty if self.TreatAsMissing is None else self.TreatAsMissing
        if isinstance(given, np.ndarray):
            return given.ravel().tolist()
        return [] if given is None else [given] if np.isscalar(given) else list(given)


@dataclass(frozen=True, kw_only=True)
class TableReading(Reading):
    """Those of ``readtable``."""

    ReadVariableNames: bool | None = None
    ReadRowNames: bool = False
    VariableNamingRule: Literal["modify", "preserve"] = "modify"
    PreserveVariableNames: bool = False
    DatetimeType: Literal["datetime", "text"] = "datetime"
    DurationType: Literal["duration", "text"] = "duration"
    TextType: Literal["char", "string"] = "char"


@dataclass(frozen=True, kw_only=True)
class Writing(Settings):
    """Those of ``writematrix`` and ``writecell``."""

    refused = "DateLocale AutoFitWidth PreserveFormat"

    WriteMode: Literal["overwrite", "append", "inplace", "overwritesheet", "replacefile"] | None = (
        None
    )
    QuoteStrings: Any = "minimal"


@dataclass(frozen=True, kw_only=True)
class TableWriting(Writing):
    """Those of ``writetable``."""

    WriteVariableNames: bool | None = None
    WriteRowNames: bool = False
