"""The frame of discernment: mutually exclusive hypotheses."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, reduce

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array
from evlang.base.errors import EvlangError, unknown
from evlang.engine.evidence import sets
from evlang.values.columns import Column, Labels, column_of
from evlang.values.labels import Label, LabelSet, label_text
from evlang.values.table import Structure, Table
from evlang.values.value import Value, kind_of


class Frame(Structure):
    kind = "a frame"

    def __init__(self, hypotheses: Iterable[object], name: str | None = None) -> None:
        if not isinstance(hypotheses, Iterable):
            raise EvlangError(f"a frame needs a list of hypotheses, not {kind_of(hypotheses)}")
        self.hypotheses = tuple(map(_hypothesis, hypotheses))
        self.name = name
        self.size = len(self.hypotheses)
        self.whole = (1 << self.size) - 1
        limits.require(self.size, limits.HYPOTHESES, "hypotheses", "merge some hypotheses")
        if not self.size:
            raise EvlangError("a frame needs at least one hypothesis")
        self.names = tuple(map(label_text, self.hypotheses))
        self.bits: dict[str, int] = {}
        for position, text in enumerate(self.names):
            if self.bits.setdefault(text, 1 << position) != 1 << position:
                raise EvlangError(f"the hypothesis `{text}` is written twice")

    @cached_property
    def _bits_by_label(self) -> dict[object, int]:
        return dict(zip(self.hypotheses, self.bits.values()))

    def __len__(self) -> int:
        return self.size

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frame) and (self.name, self.names) == (other.name, other.names)

    def matches(self, other: Frame) -> bool:
        """Whether they can be one variable: the same labels, and no two different names."""
        one_name = self.name == other.name or self.name is None or other.name is None
        return self is other or (one_name and self.names == other.names)

    def __hash__(self) -> int:
        return hash(self.names)

    def mask(self, subset: object) -> int:
        """The bits of a label, of several labels, or of the whole frame (`*` or None)."""
        if isinstance(subset, Frame):
            subset = subset.hypotheses
        if subset is None or (isinstance(subset, str) and subset == "*"):
            return self.whole
        if isinstance(subset, str | int | float):
            subset = (subset,)
        if not isinstance(subset, LabelSet | list | tuple | set | frozenset | Column):
            raise EvlangError(f"expected a set of hypotheses, not {kind_of(subset)}")
        with suppress(KeyError, TypeError):
            if bool not in map(type, subset):  # in Python, true is 1
                return reduce(operator.or_, map(self._bits_by_label.__getitem__, subset), 0)
        mask = 0
        for text in map(label_text, subset):
            if text not in self.bits:
                raise unknown("hypothesis", text, self.names, f"in {self.title}")
            mask |= self.bits[text]
        return mask

    def subset(self, mask: int) -> LabelSet:
        members = []
        while mask:
            members.append(self.hypotheses[(mask & -mask).bit_length() - 1])
            mask &= mask - 1
        return LabelSet(members)

    def spell(self, mask: int) -> str:
        """A set as a header or a message writes it."""
        if mask == self.whole and self.size > 1:
            return "*"
        subset = self.subset(mask)
        return label_text(subset.members[0]) if len(subset) == 1 else str(subset)

    def choices(self, chosen: Array, ties: bool = True) -> Column:
        """For each column of flags, the one hypothesis chosen, or else the set of them or `*`."""
        labels: list[Value] = list(self.hypotheses)
        codes = np.zeros(chosen.shape[1], np.intp)
        for position in range(1, self.size) if self.size <= 32 else ():
            codes += position * chosen[position]
        if self.size > 32:
            codes = chosen.argmax(axis=0)
        tied = np.flatnonzero(chosen.sum(axis=0) != 1)
        codes[tied] = -1
        if ties and len(tied):
            groups, which = sets.distinct(sets.from_members(chosen[:, tied]))
            labels += map(self.subset, sets.decode(groups))
            codes[tied] = self.size + which
        return column_of([*labels, None]).take(codes)

    @property
    def title(self) -> str:
        shown = ", ".join(self.names[:6]) + (", …" if self.size > 6 else "")
        return f"frame `{self.name}`" if self.name else f"the frame {{{shown}}}"

    def rows(self) -> Table:
        return Table({"hypothesis": Labels.of(self.hypotheses)})

    def source(self) -> str:
        return str(LabelSet(self.hypotheses))


def _hypothesis(given: object) -> Label:
    label = given.item() if isinstance(given, np.generic) else given
    if not isinstance(label, str | int | float) or label in ("", "*"):
        found = f"`{label}`" if isinstance(label, str) else kind_of(label)
        raise EvlangError(f"a hypothesis is a word or a number, not {found}")
    return label


def common_frame(frames: Iterable[Frame]) -> Frame:
    """The variable that all these are, by its name if any of them has one."""
    common, *others = frames
    for other in others:
        if common.names == other.names and not common.matches(other):
            raise EvlangError(
                f"these masses are about different variables, `{common.name}` and `{other.name}`",
                f"if they are one, declare it once, or move a mass: `mass m on {common.name} = …`",
            )
        if not common.matches(other):
            raise EvlangError(
                f"these masses are on different frames: {common.source()} and {other.source()}",
                "declare them `on` the same frame",
            )
        common = common if common.name else other
    return common


def is_one_variable(frames: Sequence[Frame]) -> bool:
    named = next((frame for frame in frames if frame.name), frames[0])
    return all(map(named.matches, frames))
