"""The kinds of argument that builtins take. A parameter's annotation names its kind."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from types import NoneType, UnionType
from typing import Annotated, Any, Generic, Literal, TypeVar, Union, get_args, get_origin

from evlang.base import limits
from evlang.base.errors import EvlangError, listing, nearest
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.models import Model
from evlang.files.paths import File
from evlang.values.carriers import PerCase
from evlang.values.columns import Column, Numbers, column_of
from evlang.values.labels import Label, LabelSet, are_labels, label_text, quoted
from evlang.values.ragged import Ragged
from evlang.values.table import Structure, Table, is_columns
from evlang.values.value import Record, Value, is_number, kind_of

T_co = TypeVar("T_co", covariant=True)
Test = Callable[[Value], bool]


def _never(value: Value) -> bool:
    return False


def _always(value: Value) -> bool:
    return True


@dataclass(frozen=True, eq=False)
class Kind(Generic[T_co]):
    description: str
    python: str
    """The type that the Python interface declares for it."""
    accepts: Test
    convert: Callable[[Any], T_co] = lambda value: value
    holds: Test = _never
    """Whether a batched builtin takes this value with its cases."""
    choices: tuple[str, ...] = ()
    advice: Callable[[Value], str | None] = lambda value: None
    """What to do about a value that it does not accept."""

    def take(self, value: Value, what: str) -> T_co:
        if not self.accepts(value):
            raise self.refusal(value, what)
        return self.convert(value)

    def or_for_each_case(self, holds: Test) -> Kind[object]:
        """This kind, and also the values with cases that pass the test, as they are."""
        return Kind(
            self.description,
            self.python,
            lambda value: holds(value) or self.accepts(value),
            lambda value: value if holds(value) else self.convert(value),
            holds,
            advice=self.advice,
        )

    def refusal(self, value: Value, what: str) -> EvlangError:
        found, hint = kind_of(value), None
        if is_number(value):
            found = label_text(value)
        elif isinstance(value, str):
            found = quoted(value)
            hint = (guess := nearest(value, self.choices)) and f'did you mean `"{guess}"`?'
        elif isinstance(value, list):
            kinds = list(dict.fromkeys(map(kind_of, value)))[:3]
            found = f"a list that holds {' and '.join(kinds)}" if value else "an empty list"
        return EvlangError(
            f"{what} needs {self.description}, not {found}", self.advice(value) or hint
        )


def _is_sources(value: Value) -> bool:
    if isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        return bool(value) and all(isinstance(item, Mass | Sources) for item in items)
    return isinstance(value, Sources)


def _sources(value: Sources | list[Mass | Sources] | dict[str, Mass | Sources]) -> Sources:
    if isinstance(value, dict):
        return Sources.join(list(value.values()), list(value))
    return value if isinstance(value, Sources) else Sources.join(value)


def _for_evidence(value: Value) -> str | None:
    if isinstance(value, Table):
        return "turn the table into sources first: `sources s = …`"
    if isinstance(value, Sources):
        return "`combine` them first, or take one: `s[1]`"
    return "a mass is written `mass {…}`" if isinstance(value, dict) else None


def _for_list(value: Value) -> str | None:
    return (
        None
        if isinstance(value, Structure | dict)
        else "for a list over the cases, write `cases(x)`"
    )


def _is_table(value: Value) -> bool:
    if isinstance(value, list):
        return bool(value) and all(isinstance(item, dict) for item in value)
    return isinstance(value, Table) or (isinstance(value, dict) and is_columns(value))


def _table(value: Table | list[Record] | dict[str, list[Value] | Column]) -> Table:
    if isinstance(value, dict):
        return Table.of(value)
    return value if isinstance(value, Table) else Table.of_records(value)


def _is_labels(value: Value) -> bool:
    if isinstance(value, list | Column):
        return are_labels(value)
    return isinstance(value, LabelSet | Frame | str) or is_number(value)


def _labels(value: Label | Frame | Iterable[Label]) -> list[Label]:
    if isinstance(value, Frame):
        return list(value.hypotheses)
    return [value] if isinstance(value, str | int | float) else list(value)


def holds_numbers(value: Value) -> bool:
    """Whether it is a number for each case, or a list or record of such and of plain numbers."""
    parts = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    )
    return all(
        isinstance(part.column, Numbers) if isinstance(part, PerCase) else is_number(part)
        for part in parts
    )


def _number(description: str, test: Callable[[float], bool]) -> Kind[float]:
    return Kind(description, "float", lambda x: is_number(x) and test(x), float)


def _whole(least: float, convert: Callable[[float], int] = int) -> Kind[int]:
    described = "a whole number" if least < 0 else f"a whole number from {least}"
    return Kind(
        described, "int", lambda x: is_number(x) and least <= x < 1e15 and x == int(x), convert
    )


def _levels(value: float) -> int:
    limits.require(value, limits.LEVELS, "levels", "use fewer")
    return int(value)


def _instance(kind: type, description: str, python: str) -> Kind[Value]:
    return Kind(description, python, lambda value: isinstance(value, kind))


def anything(holds: Test) -> Kind[Value]:
    """For a builtin that looks at the value itself, and takes these ones with their cases."""
    return Kind("a value", "object", _always, holds=holds)


ANYTHING = anything(_never)
ITEMS = anything(_always)
"""The operand of an item-by-item function, which may be an unsettled list."""
MASS: Kind[Mass] = Kind(
    Mass.kind,
    "Mass",
    lambda value: isinstance(value, Mass),
    holds=lambda value: isinstance(value, Mass),
    advice=_for_evidence,
)
SOURCES = Kind(
    "sources or a list of masses",
    "_Sources",
    _is_sources,
    _sources,
    _is_sources,
    advice=_for_evidence,
)
TABLE = Kind("a table", "_Table", _is_table, _table)
DATA = Kind(
    "a table or a record",
    "_Table",
    lambda value: isinstance(value, dict) or _is_table(value),
    lambda value: Table.of_records([value]) if isinstance(value, dict) else _table(value),
)
LABELS = Kind("a set of labels", "_Labels", _is_labels, _labels)
LIST = Kind(
    "a list",
    "_List",
    lambda value: isinstance(value, list | Column | LabelSet),
    column_of,
    advice=_for_list,
)
LISTED: Kind[Value] = Kind(
    "a list",
    "_List",
    LIST.accepts,
    lambda v: list(v) if isinstance(v, LabelSet) else v,
    advice=_for_list,
)
"""A list as it is, where `LIST` makes a column of it."""
KEY = anything(_never)
"""The key of the case whose working `explain` then shows."""
INPUT = Kind("a file's name", "_Path", lambda value: isinstance(value, str), File.named)
OUTPUT = replace(INPUT)

Anything = Annotated[Value, ANYTHING]
Focus = Annotated[Value, KEY]
Listed = Annotated[list[Value] | Column, LISTED]
Items = Annotated[Value, ITEMS]
PerSource = Annotated[Value, anything(holds_numbers)]
Sized = Annotated[Value, anything(lambda value: isinstance(value, Ragged | list | dict))]
Names = Annotated[list[Label], LABELS]
Subset = Annotated[
    Value,
    Kind("a set of hypotheses", "_Labels | None", lambda value: value is None or _is_labels(value)),
]
Count = Annotated[int, _whole(1)]
Size = Annotated[int, _whole(0)]
Levels = Annotated[int, _whole(2, _levels)]
Grain = Levels | Literal["exact"] | None
Positive = Annotated[float, _number("a number above 0", lambda x: x > 0)]
SHARE = _number("a number from 0 to 1", lambda x: 0 <= x <= 1)
Share = Annotated[float, SHARE]
Data = Annotated[Table, DATA]
Fields = Annotated[
    dict[str, Value],
    replace(_instance(dict, "a record", "Mapping[Any, object]"), holds=holds_numbers),
]
Input = Annotated[File, INPUT]
Output = Annotated[File, OUTPUT]

_BY_TYPE: dict[object, Kind[object]] = {
    Mass: MASS,
    Sources: SOURCES,
    Table: TABLE,
    Column: LIST,
    Frame: _instance(Frame, Frame.kind, "Frame"),
    float: _number("a number", lambda x: True),
    int: _whole(-1e15),
    bool: _instance(bool, "`true` or `false`", "bool"),
    str: _instance(str, "text", "str"),
    NoneType: _instance(NoneType, "", "None"),
}


def members_of(annotation: object) -> list[Kind[object]]:
    """The kinds that an annotation allows."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return [parts[1]]
    if origin is Literal:
        described, python = listing(map(quoted, parts), "or"), ", ".join(map(quoted, parts))
        return [Kind(described, f"Literal[{python}]", lambda value: value in parts, choices=parts)]
    if origin in (Union, UnionType):
        return [kind for part in parts for kind in members_of(part)]
    if isinstance(annotation, type) and issubclass(annotation, Model):
        return [_instance(annotation, annotation.kind, annotation.__name__)]
    return [_BY_TYPE[annotation]]


def either(kinds: Sequence[Kind[object]]) -> Kind[object]:
    if len(kinds) == 1:
        return kinds[0]
    return Kind(
        " or ".join(kind.description for kind in kinds if kind.description),
        " | ".join(kind.python for kind in kinds),
        lambda value: any(kind.accepts(value) for kind in kinds),
        lambda value: next(kind for kind in kinds if kind.accepts(value)).convert(value),
        lambda value: any(kind.holds(value) for kind in kinds),
        tuple(choice for kind in kinds for choice in kind.choices),
        lambda value: next(filter(None, (kind.advice(value) for kind in kinds)), None),
    )
