"""The mass function, for one case or for many."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from evlang.base.arrays import Array
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.frame import Frame, common_frame, is_one_variable
from evlang.engine.evidence.storage import Masses, stack, to_matrix
from evlang.values.carriers import Cased, CaseRows, PerCase
from evlang.values.cases import Cases
from evlang.values.columns import Labels, Numbers
from evlang.values.failures import failed
from evlang.values.joins import free_name
from evlang.values.labels import WholeFrame

_WIDEST = 64
"""With more focal sets than this, several masses print one focal set a row."""


class Mass(Cased):
    """A mass function: one row of masses for each case."""

    kind = "a mass"
    item_name = "source"

    def __init__(self, frame: Frame, masses: Masses, cases: Cases | None = None) -> None:
        self.frame, self.masses, self.cases = frame, masses, cases

    def _at(self, positions: Array) -> Self:
        return type(self)(self.frame, self.masses.take(positions))

    def concatenate(self, others: Sequence[Self]) -> Self | None:
        frames = [part.frame for part in (self, *others)]
        if not is_one_variable(frames):
            return None
        return type(self)(common_frame(frames), stack([part.masses for part in (self, *others)]))

    def case_rows(self, exact: bool) -> CaseRows:
        if exact or not self.cases:
            return long_columns(self.frame, self.masses, spelt=not exact)
        return mass_columns(self.frame, self.masses)

    def to_numpy(self) -> Array:
        """Shape (2ⁿ,), or (cases, 2ⁿ) with NaN for a case with no answer."""
        values = self.masses.dense().values.T.copy()
        if self.failures:
            values[self.failures.failed] = np.nan
        return values if self.cases else values[0]

    def to_dict(self) -> dict[Any, Any]:
        """The mass of each focal set, which is a tuple of hypotheses."""
        answered = self.masses.scaled(1.0 - failed(self.failures, self.count))
        focal = answered.focal()
        sets = [self.frame.subset(mask).members for mask in bits.decode(focal)]
        values = to_matrix(answered, focal)
        if not self.cases:
            return dict(zip(sets, values[:, 0].tolist()))
        cases = self.cases
        return {
            s: PerCase(Numbers(row, True), cases).under(cases, self.failures)
            for s, row in zip(sets, values)
        }


def mass_columns(frame: Frame, masses: Masses, summarize: bool = False) -> CaseRows:
    """A column for each focal set, if they are few, and the row of masses behind each row.

    Of too many sets, `summarize` keeps the single hypotheses and the frame, and sums the others.
    """
    focal = masses.focal()
    if focal.shape[1] <= _WIDEST:
        figures = dict(zip(map(frame.spell, bits.decode(focal)), to_matrix(masses, focal)))
    elif summarize:
        sizes = bits.cardinality(focal)
        plain = bits.decode(focal[:, (sizes <= 1) | (sizes == frame.size)])
        figures = {frame.spell(mask): masses.of(mask) for mask in plain}
        sizes = bits.cardinality(masses.sets)
        figures[free_name("other sets", figures)] = masses.where((sizes > 1) & (sizes < frame.size))
    else:
        return long_columns(frame, masses, spelt=True)
    return np.arange(masses.count), {n: Numbers(row, computed=True) for n, row in figures.items()}


def long_columns(frame: Frame, masses: Masses, spelt: bool = False) -> CaseRows:
    """The columns `set` and `mass`, and the row of masses behind each row."""
    owner, focal, codes, values = in_reading_order(masses)
    labels = [frame.spell(mask) if spelt else frame.subset(mask) for mask in focal]
    labels = [WholeFrame(frame.hypotheses) if label == "*" else label for label in labels]
    return owner, {"set": Labels(codes, labels), "mass": Numbers(values, computed=True)}


def in_reading_order(masses: Masses) -> tuple[Array, list[int], Array, Array]:
    """For each positive mass its row, the distinct sets, which of them it is on, and its value."""
    entries = masses.sparse()
    focal, codes = bits.distinct(entries.sets)
    position = np.argsort(bits.reading_order(focal))
    order = np.argsort(entries.rows * len(position) + position[codes])
    return entries.rows[order], bits.decode(focal), codes[order], entries.values[order]
