"""Dubois and Prade's rule: each conflicting product goes to the union of its sets."""

import math
from functools import lru_cache
from itertools import combinations

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.conjunction import conjoin
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.products import singles_product
from evlang.engine.evidence.storage import Masses, Shared, Singles


def fills_all_unions(block: Block, cases: int) -> bool:
    """Whether single hypotheses reach about every union of one from each source.

    `cases` counts those of all blocks, so that a result that is too large is refused at once.
    """
    masses, size, width = block.masses, block.masses.size, block.width * block.copies
    if not (isinstance(masses, Singles) and 1 < width < size and not masses.values[0].any()):
        return False
    count = sum(math.comb(size, members) for members in range(1, min(width, 30) + 1))
    if math.log(count) > width * math.log(np.count_nonzero(masses.values) / masses.count):
        return False
    instead = "use `pcr6` or `yager`, or thin the sources with `modify summarize`"
    limits.require(count, limits.FOCAL_SETS, "focal sets", instead)
    limits.require(count * cases, limits.DENSE_MASSES // 4, "masses", instead)
    return True


def to_unions(block: Block, cases: int) -> Masses:
    if fills_all_unions(block, cases):
        return _of_singles(block.expanded())
    masses, size = block.masses, block.masses.size

    # Beside each set stands its complement, so that intersecting also tracks the union, and one
    # more bit, so that nothing counts as empty.
    def paired(sets: Array) -> Array:
        held = bits.members(sets, size)
        return bits.from_members(np.vstack([held, ~held, np.ones_like(held[:1])]))

    def settled(sets: Array) -> Array:
        meet, outside = np.split(bits.members(sets, 2 * size), 2)
        return bits.from_members(np.where(meet.any(axis=0), meet, ~outside))

    return conjoin(block._replace(masses=masses.moved(paired, 2 * size + 1))).masses.moved(
        settled, size
    )


@lru_cache(maxsize=2)
def _small_sets(size: int, most: int) -> tuple[list[tuple[Array, Array]], Array]:
    """For each size of set from 2, each set's members, and its place among the smaller sets
    without each of them. Also all the sets: the single hypotheses, those, and the frame."""
    single, levels = bits.singles(size)[:, 1:, 0], []
    sets = [single[:, :-1]]
    for count in range(2, most + 1):
        members = np.array([*combinations(range(size), count)]).T
        members = members[:, np.lexsort(members)]  # so that a set's place is Σ C(member, position)
        choose = np.array([[math.comb(n, k) for n in range(size)] for k in range(1, count)])
        without = [
            choose[np.arange(count - 1)[:, None], np.delete(members, i, 0)].sum(axis=0)
            for i in range(count)
        ]
        levels.append((members, np.array(without)))
        sets.append(np.bitwise_or.reduce(single[:, members], axis=1))
    return levels, np.hstack([*sets, single[:, -1:]])[:, :, None]


def _of_singles(block: Block) -> Masses:
    """Only choices of single hypotheses alone can end on a set below the frame that has several."""
    size = block.masses.size
    levels, sets = _small_sets(size, block.width)
    unions = [block.source(0).values[1:-1]]
    for place in range(1, block.width):
        own, before = block.source(place).values[1:-1], unions
        unions = [before[0] * own]
        for smaller, same, (members, without) in zip(before, [*before[1:], None], levels):
            total = np.zeros((members.shape[1], block.cases))
            for member, rest in zip(members, without):
                reached = smaller.take(rest, axis=0)
                if same is not None:
                    reached += same
                reached *= own.take(member, axis=0)
                total += reached
            unions.append(total)
    joint = singles_product(block)
    values = np.concatenate([joint[1:-1], *unions[1:], np.zeros((1, block.cases))])
    left = 1 - values.sum(axis=0)
    values[-1] = np.where(
        (left > 1e-13) & block.masses.values[-1].reshape(block.width, -1).any(axis=0), left, 0
    )
    values[-1] = np.maximum(values[-1], joint[-1])
    return Shared(size, values, sets)
