"""Sets of worlds. A world gives each variable of a domain one of its values."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array, slices
from evlang.base.errors import listing
from evlang.engine.evidence import sets as bits


class Variable(NamedTuple):
    name: str
    size: int
    number: int
    """Its place in the network, by which domains are sorted."""


Domain = tuple[Variable, ...]


def domain_of(*domains: Iterable[Variable]) -> Domain:
    return tuple(sorted(set(chain(*domains)), key=lambda variable: variable.number))


def count_worlds(domain: Domain) -> int:
    return math.prod(variable.size for variable in domain)


def names_in(domain: Domain) -> str:
    return listing(dict.fromkeys(variable.name for variable in domain))


def require_worlds(domain: Domain) -> None:
    if count_worlds(domain) > limits.WORLDS:
        limits.require(
            count_worlds(domain),
            limits.WORLDS,
            f"joint worlds of {names_in(domain)}, which must be taken together,",
            "give them fewer values, or link fewer of them by loops",
        )


def world_places(part: Domain, whole: Domain) -> Array:
    """For each world of the whole, that of the part which it contains."""
    return _places(tuple(v.size if v in part else 1 for v in whole), tuple(v.size for v in whole))


@lru_cache(maxsize=64)
def _places(own: tuple[int, ...], shape: tuple[int, ...]) -> Array:
    return np.broadcast_to(np.arange(math.prod(own)).reshape(own), shape).ravel()


class Family(NamedTuple):
    """Focal sets on a domain, as the bits of its worlds."""

    domain: Domain
    sets: Array

    @property
    def count(self) -> int:  # type: ignore[override]
        return int(self.sets.shape[1])

    def _mapped(self, change: Callable[[Array], Array], worlds: int) -> Array:
        own = count_worlds(self.domain)
        runs = slices(self.count, max(own, worlds), 2**22)
        return np.hstack(
            [bits.from_members(change(bits.members(self.sets[:, some], own))) for some in runs]
        )

    def extended(self, domain: Domain) -> Array:
        """The same sets, which say nothing of the further variables."""
        if domain == self.domain:
            return self.sets
        places = world_places(self.domain, domain)
        return self._mapped(lambda held: held[places], len(places))

    def projected(self, domain: Domain) -> Array:
        """What each set allows of some of the variables."""
        shape = [variable.size for variable in self.domain]
        gone = tuple(axis for axis, variable in enumerate(self.domain) if variable not in domain)
        return self._mapped(
            lambda held: held.reshape(*shape, -1).any(axis=gone).reshape(count_worlds(domain), -1),
            0,
        )


class Evidence(NamedTuple):
    """A line or an observation: `masses[set, row]`, with one column if all rows have the same."""

    family: Family
    masses: Array
    title: str
