"""Labels that have an order, such as grades. A label's class knows its scale, so the order stays
with it in any list, record or table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError, unknown
from evlang.values.labels import Label, label_text
from evlang.values.value import Value


class Places(NamedTuple):
    """Where some labels stand, with NaN for one that is not on the scale."""

    at: Array
    spans: Array
    """How much of the scale each covers: a whole day for a date without a time, and else 0."""

    def take(self, index: Array) -> Places:
        """The index −1 gives NaN."""
        return Places(np.append(self.at, np.nan)[index], np.append(self.spans, 0)[index])


class Scale:
    is_criterion = False
    """Whether a column on it is ranked by place, without being named."""

    is_time = False
    """Whether it is one of dates, on which different texts can stand for the same."""

    def places(self, labels: Sequence[Value]) -> Places:
        raise NotImplementedError

    def stranger(self, label: Value) -> EvlangError:
        """The error for a label that is not on it."""
        raise NotImplementedError

    def agrees_with(self, other: Scale) -> bool:
        """Whether places on the two can be compared."""
        raise NotImplementedError

    @cached_property
    def text(self) -> type[str]:
        """The class of the texts on this scale."""
        return type("Text", (OnScale, str), {"__slots__": (), "scale": self})

    @cached_property
    def number(self) -> type[float]:
        return type("Number", (OnScale, float), {"__slots__": (), "scale": self})


class OnScale:
    __slots__ = ()
    scale: ClassVar[Scale]

    def __reduce__(self) -> tuple[type, tuple[object]]:
        plain = str if isinstance(self, str) else float
        return plain, (plain(self),)  # type: ignore[arg-type]


class Ladder(Scale):
    """Labels in a stated order, lowest first."""

    def __init__(self, labels: Iterable[Label], is_criterion: bool) -> None:
        self.is_criterion = is_criterion
        self.cells = [self.text(x) if isinstance(x, str) else self.number(x) for x in labels]
        self.place = {label_text(cell): place for place, cell in enumerate(self.cells)}

    def places(self, labels: Sequence[Value]) -> Places:
        at = np.array([self.place.get(label_text(label), np.nan) for label in labels], float)
        return Places(at, np.zeros(len(at)))

    def stranger(self, label: Value) -> EvlangError:
        return unknown("level", label_text(label), self.place)

    def agrees_with(self, other: Scale) -> bool:
        return isinstance(other, Ladder) and list(self.place) == list(other.place)


def place_on(scale: Scale, label: Value) -> Places:
    """Where one label stands: on its own scale if it has one, and else on this."""
    return (label.scale if isinstance(label, OnScale) else scale).places([label])


def scale_among(kinds: Iterable[type]) -> Scale | None:
    """The scale of labels of these classes, if any of them has one and no other differs."""
    scales = [kind.scale for kind in kinds if issubclass(kind, OnScale)]
    return scales[0] if scales and all(map(scales[0].agrees_with, scales)) else None
