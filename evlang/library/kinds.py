"""The kinds of argument that builtins take. A parameter's annotation names its kind."""

from collections.abc import Callable
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from evlang.engine import limits
from evlang.engine.cases import cases_of
from evlang.engine.columns import Column, column_of, is_number
from evlang.engine.errors import EvlangError, listing, nearest
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.labels import LabelSet, label_text, quoted
from evlang.engine.models import Model
from evlang.engine.tables.table import Table, is_columns
from evlang.engine.values import Value, kind_of
from evlang.files.paths import File


class Kind(NamedTuple):
    description: str
    accepts: Callable[[Any], bool]
    convert: Callable[[Any], Any] = lambda value: value
    batched: bool = False
    """Whether the builtin copes with the case axis here. If not, it is called for each value."""
    choices: tuple[str, ...] = ()

    def take(self, value: Any, what: str) -> Any:
        if not self.accepts(value):
            raise self.refusal(value, what)
        return self.convert(value)

    def refusal(self, value: Any, what: str) -> EvlangError:
        found, hint = kind_of(value), None
        if is_number(value):
            found = label_text(value)
        elif isinstance(value, str):
            found = quoted(value)
            hint = (guess := nearest(value, self.choices)) and f'did you mean `"{guess}"`?'
        elif isinstance(value, list):
            kinds = list(dict.fromkeys(map(kind_of, value)))[:3]
            found = f"a list that holds {' and '.join(kinds)}" if value else "an empty list"
        if self.description == "a list" and not isinstance(value, Value | dict):
            hint = "for a list over the cases, write `cases(x)`"
        elif isinstance(value, Table) and "mass" in self.description:
            hint = "turn the table into sources first: `sources s = …`"
        elif isinstance(value, dict) and "mass" in self.description:
            hint = "a mass is written `mass {…}`"
        elif isinstance(value, Sources) and "a mass" in self.description:
            hint = "`combine` them first, or take one: `s[1]`"
        return EvlangError(f"{what} needs {self.description}, not {found}", hint)


def _is_sources(value: Any) -> bool:
    if isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        return bool(value) and all(isinstance(item, Mass | Sources) for item in items)
    return isinstance(value, Sources)


def _sources(value: Any) -> Sources:
    if isinstance(value, dict):
        return Sources.join(list(value.values()), list(value))
    return value if isinstance(value, Sources) else Sources.join(value)


def _is_table(value: Any) -> bool:
    if isinstance(value, list):
        return all(isinstance(item, dict) for item in value) and bool(value) and not cases_of(value)
    return isinstance(value, Table) or (isinstance(value, dict) and is_columns(value))


def _table(value: Any) -> Table:
    if isinstance(value, dict):
        return Table.of(value)
    return value if isinstance(value, Table) else Table.of_records(value)


def _is_labels(value: Any) -> bool:
    if isinstance(value, list | Column):
        return all(isinstance(item, str) or is_number(item) for item in value)
    return isinstance(value, LabelSet | Frame | str) or is_number(value)


def _labels(value: Any) -> list[Any]:
    if isinstance(value, Frame):
        return list(value.hypotheses)
    return [value] if isinstance(value, str | int | float) else list(value)


def _whole(least: float) -> Kind:
    described = "a whole number" if least < 0 else f"a whole number from {least}"
    return Kind(described, lambda x: is_number(x) and least <= x < 1e15 and x == int(x), int)


def _levels(value: Any) -> int:
    limits.require(value, limits.LEVELS, "levels", "use fewer")
    return int(value)


def instance(kind: type[Value], batched: bool = False) -> Kind:
    return Kind(kind.kind, lambda value: isinstance(value, kind), batched=batched)


ANYTHING = Kind("a value", lambda value: True, batched=True)
MASS = instance(Mass, batched=True)
SOURCES = Kind("sources or a list of masses", _is_sources, _sources, batched=True)
TABLE = Kind("a table", _is_table, _table)
DATA = Kind(
    "a table or a record",
    lambda value: isinstance(value, dict) or _is_table(value),
    lambda value: Table.of_records([value]) if isinstance(value, dict) else _table(value),
)
LABELS = Kind("a set of labels", _is_labels, _labels)
LIST = Kind("a list", lambda value: isinstance(value, list | Column | LabelSet), column_of)

Anything = Annotated[Any, ANYTHING]
Single = Annotated[Any, ANYTHING._replace(batched=False)]
Names = Annotated[list[Any], LABELS]
Subset = Annotated[
    Any, Kind("a set of hypotheses", lambda value: value is None or _is_labels(value))
]
Count = Annotated[int, _whole(1)]
Size = Annotated[int, _whole(0)]
Levels = Annotated[int, _whole(2)._replace(convert=_levels)]
Positive = Annotated[float, Kind("a number above 0", lambda x: is_number(x) and x > 0, float)]
Share = Annotated[
    float, Kind("a number from 0 to 1", lambda x: is_number(x) and 0 <= x <= 1, float)
]
Data = Annotated[Table, DATA]

_BY_TYPE: dict[Any, Kind] = {
    Mass: MASS,
    Sources: SOURCES,
    Table: TABLE,
    Column: LIST,
    float: Kind("a number", is_number, float),
    int: _whole(-1e15),
    bool: Kind("`true` or `false`", lambda value: isinstance(value, bool)),
    str: Kind("text", lambda value: isinstance(value, str)),
    dict: Kind("a record", lambda value: isinstance(value, dict)),
    File: Kind("a file's name", lambda value: isinstance(value, str), File.named),
    NoneType: Kind("", lambda value: value is None),
}


def kind_for(annotation: Any) -> Kind:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        kind: Kind = parts[1]
        return kind
    if origin is Literal:
        described = listing(map(quoted, parts), "or")
        return Kind(
            described, lambda value: isinstance(value, str) and value in parts, choices=parts
        )
    if origin in (Union, UnionType):
        return _either([kind_for(part) for part in parts])
    if isinstance(annotation, type) and issubclass(annotation, Model):
        return instance(annotation)
    return _BY_TYPE[origin or annotation]


def _either(kinds: list[Kind]) -> Kind:
    return Kind(
        " or ".join(kind.description for kind in kinds if kind.description),
        lambda value: any(kind.accepts(value) for kind in kinds),
        lambda value: next(kind for kind in kinds if kind.accepts(value)).convert(value),
        all(kind.batched for kind in kinds if kind.description),
        tuple(choice for kind in kinds for choice in kind.choices),
    )
