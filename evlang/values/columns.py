"""Columns: long lists held as arrays. Tables, `range` and per-case values all use them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from evlang.base.arrays import Array, first_seen
from evlang.base.errors import EvlangError
from evlang.values.labels import label_text
from evlang.values.scales import OnScale, Places, Scale, place_on, scale_among
from evlang.values.value import Object, Value, is_number


class Origin(NamedTuple):
    """Where rows came from, so that an error can name them after sorting and filtering."""

    file: str | None
    rows: Array

    def take(self, index: Array) -> Origin:
        return Origin(self.file, self.rows[index])

    def row(self, position: int) -> str:
        return f"row {self.rows[position]}" + (f" of {self.file}" if self.file else "")


class Column(Object):
    kind = "a list"
    scale: Scale | None = None
    """The order of its labels, if they have one."""

    def __len__(self) -> int:
        raise NotImplementedError

    def take(self, index: Array) -> Column:
        raise NotImplementedError

    def tolist(self) -> list[Value]:
        raise NotImplementedError

    def missing(self) -> Array:
        raise NotImplementedError

    def masked(self, hidden: Array) -> Column:
        """The same, but missing where `hidden`."""
        raise NotImplementedError

    def identity(self) -> Array:
        """One number for each cell, equal exactly where the cells are."""
        raise NotImplementedError

    def to_numpy(self) -> Array:
        raise NotImplementedError

    @cached_property
    def distinct(self) -> tuple[Array, Array]:
        """A code for each cell, in order of first appearance, and the first row of each code."""
        return first_seen(self.identity())

    def find(self, value: object) -> int | None:
        """The first position of a cell that reads as `value`."""
        return self._positions.get(label_text(value))

    @cached_property
    def _positions(self) -> dict[str, int]:
        firsts = self.distinct[1]
        return dict(zip(map(label_text, self.take(firsts).tolist()), firsts.tolist()))

    def text(self, position: int) -> str:
        return label_text(self[position])

    def __getitem__(self, position: int) -> Value:
        return self.take(np.array([position])).tolist()[0]

    def __iter__(self) -> Iterator[Value]:
        return iter(self.tolist())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.asarray(self.to_numpy(), dtype)

    def __repr__(self) -> str:
        return repr(self.tolist())


class Numbers(Column):
    """Numbers, with NaN for a missing one. `computed` ones print with a fixed count of decimals."""

    def __init__(self, values: Array, computed: bool = False) -> None:
        self.values = np.asarray(values, float)
        self.computed = computed

    def __len__(self) -> int:
        return len(self.values)

    def take(self, index: Array) -> Numbers:
        return Numbers(self.values[index], self.computed)

    def tolist(self) -> list[Value]:
        missing = self.missing()
        cells = np.where(missing, np.array(None), self.values) if missing.any() else self.values
        return list(cells.tolist())

    def missing(self) -> Array:
        return np.asarray(np.isnan(self.values))

    def masked(self, hidden: Array) -> Numbers:
        return Numbers(np.where(hidden, np.nan, self.values), self.computed)

    def identity(self) -> Array:
        values = self.values
        whole = np.abs(values).max(initial=0) < 2**53 and (values == np.rint(values)).all()
        return values.astype(np.intp) if whole else values

    def to_numpy(self) -> Array:
        return self.values.copy()

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The least and the greatest value; NaN if any is missing."""
        return float(self.values.min()), float(self.values.max())

    def find(self, value: object) -> int | None:
        if isinstance(value, int | float):
            hits = np.flatnonzero(self.values == value)
            return int(hits[0]) if len(hits) else None
        return super().find(value)


class Interval(list[Value]):
    """A cell of `Intervals`: a list of two ends, which `midpoint` can tell from two readings."""

    strict = False
    """Whether it was written with `<` or `>`, which matters to a limit."""


class _Strict(Interval):
    strict = True


class Intervals(Column):
    """Intervals, with NaN for an unknown end. A plain number has equal ends."""

    def __init__(self, low: Array, high: Array, strict: Array | None = None) -> None:
        self.low, self.high, self.strict = low, high, strict

    def __len__(self) -> int:
        return len(self.low)

    def take(self, index: Array) -> Numbers | Intervals:
        return numeric(
            self.low[index], self.high[index], None if self.strict is None else self.strict[index]
        )

    def tolist(self) -> list[Value]:
        ends = zip(Numbers(self.low).tolist(), Numbers(self.high).tolist())
        strict = repeat(False) if self.strict is None else self.strict.tolist()
        return [
            low if low == high else (_Strict if own else Interval)([low, high])
            for (low, high), own in zip(ends, strict)
        ]

    def missing(self) -> Array:
        return np.asarray(np.isnan(self.low) & np.isnan(self.high))

    def masked(self, hidden: Array) -> Column:
        return numeric(np.where(hidden, np.nan, self.low), np.where(hidden, np.nan, self.high))

    def identity(self) -> Array:
        return joint_codes([Numbers(self.low), Numbers(self.high)], len(self))

    def to_numpy(self) -> Array:
        return np.stack([self.low, self.high], axis=1)


class Labels(Column):
    """Any other cells (texts, truths, sets), as codes into a list. The code −1 is missing."""

    def __init__(self, codes: Array, labels: Sequence[Value] | Array) -> None:
        self.codes = codes
        self.labels = labels if isinstance(labels, np.ndarray) else objects(labels)

    @staticmethod
    def of(cells: Sequence[Value]) -> Labels:
        labels = objects(cells)
        present = np.fromiter((cell is not None for cell in cells), bool, len(cells))
        return Labels(np.where(present, np.cumsum(present) - 1, -1), labels[present])

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, index: Array) -> Column:
        return self.pick(index)

    def pick(self, index: Array) -> Labels:
        codes = self.codes[index]
        if 4 * len(codes) < len(self.labels):  # let go of labels that are no longer used
            present = codes >= 0
            return Labels(
                np.where(present, np.cumsum(present) - 1, -1), self.labels[codes[present]]
            )
        return Labels(codes, self.labels)

    def find(self, value: object) -> int | None:
        position = super().find(value)
        if position is None and self.scale and self.scale.is_time and isinstance(value, str):
            hits = np.flatnonzero(self.places.at == place_on(self.scale, value).at[0])
            return int(hits[0]) if len(hits) else None
        return position

    def tolist(self) -> list[Value]:
        return list(self._cells().tolist())

    def missing(self) -> Array:
        return self.codes < 0

    def masked(self, hidden: Array) -> Labels:
        return Labels(np.where(hidden, -1, self.codes), self.labels)

    def identity(self) -> Array:
        seen: dict[Hashable, int] = {}
        labels = self.labels.tolist()
        if bool in self.kinds and len(self.kinds) > 1:  # in Python, true is 1
            labels = [(label,) if isinstance(label, bool) else label for label in labels]
        try:
            if len(set(labels)) == len(labels):
                return self.codes.astype(np.intp) + 1
        except TypeError:
            labels = [_hashable(label) for label in labels]
        same = [seen.setdefault(label, len(seen) + 1) for label in labels]
        return np.asarray(np.array([*same, 0])[self.codes])

    def to_numpy(self) -> Array:
        return self.codes > 0 if self.is_truths and self.codes.min() >= 0 else self._cells()

    @cached_property
    def _classes(self) -> set[type]:
        return set(map(type, self.labels.tolist()))

    @cached_property
    def kinds(self) -> set[type]:
        """The types of the labels. One on a scale counts as the text or number that it is."""
        return {
            list
            if issubclass(kind, Interval)
            else kind.__bases__[-1]
            if issubclass(kind, OnScale)
            else kind
            for kind in self._classes
        }

    @cached_property
    def scale(self) -> Scale | None:  # type: ignore[override]
        return scale_among(self._classes)

    @cached_property
    def places(self) -> Places:
        """Where each cell stands on the column's scale."""
        assert self.scale
        classes = {kind for kind in self._classes if issubclass(kind, OnScale)}
        labels = self.labels.tolist()
        if len(classes) == 1:
            return self.scale.places(labels).take(self.codes)
        at, spans = np.full(len(labels), np.nan), np.zeros(len(labels))
        for kind in self._classes:  # dates from several files may differ in their order of fields
            own = [i for i, label in enumerate(labels) if type(label) is kind]
            scale = kind.scale if issubclass(kind, OnScale) else self.scale
            at[own], spans[own] = scale.places([labels[i] for i in own])
        return Places(at, spans).take(self.codes)

    def ordinals(self) -> Array:
        """A number for each cell that orders it, and NaN for a missing one."""
        assert self.scale
        if (strange := np.isnan(self.places.at) & (self.codes >= 0)).any():
            raise self.scale.stranger(self[int(strange.argmax())])
        return self.places.at

    @property
    def is_truths(self) -> bool:
        return self.labels is _TRUTHS and len(self) > 0

    def _cells(self) -> Array:
        return np.asarray(np.append(self.labels, np.array([None]))[self.codes])


class Strays(Labels):
    """A numeric column with words in it. It prints, but no method may use it as it is."""

    def __init__(self, cells: Labels, name: str, origin: Origin) -> None:
        super().__init__(cells.codes, cells.labels)
        self.name, self.origin = name, origin

    def take(self, index: Array) -> Column:
        rest = column_of(self.pick(index).tolist())
        if isinstance(rest, Labels):
            return Strays(rest, self.name, self.origin.take(index))
        return rest

    def error(self, is_stray: Callable[[str], bool] = bool) -> EvlangError:
        words = [(i, cell) for i, cell in enumerate(self.tolist()) if isinstance(cell, str)]
        position, word = next((found for found in words if is_stray(found[1])), words[0])
        hint = "correct the cell, or write `*` for a missing value"
        if self.origin.file:
            hint = (
                f'correct the cell, or give `read` the option `missing = ["{word}"]` '
                f"or `skip = [{self.origin.rows[position]}]`"
            )
        return EvlangError(
            f"`{word}` in {self.origin.row(position)}, column `{self.name}`, is not a number", hint
        )


def objects(cells: Sequence[object]) -> Array:
    return np.fromiter(cells, object, len(cells))


_TRUTHS = objects([False, True])


def truths(values: Array) -> Labels:
    return Labels(values.astype(np.int8), _TRUTHS)


def numeric(low: Array, high: Array, strict: Array | None = None) -> Numbers | Intervals:
    return (
        Numbers(low) if np.array_equal(low, high, equal_nan=True) else Intervals(low, high, strict)
    )


def ends_in(column: Numbers | Intervals) -> tuple[Array, Array]:
    return (column.values,) * 2 if isinstance(column, Numbers) else (column.low, column.high)


def repeated(cell: Any, count: int) -> Column:
    return column_of([cell]).take(np.zeros(count, np.intp))


def counting(count: int) -> Numbers:
    return Numbers(np.arange(1.0, count + 1))


def is_interval(value: object) -> bool:
    return (
        isinstance(value, list)
        and len(value) == 2
        and all(end is None or is_number(end) for end in value)
    )


def column_of(cells: Iterable[Value], intervals: bool = True) -> Column:
    """The most compact column that holds these cells."""
    if isinstance(cells, Column):
        return cells
    cells = list(cells)
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {int, float, np.float64}:
        return Numbers(np.array(cells, float))
    if kinds == {bool}:
        return Labels(np.array([-1 if c is None else c for c in cells], np.int8), _TRUTHS)
    if intervals and kinds <= {int, float, list, Interval, _Strict}:
        pairs = [cell if isinstance(cell, list) else [cell, cell] for cell in cells]
        ends = set(map(type, chain.from_iterable(pairs)))
        if set(map(len, pairs)) == {2} and ends <= {int, float, type(None)}:
            low, high = np.array(pairs, float).T.copy()
            return numeric(
                low,
                high,
                np.array([type(c) is _Strict for c in cells]) if _Strict in kinds else None,
            )
    return Labels.of(cells)


def joined(columns: Sequence[Column]) -> Column:
    """Columns end to end."""
    numbers = [column for column in columns if isinstance(column, Numbers)]
    if len(numbers) == len(columns):
        return Numbers(
            np.concatenate([c.values for c in numbers]), all(c.computed for c in numbers)
        )
    ends = [ends_in(column) for column in columns if isinstance(column, Numbers | Intervals)]
    if len(ends) == len(columns):
        strict = [
            np.zeros(len(c), bool) if (own := getattr(c, "strict", None)) is None else own
            for c in columns
        ]
        low, high = map(np.concatenate, zip(*ends))
        return numeric(low, high, np.concatenate(strict))
    coded = [column for column in columns if isinstance(column, Labels)]
    if coded and all(not len(column) or column.missing().all() for column in numbers):
        coded = [
            Labels(np.full(len(c), -1), coded[0].labels) if isinstance(c, Numbers) else c
            for c in columns
            if isinstance(c, Numbers | Labels)
        ]
    if len(coded) < len(columns):
        return column_of([cell for column in columns for cell in column], intervals=False)
    if all(column.labels is coded[0].labels for column in coded):
        return Labels(np.concatenate([column.codes for column in coded]), coded[0].labels)
    offsets = np.cumsum([0, *(len(column.labels) for column in coded)])
    codes = [np.where(c.codes < 0, -1, c.codes + offset) for c, offset in zip(coded, offsets)]
    return Labels(np.concatenate(codes), np.concatenate([column.labels for column in coded]))


def joint_codes(columns: Iterable[Column], count: int) -> Array:
    """A code for each row, equal where all its cells are, in order of first appearance."""
    codes = np.zeros(count, np.intp)
    for place, column in enumerate(columns):
        own, firsts = column.distinct
        codes = first_seen(codes * len(firsts) + own)[0] if place else own
    return codes


def _hashable(cell: Value) -> Hashable:
    if isinstance(cell, list):
        return tuple(map(_hashable, cell))
    return cell if isinstance(cell, Hashable) else (id(cell),)


def finite(array: Array) -> Numbers:
    if np.isinf(array).any():
        raise EvlangError(
            f"the number in row {np.argmax(np.isinf(array)) + 1} is infinite",
            "use NaN for a missing value",
        )
    return Numbers(np.array(array, float))
