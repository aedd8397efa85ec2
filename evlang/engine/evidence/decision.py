"""From masses to classes and actions, and from known classes to trust in the sources."""

from __future__ import annotations

import numpy as np

from evlang.base.arrays import Array, ratio
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.conjunction import conjoin
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.measures import pignistic
from evlang.engine.evidence.storage import Masses


def class_probabilities(block: Block) -> Array:
    """Dempster's rule, then pignistic probabilities: all zero for a case in total conflict."""
    return pignistic(conjoin(block).masses)


def expected_bounds(m: Masses, values: Array) -> tuple[Array, Array]:
    """The least and the most that can be expected of a number with a value for each hypothesis.

    They give each focal set the least, or the most, of its members' values.
    """
    held = bits.members(m.sets.reshape(len(m.sets), -1), m.size)
    order, said = np.argsort(values), held.any(axis=0)
    least, most = (
        m.where((values[way[held[way].argmax(axis=0)]] * said).reshape(m.sets.shape[1:]))
        for way in (order, order[::-1])
    )
    return least, most


def expected_losses(m: Masses, losses: Array) -> tuple[Array, Array, Array]:
    """For each row and action: the pignistic loss and its bounds. `losses` is (actions,
    hypotheses)."""
    said = m.where(bits.cardinality(m.sets) > 0)
    least, most = ratio(np.array([expected_bounds(m, own) for own in losses]), said).transpose(
        1, 2, 0
    )
    return (losses @ m.measure(pignistic)).T, least, most


def best_rates(probabilities: Array, truth: Array, groups: Array) -> Array:
    """For each group of columns, the rate of discount that gives the least squared error.

    Discounting moves pignistic probabilities straight towards even ones, so that is a projection.
    """
    towards, wanted = 1 / len(probabilities) - probabilities, -probabilities
    wanted[truth, np.arange(len(truth))] += 1
    gain, length = (
        np.bincount(groups, np.einsum("hr,hr->r", towards, v)) for v in (wanted, towards)
    )
    return np.asarray(np.clip(ratio(gain, np.where(length > 1e-24, length, 0)), 0, 1) + 0.0)
