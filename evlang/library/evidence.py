"""Functions on masses."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from evlang.engine.arrays import Array
from evlang.engine.cases import PerCase, fail, first_notes
from evlang.engine.columns import Labels, Numbers
from evlang.engine.errors import EvlangError
from evlang.engine.evidence import measures
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.building import vacuous_where
from evlang.engine.evidence.conjunction import conflict_of
from evlang.engine.evidence.frame import common_frame
from evlang.engine.evidence.mass import Mass, answered
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import Masses
from evlang.engine.labels import LabelSet
from evlang.engine.tables.per_case import table_for_each
from evlang.engine.tables.table import Table
from evlang.library.kinds import Share, Subset
from evlang.library.registry import function

AREA = "Evidence"
_EVERY_SET = object()
_ENTROPIES = {
    "deng": measures.deng_entropy,
    "nonspecificity": measures.nonspecificity,
    "pignistic": measures.pignistic_entropy,
    "jirousek_shenoy": measures.jirousek_shenoy_entropy,
}


@function(AREA, "focal(m)")
def focal(m: Mass | Sources) -> list[LabelSet]:
    """The sets that have mass, in any source or case."""
    notes = m.notes
    if isinstance(m, Sources) and notes is not None:
        notes = notes.pick(m.layout.spread(np.arange(m.count)))
    return list(map(m.frame.subset, bits.decode(answered(m.masses, notes).focal())))


def _of_sets(m: Mass, subset: Any, measure: Callable[[Masses, int], Array]) -> Any:
    if subset is not _EVERY_SET:
        return m.lift(measure(m.masses, m.frame.mask(subset)))
    frame = m.frame
    masks = (
        range(1, frame.whole + 1)
        if frame.size <= 8
        else {*frame.bits.values(), *bits.decode(m.masses.focal()[:, :1000])}
    )
    sets = bits.encode(masks, frame.size)
    ordered = bits.decode(sets[:, bits.reading_order(sets)])
    values = np.array([measure(m.masses, mask) for mask in ordered]).T.ravel()
    names = Labels(np.tile(np.arange(len(ordered)), m.count), list(map(frame.subset, ordered)))
    return table_for_each(
        Table({"set": names, measure.__name__: Numbers(values, computed=True)}), m
    )


@function(AREA, "belief(m, {a, b})")
def belief(m: Mass, set: Subset = _EVERY_SET) -> Any:
    """The mass of the non-empty subsets of `set`. Without `set`, a table: of every set, or on more
    than 8 hypotheses of the single hypotheses and the first 1,000 focal sets."""
    return _of_sets(m, set, measures.belief)


@function(AREA, "plausibility(m)")
def plausibility(m: Mass, set: Subset = _EVERY_SET) -> Any:
    """The mass of the sets that meet `set`. Without `set`, a table, as for `belief`."""
    return _of_sets(m, set, measures.plausibility)


@function(AREA, "commonality(m, {a, b})")
def commonality(m: Mass, set: Subset = _EVERY_SET) -> Any:
    """The mass of the supersets of `set`. Without `set`, a table, as for `belief`."""
    return _of_sets(m, set, measures.commonality)


def decidable(m: Mass) -> Mass:
    """Less the cases that have all their mass on the empty set."""
    empty = m.masses.of(0)
    if not empty.any():
        return m
    error = EvlangError("all the mass is on the empty set, so no hypothesis has any support")
    notes = fail(measures.plausibility(m.masses, m.frame.whole) == 0, error, m.cases, m.notes)
    return Mass(m.frame, m.masses, m.cases, notes)


def _by_hypothesis(m: Mass, measure: Callable[[Masses], Array]) -> dict[str, Any]:
    return dict(zip(m.frame.names, map(m.lift, m.masses.measure(measure))))


@function(AREA, "pignistic(m)", "Smets")
def pignistic(m: Mass) -> dict[str, Any]:
    """The probabilities that result from sharing each mass equally among its set's members."""
    return _by_hypothesis(decidable(m), measures.pignistic)


@function(AREA, "dsmp(m)", "Dezert and Smarandache")
def dsmp(m: Mass, epsilon: Share = 0.001) -> dict[str, Any]:
    """The probabilities that result from sharing each mass in proportion to its members' own
    masses plus `epsilon`."""
    return _by_hypothesis(decidable(m), lambda masses: measures.dsmp(masses, epsilon))


@function(AREA, "contour(m)")
def contour(m: Mass) -> dict[str, Any]:
    """The plausibility of each hypothesis."""
    return _by_hypothesis(m, measures.contour)


@function(AREA, "conflict(sensors)")
def conflict(sources: Sources) -> Any:
    """The mass that `combine` finds on the empty set."""
    return sources.lift(sources.per_case(conflict_of))


@function(AREA, "entropy(m)", "Deng; Dubois and Prade; Jiroušek and Shenoy")
def entropy(
    m: Mass, kind: Literal["deng", "nonspecificity", "pignistic", "jirousek_shenoy"] = "deng"
) -> Any:
    """How uncertain a mass is, in bits."""
    return m.lift(m.masses.measure(_ENTROPIES[kind]) / measures.LN2 + 0.0)


@function(AREA, "distance(sensors.radar, sensors.camera)", "Jousselme")
def distance(m1: Mass, m2: Mass) -> Any:
    """Jousselme's distance, from 0 for equal masses to 1."""
    common_frame([m1.frame, m2.frame])
    values = Numbers(measures.distance(m1.masses, m2.masses), computed=True)
    return PerCase(values, m1.cases, first_notes([m1.notes, m2.notes])) if m1.cases else values[0]


@function(AREA, "condition(m, {b, c})")
def condition(m: Mass, set: Subset) -> Mass:
    """The mass once the truth is known to lie in `set`."""
    mask = m.frame.mask(set)
    within = m.masses.moved(lambda sets: sets & bits.like(mask, sets))
    within = within.with_values(within.values * within.sets.any(axis=0)).normalized()
    error = EvlangError(
        f"the mass rules out {m.frame.subset(mask)}, so it cannot be conditioned on it"
    )
    notes = fail(within.total(within.values) == 0, error, m.cases, m.notes)
    return Mass(m.frame, vacuous_where(within, notes), m.cases, notes)
