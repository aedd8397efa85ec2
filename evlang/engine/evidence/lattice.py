"""Families of sets closed under intersection, with their zeta and Möbius transforms.

Combination never leaves such a family. For a small frame it is the power set; for a wide one with
few focal sets it is their closure, which can be tiny. The empty set comes first, the frame last.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array
from evlang.base.errors import LimitError
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.storage import Dense, Masses, Singles, from_matrix, to_matrix


class Lattice:
    """Transforms act on the first axis of an array of shape (sets, rows)."""

    count: int
    masks: Sequence[int]
    depth: int
    """About how many roundings one transform adds to a number."""

    def load(self, masses: Masses) -> Array:
        raise NotImplementedError

    def store(self, values: Array) -> Masses:
        raise NotImplementedError

    def transform(self, name: str, values: Array) -> Array:
        """`above`: sums over supersets, which turn masses into commonalities; `mobius`: its
        inverse; `spill`: the inverse with every sign positive, which bounds its rounding error;
        `below`: sums over subsets."""
        raise NotImplementedError

    def largest_spill(self, q: Array) -> Array:
        """For each row, a bound on every entry of `spill` that is cheaper than the transform."""
        raise NotImplementedError

    def empty_row(self) -> Array:
        """μ(∅, B): what each commonality adds to the mass of the empty set."""
        raise NotImplementedError


def _matrices(inside: Array) -> dict[str, Array]:
    above = inside.astype(float)
    mobius = np.rint(np.linalg.inv(above))
    return {"above": above, "mobius": mobius, "spill": abs(mobius), "below": above.T.copy()}


@lru_cache
def _factors(size: int) -> dict[str, Array]:
    masks = np.arange(2**size)
    return _matrices(masks[:, None] & masks == masks[:, None])


@lru_cache
def _interleaved(size: int, name: str, rows: int) -> Array:
    return np.kron(_factors(size)[name].T, np.eye(rows))


class PowerSet(Lattice):
    def __init__(self, size: int) -> None:
        self.size, self.count, self.depth = size, 2**size, size + 2
        self.masks = range(self.count)

    def load(self, masses: Masses) -> Array:
        return masses.dense().values

    def store(self, values: Array) -> Masses:
        return Dense(self.size, values)

    def transform(self, name: str, values: Array) -> Array:
        """The matrix is a Kronecker power, so it applies a few bits at a time."""
        if self.size <= 5:
            return np.asarray(_factors(self.size)[name] @ values)
        shape, values = values.shape, np.ascontiguousarray(values)
        for done in range(0, self.size, 4):
            step = min(4, self.size - done)
            if (trailing := values.size >> (done + step)) <= 3:
                # One long product beats thousands of tiny ones.
                values = values.reshape(-1, trailing << step) @ _interleaved(step, name, trailing)
            else:
                values = _factors(step)[name] @ values.reshape(2**done, 2**step, -1)
        return values.reshape(shape)

    def largest_spill(self, q: Array) -> Array:
        return np.asarray(q.sum(axis=0))

    def empty_row(self) -> Array:
        return 1.0 - 2 * (np.bitwise_count(np.arange(self.count)) & 1)


class Fan(Lattice):
    """The empty set, the single hypotheses and the frame."""

    def __init__(self, size: int) -> None:
        self.size, self.count, self.depth = size, size + 2, 4
        self.masks = bits.decode(bits.singles(size)[:, :, 0])

    def load(self, masses: Masses) -> Array:
        return (
            masses.values
            if isinstance(masses, Singles)
            else to_matrix(masses, bits.singles(self.size)[:, :, 0])
        )

    def store(self, values: Array) -> Masses:
        return Singles(self.size, values)

    def transform(self, name: str, values: Array) -> Array:
        result = values.copy()
        if name == "below":
            result[1:-1] += values[0]
            result[-1] = values.sum(axis=0)
            return result
        sign = -1 if name == "mobius" else 1
        result[1:-1] += sign * values[-1]
        result[0] += (
            sign * values[1:-1].sum(axis=0) + (1 if name == "above" else self.size - 1) * values[-1]
        )
        return result

    def largest_spill(self, q: Array) -> Array:
        return np.asarray(q.sum(axis=0) + (self.size - 2) * q[-1])

    def empty_row(self) -> Array:
        return np.array([1.0, *[-1.0] * self.size, self.size - 1])


class Closure(Lattice):
    def __init__(self, size: int, masks: list[int]) -> None:
        self.size, self.masks, self.count = size, masks, len(masks)
        self.depth = self.count.bit_length() + 2
        self.sets = bits.encode(masks, size)
        outside = np.any([words[:, None] & ~words for words in self.sets], axis=0)
        self.matrices = _matrices(~outside)

    def load(self, masses: Masses) -> Array:
        return to_matrix(masses, self.sets)

    def store(self, values: Array) -> Masses:
        return from_matrix(self.size, self.masks, values)

    def transform(self, name: str, values: Array) -> Array:
        return np.asarray(self.matrices[name] @ values)

    def largest_spill(self, q: Array) -> Array:
        return np.asarray(self.matrices["spill"].max(axis=0) @ q)

    def empty_row(self) -> Array:
        return np.asarray(self.matrices["mobius"][0])


@lru_cache(maxsize=4)
def _closure(size: int, focal: frozenset[int], most: int) -> Closure | None:
    closed = {0, 2**size - 1}
    for mask in focal:
        closed |= {mask & other for other in closed}
        if len(closed) > most:
            return None
    return Closure(size, sorted(closed))


def closure(masses: Masses, most: int) -> Closure | None:
    """The intersections of the focal sets, unless there are more than `most`."""
    focal = masses.focal()
    if focal.shape[1] > most:
        return None
    return _closure(masses.size, frozenset(bits.decode(focal)), most)


def smallest_lattice(masses: Masses) -> Lattice:
    if isinstance(masses, Singles):
        return Fan(masses.size)
    if masses.size > 5 and (few := closure(masses, min(2**masses.size // 4, limits.CLOSURE))):
        return few
    if masses.size > limits.DENSE_HYPOTHESES:
        raise LimitError(
            f"on more than {limits.DENSE_HYPOTHESES} hypotheses, this rule needs focal sets "
            f"with at most {limits.CLOSURE:,} different intersections",
            "thin the sources with `modify summarize`",
        )
    return PowerSet(masses.size)
