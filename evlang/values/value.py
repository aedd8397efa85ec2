"""What a value of the language is."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar, TypeAlias, TypeGuard


class Object:
    """The base of every value that is not one of Python's own."""

    kind: ClassVar[str]
    """How an error message calls it."""

    def source(self) -> str | None:
        """The text to print, for values that read better as code."""
        return None


Value: TypeAlias = float | str | bool | Sequence["Value"] | Mapping[str, "Value"] | Object | None
"""None is `*`. At run time a sequence is always a list, and a mapping a dict."""

Record: TypeAlias = dict[str, Value]


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


_KINDS: list[tuple[type | tuple[type, ...], str]] = [
    (bool, "a truth value"),
    ((int, float), "a number"),
    (str, "text"),
    (type(None), "`*`"),
    (list, "a list"),
    (dict, "a record"),
]


def kind_of(value: object) -> str:
    """How an error message calls a value."""
    if isinstance(value, Object):
        return value.kind
    for kind, name in _KINDS:
        if isinstance(value, kind):
            return name
    return f"a Python {type(value).__name__}"
