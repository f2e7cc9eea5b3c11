"""`Table`: its subscripts and its properties. Its functions are in `tables`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.errors import suggestion
from nntoolbox.matlab.library.coded_arrays import CodedArray
from nntoolbox.matlab.library.conversions import field_values
from nntoolbox.matlab.library.table_display import table_text
from nntoolbox.matlab.storable import storable
from nntoolbox.matlab.values import subscripts
from nntoolbox.matlab.values.array import (
    EMPTY,
    array,
    blank,
    cell_of,
    contents,
    held,
    struct_of,
    wrap,
)
from nntoolbox.matlab.values.bases import DELETE, MatlabError, Opaque, Step, Value
from nntoolbox.matlab.values.dtypes import (
    class_of,
    flat,
    is_text,
    kind_of,
    nd,
    shape_of,
    text,
    texts,
    whole,
)
from nntoolbox.matlab.values.joining import joined
from nntoolbox.matlab.values.nested_assignment import assign, receiver
from nntoolbox.matlab.values.subscripts import ALL

_OF_EACH_VARIABLE = ("VariableDescriptions", "VariableUnits")


@storable("table")
class Table(Opaque):
    """Named columns of equal height, whose rows may have names too."""

    _class = "table"
    _joins_cells = True

    def __init__(
        self, columns: Mapping[str, Any], rows: Sequence[str] = (), notes: Mapping[str, Any] = {}
    ) -> None:
        """`notes` are the other properties. Those of each variable are texts by its name."""
        self._columns = {name: array(column) for name, column in columns.items()}
        self._rows, self._notes = distinct(rows, "row"), notes
        heights = {shape_of(column)[0] for column in self._columns.values()}
        if len(heights) > 1:
            raise MatlabError("All the variables of a table must have the same number of rows.")
        if rows and heights - {len(rows)}:
            raise MatlabError(f"The table has {min(heights)} rows, but {len(rows)} row names.")

    def _with(self, columns: Mapping[str, Any]) -> "Table":
        return Table(columns, self._rows, self._notes)

    def _become(self, other: "Table") -> None:
        vars(self).update(vars(other))

    def _size(self) -> tuple[int, ...]:
        heights = (shape_of(column)[0] for column in self._columns.values())
        return next(heights, len(self._rows)), len(self._columns)

    def _copy(self) -> "Table":
        return self._with(self._columns)

    def _emptied(self) -> "Table":
        return self[EMPTY, :]

    def _grow(self, columns: Mapping[str, Any]) -> None:
        """Take these variables, padding the shorter ones as MATLAB does."""
        before = self._size()[0]
        height = max([before, *(shape_of(column)[0] for column in columns.values())])
        added = [f"Row{k + 1}" for k in range(before, height)] if self._rows else []
        padded = {name: _lengthened(column, height) for name, column in columns.items()}
        self._become(Table(padded, [*self._rows, *added], self._notes))

    def _names(self) -> list[str]:
        return list(self._columns)

    def _chosen(self, which: Any) -> list[str]:
        """Return the names of the variables that a subscript picks."""
        if _is_names(which):
            return texts(which)
        return texts(subscripts.read(nd(cell_of(self._names())), which))

    def _known(self, which: Any) -> list[str]:
        """As `_chosen`, where all must exist."""
        return [name for name in self._chosen(which) if self._column(name) is not None]

    def _column(self, name: str) -> Any:
        if name not in self._columns:
            raise MatlabError(
                f"The table has no variable {name!r}.{suggestion(name, self._columns)}"
            )
        return self._columns[name]

    def _places(self, rows: Any) -> Any:
        """Return a subscript of rows, with numbers for their names."""
        if not _is_names(rows):
            return rows
        if unknown := [name for name in texts(rows) if name not in self._rows]:
            hint = suggestion(unknown[0], self._rows)
            raise MatlabError(f"The table has no row {unknown[0]!r}.{hint}")
        return array(np.array([self._rows.index(name) + 1.0 for name in texts(rows)]))

    def _array(self) -> Any:
        """Return the variables side by side."""
        if len({kind_of(column) == "O" for column in self._columns.values()}) > 1:
            raise MatlabError("The table has both text and numbers, which one array cannot hold.")
        return joined(list(self._columns.values()), 1)

    def _properties(self) -> dict[str, Any]:
        found = {
            "Description": "",
            "UserData": EMPTY,
            "DimensionNames": cell_of(["Row", "Variables"]),
            "VariableNames": cell_of(self._names()),
        } | dict(self._notes)
        for name in _OF_EACH_VARIABLE:
            known = self._notes.get(name)
            each = [known.get(variable, "") for variable in self._columns] if known else []
            found[name] = cell_of(each, None if each else (0, 0))
        return found | {"RowNames": cell_of(self._rows, (-1, 1) if self._rows else (0, 0))}

    def _stored(self) -> dict[str, Any]:
        return {"data": cell_of(list(self._columns.values()))} | self._properties()

    @classmethod
    def _restored(cls, fields: Mapping[str, Any]) -> "Table":
        notes = dict(fields)
        columns = contents(notes.pop("data"))
        names = variable_names(notes.pop("VariableNames"), len(columns))
        rows = listed(notes.pop("RowNames", None))
        for name in _OF_EACH_VARIABLE:
            each = listed(notes.get(name))
            if each and len(each) != len(names):
                raise MatlabError(f"{name} needs one text for each of the {len(names)} variables.")
            notes[name] = dict(zip(names, each))
        return cls(dict(zip(names, columns)), rows, notes)

    @classmethod
    def _from_matlab(cls, fields: Mapping[str, Any]) -> "Table":
        props = field_values(fields["props"])
        # Names that older releases would refuse are kept apart.
        forms = ("VariableNames2048", "VariableNamesOriginal")
        names = next((props[f] for f in forms if props.get(f"use{f}")), fields["varnames"])
        notes = {name: props[name] for name in cls({})._properties() if name in props}
        rest = {"data": fields["data"], "VariableNames": names, "RowNames": fields["rownames"]}
        return cls._restored(notes | rest)

    def _content(self) -> Any:
        return struct_of(self._stored())

    def __getitem__(self, key: Any) -> "Table":
        rows, which = _pair(key)
        rows = self._places(rows)
        columns: dict[str, Any] = {}
        for name in self._chosen(which):
            columns[unused(name, columns)] = _rows_of(self._column(name), rows)
        row_names: dict[str, None] = {}
        for name in texts(cell_of(self._rows)[rows]) if self._rows else ():
            row_names[unused(name, row_names)] = None
        return Table(columns, list(row_names), self._notes)

    def _dynamic_name(self, which: Any) -> str:
        """In ``t.(which)``, a variable may have any name, or be given by its number."""
        return text(which) if is_text(which) else self._chosen(whole(which))[0]

    def _dynamic_field(self, which: Any) -> Any:
        name = self._dynamic_name(which)
        return wrap(self._columns[name]) if name in self._columns else getattr(self, name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name == "at":
            return _TableContents(self)
        if name == "Properties":
            return struct_of(self._properties())
        if name not in self._columns:
            if name in (dimensions := texts(self._properties()["DimensionNames"])):
                return self._properties()["RowNames"] if name == dimensions[0] else self._array()
            name = name.removesuffix("_")  # as in class_
        return wrap(self._column(name))

    def __delitem__(self, key: Any) -> None:
        rows, which = _pair(key)
        if _is_all(rows):
            removed = self._known(which)
            self._become(self._with({n: c for n, c in self._columns.items() if n not in removed}))
        elif set(self._known(which)) == set(self._columns):
            numbers = np.arange(1.0, self._size()[0] + 1)[:, np.newaxis]
            self._become(self[array(subscripts.delete(numbers, (self._places(rows), ALL))), :])
        else:
            raise MatlabError("Only whole rows or whole variables of a table can be deleted.")

    def __setitem__(self, key: Any, value: Any) -> None:
        if not self._columns and _is_all(_pair(key)[1]) and kind_of(value) in "O?":
            names = [f"Var{k + 1}" for k in range(shape_of(value)[1])]
            key = key[0], cell_of(value._names() if isinstance(value, Table) else names)
        if isinstance(value, Table):
            self._put(key, list(value._columns.values()))
        elif kind_of(value) == "O":
            self._put(key, columns_of_cell(value))
        else:
            raise MatlabError("A block of a table takes a table or a cell. For data, use t{ } = .")

    def _put(self, key: Any, parts: Sequence[Any]) -> None:
        """Assign one part into some rows of each of some variables."""
        rows, which = _pair(key)
        names, rows = self._chosen(which), self._places(rows)
        if type(rows) is subscripts.End:  # a new variable has no end of its own
            rows = self._size()[0] + rows.offset
        if len(parts) not in (1, len(names)):
            raise MatlabError(f"{len(parts)} variables cannot be assigned to {len(names)}.")
        columns = {name: array(column) for name, column in self._columns.items()}
        for name, part in zip(names, parts if len(parts) > 1 else [*parts] * len(names)):
            steps = [("(", (rows, ALL))]
            column = columns.get(name, EMPTY)
            if not shape_of(column)[0] and kind_of(column) != "T":  # it takes the part's class
                column = column if class_of(column) == class_of(part) else EMPTY
            assign(column := receiver(array(column), steps, part), steps, part)
            columns[name] = column
        self._grow(columns)

    def _assign(self, steps: Sequence[Step], value: Any) -> None:
        (bracket, key), *rest = steps
        if bracket == "." and key == "Properties":
            self._assign_properties(rest, value)
        elif bracket == ".":
            self._assign_variable(self._dynamic_name(key), rest, value)
        elif value is DELETE and bracket == "(" and not rest:
            del self[key]
        else:
            place = self.at if bracket == "{" else self
            if rest:
                part = array(place[key])
                assign(part, rest, value)
                value = part
            place[key] = value

    def _assign_variable(self, name: str, steps: Sequence[Step], value: Any) -> None:
        if name == "Variables" and not steps:
            self.at[:, :] = value
        elif steps:
            column, (bracket, key) = array(self._columns.get(name, EMPTY)), steps[0]
            if bracket != "." and type(key) is not tuple and shape_of(column)[1:] in ((0,), (1,)):
                steps = [(bracket, (key, 1)), *steps[1:]]  # so that it grows downwards
            assign(column := receiver(column, steps, value), steps, value)
            if value is DELETE:
                self._become(self._with(self._columns | {name: column}))
            else:
                self._grow(self._columns | {name: column})
        elif value is DELETE or (kind_of(value) == "f" and shape_of(value) == (0, 0)):
            del self[:, name]
        else:
            self._become(self._with(self._columns | {name: value}))

    def _assign_properties(self, steps: Sequence[Step], value: Any) -> None:
        known = self._properties()
        properties = struct_of(known) if steps else value
        if len(steps) == 2 and steps[0][1] in ("VariableNames", *_OF_EACH_VARIABLE):
            (_, name), (bracket, which) = steps
            if not nd(known[name]).size:
                assign(properties, steps[:1], cell_of([""] * len(self._columns)))
            if _is_names(which):
                places = [self._names().index(chosen) + 1.0 for chosen in self._known(which)]
                steps = [steps[0], (bracket, array(np.array(places)))]
        if steps:
            assign(properties, steps, value)
        given = field_values(properties)
        if unknown := [name for name in given if name not in known]:
            hint = suggestion(unknown[0], known)
            raise MatlabError(f"A table has no property {unknown[0]!r}.{hint}")
        self._become(self._restored(self._stored() | given))

    def _joined(self, values: Sequence[Any], axis: int) -> "Table":
        tables = [self._as_part(value, axis) for value in values]
        if axis:
            names = distinct([name for part in tables for name in part._columns], "variable")
            rows = next((part._rows for part in tables if part._rows), [])
            aligned = [part[cell_of(rows), :] if part._rows else part for part in tables]
            columns = [column for part in aligned for column in part._columns.values()]
            return Table(dict(zip(names, columns)), rows, self._notes)
        if any(set(part._columns) != set(self._columns) for part in tables):
            raise MatlabError("Tables can be stacked only if they have the same variables.")
        tables = [part for part in tables if part._size()[0]] or tables
        stacked = {name: joined([t._columns[name] for t in tables], 0) for name in self._columns}
        labels = [name for part in tables for name in part._rows or [""] * part._size()[0]]
        rows = [name or f"Row{k}" for k, name in enumerate(labels, 1)] if any(labels) else []
        return Table(stacked, rows, self._notes)

    def _as_part(self, value: Any, axis: int) -> "Table":
        """Return what is joined to this table as a table. A cell holds more of its rows."""
        if isinstance(value, Table):
            return value
        if axis or kind_of(value) != "O" or shape_of(value)[1] != len(self._columns):
            raise MatlabError(f"This {class_of(value)} array cannot be joined to the table.")
        return Table(dict(zip(self._columns, columns_of_cell(value))))

    def __repr__(self) -> str:
        if not all(self._size()):
            return f"  {shape_text(self._size())} empty table"
        return table_text(self._columns, self._rows)


class _TableContents:
    """MATLAB's braces on a table."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def __getitem__(self, key: Any) -> Any:
        return wrap(self._table[key]._array())

    def __setitem__(self, key: Any, value: Any) -> None:
        table, value = self._table, array(value)
        names = table._chosen(_pair(key)[1])
        if len(names) == 1 or shape_of(value) == (1, 1):
            table._put(key, [value])
            return
        edges = np.cumsum([0, *(shape_of(table._column(name))[1] for name in names)]).tolist()
        if shape_of(value)[1] != edges[-1]:
            raise MatlabError(f"Expected {edges[-1]} columns, but got {shape_of(value)[1]}.")
        table._put(key, [value[:, left + 1 : right] for left, right in pairwise(edges)])


def _pair(key: Any) -> tuple[Any, Any]:
    if type(key) is not tuple or len(key) != 2:
        raise MatlabError("A table takes two subscripts, as in t(rows, variables).")
    return key[0], key[1]


def _is_all(subscript: Any) -> bool:
    if type(subscript) is slice:
        return subscript.start is None
    return is_text(subscript) and text(subscript) == ":"


def _is_names(subscript: Any) -> bool:
    is_value = isinstance(subscript, str | Value)
    return is_value and kind_of(subscript) in "UOT" and not _is_all(subscript)


def _rows_of(column: Any, rows: Any) -> Any:
    return column[rows, *[ALL] * (len(shape_of(column)) - 1)]


def _lengthened(column: Any, height: int) -> Any:
    """Return a variable with so many rows, of which the new ones are zero, empty or missing."""
    rows, *others = shape_of(column)
    if rows == height:
        return column
    if isinstance(column, CodedArray):
        gap = np.full((height - rows, *others), column._gap)
        return column._with(np.vstack([nd(column._codes), gap]))
    return held(subscripts.grown(nd(column), (height, *others), blank))


def listed(names: Any) -> list[str]:
    """Return the texts of an option or property, which may be left out or empty."""
    return [] if names is None or not nd(names).size else texts(names)


def distinct(names: Sequence[str], what: str) -> list[str]:
    """Check the names of rows or variables."""
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise MatlabError(f"A table cannot have two {what}s named {twice[0]!r}.")
    if not all(names):
        raise MatlabError(f"The name of a table's {what} cannot be empty.")
    return list(names)


def variable_names(names: Any, count: int) -> list[str]:
    """Check the names that are given for a table's variables."""
    if len(found := listed(names)) != count:
        raise MatlabError(f"The table has {count} variables, but got {len(found)} names for them.")
    return distinct(found, "variable")


def unused(name: str, taken: Mapping[str, Any]) -> str:
    """Return `name`, with a number after it if it is taken."""
    candidates = (f"{name}_{k}" if k else name for k in range(len(taken) + 1))
    return next(candidate for candidate in candidates if candidate not in taken)


def columns_of_cell(cell: Any) -> list[Any]:
    """Return a cell's columns, each as one array if its elements are rows that can be stacked."""

    def stacked(items: list[Any]) -> Any:
        kinds = {"f" if kind_of(item) in "fiub" else class_of(item) for item in items}
        shapes = {shape_of(item) for item in items}
        fits = len(kinds) == len(shapes) == 1 and min(shapes)[0] == 1
        if fits and not kinds & {"char", "function_handle", "network"}:
            return joined(items, 0)
        return cell_of(items, (len(items), 1))

    return [stacked(flat(column).tolist()) for column in nd(cell).T]
