"""Random masses. They come from a generator's raw bits, which stay the same in every NumPy."""

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.storage import Dense, Masses, build, require_dense


def random_masses(size: int, count: int, focal: int | None, seed: int) -> Masses:
    """Uniform on the simplex of all non-empty sets, or of `focal` different ones for each row."""
    generator = np.random.PCG64(seed)

    def shares(sets: int) -> Array:
        uniform = ((generator.random_raw(count * sets) >> np.uint64(12)) + 0.5) / 2**52
        amounts = -np.log(uniform).reshape(count, sets)
        return np.asarray(amounts / amounts.sum(axis=1, keepdims=True))

    if focal is None:
        require_dense(size, count)
        return Dense(size, np.pad(shares(2**size - 1).T, ((1, 0), (0, 0))))
    if focal >= 2**size:
        raise EvlangError(
            f"the frame has only {2**size - 1:,} non-empty sets, so `focal` cannot be {focal:,}"
        )
    limits.require(
        count * focal * bits.word_count(size), limits.DENSE_MASSES, "masses", "take fewer cases"
    )
    rows = np.arange(count).repeat(focal)
    if 2**size <= 4 * focal:
        shuffled = generator.random_raw(count * (2**size - 1)).reshape(count, -1).argsort(axis=1)
        sets = (shuffled[:, :focal].reshape(1, -1) + 1).astype(np.uint64)
    else:
        sets = _different_sets(generator, size, rows)
    return build(size, count, rows, sets, shares(focal).ravel())


def _different_sets(generator: np.random.PCG64, size: int, rows: Array) -> Array:
    """Sets that are empty, or that their row has already, are drawn again."""
    whole = bits.encode([2**size - 1], size)
    sets, again = np.zeros((len(whole), len(rows)), np.uint64), np.ones(len(rows), bool)
    while count := int(again.sum()):
        sets[:, again] = generator.random_raw(count * len(whole)).reshape(len(whole), -1) & whole
        order, starts = bits.group(rows, sets)
        again[:] = True
        again[np.minimum.reduceat(order, starts)] = False
        again |= ~sets.any(axis=0)
    return sets
