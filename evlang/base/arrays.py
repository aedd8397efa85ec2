"""Array types, and the few idioms that several engines share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ROUNDOFF = 2.0**-53
TIE = 1e-12
"""Scores this close are equal."""
CACHE = 2**16
"""How many numbers to work on at a time, so that temporaries stay in the processor's cache."""

# Until a large block has been freed, glibc hands the pages of every such temporary back to the
# system, and fetching them again doubles the time of a job of a few milliseconds. See
# M_MMAP_THRESHOLD in mallopt(3). The block is never touched, so it costs no memory.
np.empty(32 * CACHE)


def slices(count: int, cost: int, budget: int = CACHE) -> Iterator[slice]:
    """Cut `count` items of `cost` numbers each into runs of about `budget` numbers."""
    step = max(1, budget // max(1, cost))
    for start in range(0, max(count, 1), step):
        yield slice(start, min(start + step, count))


def runs(starts: Array, lengths: Array) -> Array:
    """The ranges [start, start + length), one after another."""
    ends = np.cumsum(lengths)
    indices: Array = np.repeat(starts - (ends - lengths), lengths)
    indices += np.arange(len(indices))
    return indices


def starts_of(lengths: Array) -> Array:
    """Where each of these runs starts, when they lie end to end."""
    return np.asarray(np.cumsum(lengths) - lengths)


def by_run(operation: np.ufunc, values: Array, lengths: Array, empty: float) -> Array:
    """The operation over each run of the values, and `empty` for a run that has none."""
    filled = lengths > 0
    if filled.all():
        return operation.reduceat(values, starts_of(lengths), dtype=np.result_type(values, empty))
    result = np.full(len(lengths), empty, np.result_type(values, empty))
    if filled.any():
        result[filled] = by_run(operation, values, lengths[filled], empty)
    return result


def sorted_runs(values: Array, lengths: Array) -> Array:
    """Each run of the values in ascending order, with NaN last."""
    longest = int(lengths.max(initial=0))
    if longest * len(lengths) > 4 * len(values):
        return np.asarray(values[np.lexsort((values, np.arange(len(lengths)).repeat(lengths)))])
    filled = np.arange(longest) < lengths[:, None]  # rows of a matrix sort several times faster
    padded = np.full(filled.shape, np.nan)
    padded[filled] = values
    padded.sort(axis=1)
    return np.asarray(padded[filled])


def first_seen(values: Array) -> tuple[Array, Array]:
    """Number the distinct values in order of appearance: (codes, first position of each code)."""
    count = len(values)
    if (
        values.dtype.kind != "i"
        or not count
        or values.min() < 0
        or values.max() > max(4 * count, 4096)
    ):
        values = np.unique(values, return_inverse=True)[1]
    first = np.full(values.max(initial=-1) + 1, count)
    first[values[::-1]] = np.arange(count - 1, -1, -1)
    positions = np.sort(first[first < count])
    first[values[positions]] = np.arange(len(positions))
    return first[values], positions


def scrambled(codes: Array) -> Array:
    """64 random-looking bits for each code (SplitMix64). Their sum identifies a set of codes."""
    mixed = (codes.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(mixed ^ (mixed >> np.uint64(31)))


def order_by_code(codes: Array) -> Array:
    """The positions, sorted by their codes. NumPy sorts 16-bit numbers in linear time."""
    small = codes.max(initial=0) < 2**16
    return np.argsort(codes.astype(np.uint16) if small else codes, kind="stable")


def positions_by_code(codes: Array) -> list[Array]:
    """For each code 0, 1, …, the positions that have it."""
    return np.split(order_by_code(codes), np.cumsum(np.bincount(codes))[:-1])


def ratio(top: Array, bottom: Array, otherwise: float = 0.0) -> Array:
    """top / bottom, and `otherwise` where the bottom is zero."""
    zero = bottom == 0
    if not zero.any():
        return np.asarray(top / bottom)
    return np.asarray(np.where(zero, otherwise, top / np.where(zero, 1.0, bottom)))


def x_log_x(x: Array) -> Array:
    """x ln x, with 0 ln 0 = 0."""
    result: Array = x + 1e-300
    np.log(result, out=result)
    result *= x
    return result


def leaders(scores: Array) -> Array:
    """Which entries tie for the top score along the first axis."""
    return np.asarray(scores >= scores.max(axis=0) - TIE)


def ranked(scores: Array, tie: float = TIE) -> tuple[Array, Array, Array]:
    """The order, best first, along the last axis; the scores in it; and their ranks (1, 1, 3)."""
    count = scores.shape[-1]
    order = np.argsort(-scores)
    ordered = np.take_along_axis(scores, order, -1)
    tied = ordered[..., :-1] - ordered[..., 1:] <= tie
    ranks = np.tile(np.arange(1, count + 1), (*scores.shape[:-1], 1))
    if tied.any():
        ranks[..., 1:][tied] = 0
        np.maximum.accumulate(ranks, axis=-1, out=ranks)
        # Ties keep their original order. Only the places that take part in one are sorted again.
        involved = np.zeros(scores.shape, bool)
        involved[..., 1:] = tied
        involved[..., :-1] |= tied
        shared = np.flatnonzero(involved)
        groups = (shared - shared % count + ranks.flat[shared]) * count
        order.flat[shared] = np.sort(groups + order.flat[shared]) - groups
        ordered.flat[shared] = scores.flat[shared - shared % count + order.flat[shared]]
    return order, ordered, ranks


def reciprocal_nodes(smallest: float, largest: float, step: float) -> tuple[Array, Array]:
    """Nodes t and weights w with Σ w·exp(−t·s) = 1/s for every s in [smallest, largest].

    This is the trapezoid rule for ∫ exp(−t·s) dt after t = exp(u − e⁻ᵘ) / largest, which makes
    the integrand die doubly exponentially at both ends. Its relative error is near exp(−9/step).
    """
    u = np.arange(-3.5, np.log(36.0) + np.log(largest) - np.log(smallest) + step, step)
    nodes = np.exp(u - np.exp(-u)) / largest
    return nodes, step * nodes * (1 + np.exp(-u))


def some_of(count: int, most: int) -> Array:
    """All positions, or always the same random ones."""
    return (
        np.arange(count) if count <= most else np.random.PCG64(0).random_raw(count).argsort()[:most]
    )


def known_middles(low: Array, high: Array) -> Array:
    """The midpoints of intervals. One with an unknown end counts as its other end."""
    return low if low is high else np.fmin(low, high) / 2 + np.fmax(low, high) / 2
