"""The frame of discernment: mutually exclusive hypotheses."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from evlang.engine import limits
from evlang.engine.arrays import Array
from evlang.engine.columns import Column, Labels, column_of
from evlang.engine.errors import EvlangError, unknown
from evlang.engine.evidence import sets
from evlang.engine.labels import Label, LabelSet, label_text
from evlang.engine.tables.exchange import table_from_python
from evlang.engine.tables.table import Table
from evlang.engine.values import Value, kind_of

if TYPE_CHECKING:
    from evlang.engine.evidence.mass import Mass
    from evlang.engine.evidence.sources import Sources


class Frame(Value):
    kind = "a frame"

    def __init__(self, hypotheses: Iterable[Label], name: str | None = None) -> None:
        if not isinstance(hypotheses, Iterable):
            raise EvlangError(f"a frame needs a list of hypotheses, not {kind_of(hypotheses)}")
        self.hypotheses = tuple(h.item() if isinstance(h, np.generic) else h for h in hypotheses)
        self.name = name
        self.size = len(self.hypotheses)
        self.whole = (1 << self.size) - 1
        limits.require(self.size, limits.HYPOTHESES, "hypotheses", "merge some hypotheses")
        if not self.size:
            raise EvlangError("a frame needs at least one hypothesis")
        self.names = tuple(map(label_text, self.hypotheses))
        self.bits: dict[str, int] = {}
        for position, (label, text) in enumerate(zip(self.hypotheses, self.names)):
            if not isinstance(label, str | int | float) or text in ("", "*"):
                found = f"`{text}`" if isinstance(label, str) else kind_of(label)
                raise EvlangError(f"a hypothesis is a word or a number, not {found}")
            if self.bits.setdefault(text, 1 << position) != 1 << position:
                raise EvlangError(f"the hypothesis `{text}` is written twice")

    def __len__(self) -> int:
        return self.size

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frame) and self.names == other.names

    def __hash__(self) -> int:
        return hash(self.names)

    def mask(self, subset: Any) -> int:
        """The bits of a label, of several labels, or of the whole frame (`*` or None)."""
        if isinstance(subset, Frame):
            subset = subset.hypotheses
        if subset is None or (isinstance(subset, str) and subset == "*"):
            return self.whole
        if isinstance(subset, str | int | float):
            subset = (subset,)
        if not isinstance(subset, LabelSet | list | tuple | set | frozenset | Column):
            raise EvlangError(f"expected a set of hypotheses, not {kind_of(subset)}")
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
        labels: list[Any] = list(self.hypotheses)
        codes = np.zeros(chosen.shape[1], np.intp)
        for position in range(1, self.size):
            codes += position * chosen[position]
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

    def mass(self, masses: Mapping[Any, float] | Array, normalized: bool = False) -> Mass:
        """A mass from {set: mass}, from an array of 2ⁿ masses, or from a row of them a case."""
        from evlang.engine.evidence import building

        if isinstance(masses, Mapping):
            entries = [(self.mask(subset), mass) for subset, mass in masses.items()]
            return building.mass_from_entries(self, entries, normalized=normalized)
        return building.mass_from_array(self, masses, normalized)

    def sources(self, masses: Any, normalized: bool = False, case: str | None = None) -> Sources:
        """Sources from an array of shape (sources, 2ⁿ) or (cases, sources, 2ⁿ), or from a table."""
        from evlang.engine.evidence import building, tabular

        if case is None and not (isinstance(masses, Mapping) or hasattr(masses, "columns")):
            return building.sources_from_array(self, masses, normalized)
        return tabular.sources_from_table(self, table_from_python(masses), case, normalized)


def common_frame(frames: Iterable[Frame]) -> Frame:
    first, *others = frames
    for other in others:
        if other is not first and other != first:
            raise EvlangError(
                f"these masses are on different frames: {first.source()} and {other.source()}",
                "declare them `on` the same frame",
            )
    return first
