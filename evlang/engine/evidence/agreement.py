"""How far each source of a case lies from the others."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array, slices
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.storage import Masses

Measure = Callable[[Masses, Masses], Array]


def between(block: Block, measure: Measure, first: Array, second: Array) -> Array:
    """The measure between sources `first[k]` and `second[k]`, with shape (k, cases)."""
    cases = np.arange(block.cases)
    left, right = ((places[:, None] * block.cases + cases).ravel() for places in (first, second))
    return measure(block.masses.take(left), block.masses.take(right)).reshape(-1, block.cases)


def total_to_others(block: Block, measure: Measure) -> Array:
    """For each source and case, the sum of a symmetric measure to the other sources."""
    width, totals = block.width, np.zeros((block.width, block.cases))
    pairs = width * (width - 1) // 2
    limits.require(pairs, limits.PAIRS, "pairs of sources to compare", "use `weight deng`")
    for some in slices(width, block.masses.values.size, 2**19):
        first, second = np.nonzero(np.arange(some.start, some.stop)[:, None] < np.arange(width))
        if len(first):
            values = between(block, measure, first + some.start, second)
            for places in (first + some.start, second):
                cells = (places[:, None] * block.cases + np.arange(block.cases)).ravel()
                totals += np.bincount(cells, values.ravel(), totals.size).reshape(totals.shape)
    return totals
