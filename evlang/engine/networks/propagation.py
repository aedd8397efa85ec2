"""The marginal of one variable: planned once on the focal sets, then run on rows of masses.

Nothing is subtracted, and each mass is a mantissa and a power of 2. So no set gets mass by
rounding, and a mass is zero only if it truly is.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array, ratio, slices
from evlang.engine.evidence import sets as bits
from evlang.engine.networks.tree import JoinTree
from evlang.engine.networks.worlds import (
    Domain,
    Family,
    Variable,
    count_worlds,
    domain_of,
    names_in,
)

_NO_POWER = -(2**40)
Floats = tuple[Array, Array]


class _Step(NamedTuple):
    """Sums of runs of products of two earlier results' masses, or of one's own."""

    operands: tuple[tuple[int, Array], ...]
    starts: Array
    lengths: Array


class Message(NamedTuple):
    clique: Domain
    sent: Family


class Plan:
    def __init__(self, tree: JoinTree, families: Sequence[Family], target: Variable) -> None:
        self.steps: list[_Step] = []
        self.messages: list[Message] = []
        # Two further inputs stand for no evidence on the target, and for total conflict.
        everything = bits.encode([2**target.size - 1], target.size)
        self._families = [*families, Family((target,), everything), Family((), bits.encode([1], 1))]
        self._impossible = len(families) + 1
        waiting: dict[Variable | None, list[int]] = defaultdict(list)
        for place, family in enumerate(self._families[:-1]):
            waiting[tree.home(family.domain)].append(place)
        for clique, parent in tree.inward(target):
            if waiting[clique]:
                # The most specific come first, since they leave the fewest different sets.
                joint = reduce(self._combined, sorted(waiting[clique], key=self._vagueness))
                sent = self._projected(joint, (target,) if parent is None else tree.cliques[parent])
                waiting[parent].append(sent)
                self.messages.append(Message(self._families[joint].domain, self._families[sent]))
        (self._result,) = waiting[None]
        self.sets = self._families[self._result].extended((target,))
        self.cost = max((len(step.operands[0][1]) for step in self.steps), default=1)
        del self._families

    def _vagueness(self, place: int) -> float:
        family = self._families[place]
        return float(bits.cardinality(family.sets).mean()) / count_worlds(family.domain)

    def _combined(self, left: int, right: int) -> int:
        a, b = self._families[left], self._families[right]
        domain = domain_of(a.domain, b.domain)
        if (pairs := a.count * b.count * -(-count_worlds(domain) // 512)) > limits.CLIQUE_PAIRS:
            limits.require(
                pairs,
                limits.CLIQUE_PAIRS,
                f"pairs of focal sets on {names_in(domain)}",
                "give their lines fewer focal sets, or put a variable between them",
            )
        meets = (a.extended(domain)[:, :, None] & b.extended(domain)[:, None]).reshape(
            -1, a.count * b.count
        )
        if not len(kept := np.flatnonzero(meets.any(axis=0))):
            return self._impossible
        return self._merged(
            domain, meets.take(kept, axis=1), (left, kept // b.count), (right, kept % b.count)
        )

    def _projected(self, place: int, onto: Domain) -> int:
        family = self._families[place]
        if (domain := tuple(v for v in family.domain if v in onto)) == family.domain:
            return place
        return self._merged(domain, family.projected(domain), (place, np.arange(family.count)))

    def _merged(self, domain: Domain, sets: Array, *operands: tuple[int, Array]) -> int:
        order, starts = bits.group(np.zeros(sets.shape[1], np.intp), sets)
        sources = tuple((place, own[order]) for place, own in operands)
        self.steps.append(_Step(sources, starts, np.diff(starts, append=len(order))))
        self._families.append(Family(domain, sets[:, order[starts]]))
        return len(self._families) - 1

    def run(self, masses: Sequence[Array], count: int) -> tuple[Array, Array]:
        """The normalised masses of `sets` in each row, all 0 in total conflict; and the
        agreement."""
        parts = [
            self._run(
                [own if own.shape[1] == 1 else own[:, rows] for own in masses],
                rows.stop - rows.start,
            )
            for rows in slices(count, self.cost, 2**20)
        ]
        values, agreements = zip(*parts)
        return np.hstack(values), np.concatenate(agreements)

    def _run(self, masses: list[Array], count: int) -> tuple[Array, Array]:
        inputs = [*masses, np.ones((1, 1)), np.zeros((1, 1))]
        held = {place: _split(own, 0) for place, own in enumerate(inputs)}
        for place, step in enumerate(self.steps, len(inputs)):
            (mantissas, powers), *other = (
                [part[rows] for part in held[source]] for source, rows in step.operands
            )
            if other:
                mantissas, powers = mantissas * other[0][0], powers + other[0][1]
            held[place] = _split(*_summed(mantissas, powers, step.starts, step.lengths))
            for source, _ in step.operands:
                if source >= len(inputs):
                    del held[source]
        mantissas, powers = held[self._result]
        values = np.ldexp(mantissas, _small(powers - (top := powers.max(axis=0))))
        total = values.sum(axis=0)
        return np.broadcast_to(ratio(values, total), (len(values), count)), np.broadcast_to(
            np.ldexp(total, _small(top)), count
        )


def _small(powers: Array) -> Array:
    return np.maximum(powers, -1100).astype(np.int32)


def _split(values: Array, powers: Array | int) -> Floats:
    mantissas, more = np.frexp(values)
    return mantissas, np.where(mantissas == 0, _NO_POWER, powers + more.astype(np.int64))


def _summed(mantissas: Array, powers: Array, starts: Array, lengths: Array) -> Floats:
    if len(starts) == len(mantissas):
        return mantissas, powers
    top = np.maximum.reduceat(powers, starts)
    return np.add.reduceat(
        np.ldexp(mantissas, _small(powers - top.repeat(lengths, axis=0))), starts
    ), top
