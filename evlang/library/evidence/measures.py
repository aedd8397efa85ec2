"""Functions on masses."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.engine.evidence import measures
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.building import vacuous_where
from evlang.engine.evidence.conjunction import conflict_of
from evlang.engine.evidence.frame import Frame, common_frame
from evlang.engine.evidence.layout import Layout
from evlang.engine.evidence.mass import Mass, in_reading_order
from evlang.engine.evidence.sampling import random_masses
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import Masses
from evlang.runtime.calls import BATCH
from evlang.runtime.kinds import Count, Share, Size, Subset
from evlang.runtime.lifting import lift
from evlang.runtime.registry import function
from evlang.values.carriers import PerCase
from evlang.values.cases import Cases
from evlang.values.columns import Labels, Numbers
from evlang.values.failures import fail
from evlang.values.labels import LabelSet
from evlang.values.ragged import CaseList, table_for_each
from evlang.values.table import Table
from evlang.values.value import Object, Record, Value

AREA = "Evidence"
_EVERY_SET = Object()
_ENTROPIES = {
    "deng": measures.deng_entropy,
    "nonspecificity": measures.nonspecificity,
    "pignistic": measures.pignistic_entropy,
    "jirousek_shenoy": measures.jirousek_shenoy_entropy,
}


@function(AREA, "focal(m)", sees=BATCH)
def focal(m: Mass | Sources) -> list[LabelSet] | CaseList:
    """The sets that have mass, in the mass or in any of the sources."""
    masses = m.pooled() if isinstance(m, Sources) else m.masses
    sets = masses.focal()
    if not m.cases or np.count_nonzero(masses.values) == sets.shape[1] * m.count:
        return list(map(m.frame.subset, bits.decode(sets)))
    owner, masks, codes, _ = in_reading_order(masses)
    items = PerCase(Labels(codes, list(map(m.frame.subset, masks))), Cases(len(codes)))
    return CaseList(items, np.bincount(owner), m.cases)


def _of_sets(m: Mass, subset: Value, measure: Callable[[Masses, int], Array]) -> Value:
    if subset is not _EVERY_SET:
        return m.by_case(measure(m.masses, m.frame.mask(subset)))
    frame = m.frame
    if frame.size > 8 and m.cases:  # the rows depend on the case
        return lift(lambda one: _of_sets(one, subset, measure), [m])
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
        Table({"set": names, measure.__name__: Numbers(values, computed=True)}), m.cases
    )


@function(AREA, "belief(m, {a, b})", sees=BATCH)
def belief(m: Mass, set: Subset = _EVERY_SET) -> Value:
    """The mass of the non-empty subsets of `set`. Without `set`, a table: of every set, or on more
    than 8 hypotheses of the single hypotheses and the first 1,000 focal sets."""
    return _of_sets(m, set, measures.belief)


@function(AREA, "plausibility(m)", sees=BATCH)
def plausibility(m: Mass, set: Subset = _EVERY_SET) -> Value:
    """The mass of the sets that meet `set`. Without `set`, a table, as for `belief`."""
    return _of_sets(m, set, measures.plausibility)


@function(AREA, "commonality(m, {a, b})", sees=BATCH)
def commonality(m: Mass, set: Subset = _EVERY_SET) -> Value:
    """The mass of the supersets of `set`. Without `set`, a table, as for `belief`."""
    return _of_sets(m, set, measures.commonality)


def require_support(m: Mass) -> None:
    """A case that has all its mass on the empty set fails."""
    if m.masses.of(0).any():
        error = EvlangError("all the mass is on the empty set, so no hypothesis has any support")
        fail(measures.plausibility(m.masses, m.frame.whole) == 0, error, m.cases)


def _by_hypothesis(m: Mass, measure: Callable[[Masses], Array]) -> Record:
    values = m.masses.measure(measure)
    if not (cases := m.cases):
        return dict(zip(m.frame.names, values[:, 0].tolist()))
    return {name: PerCase(Numbers(row, True), cases) for name, row in zip(m.frame.names, values)}


@function(AREA, "pignistic(m)", "Smets", sees=BATCH)
def pignistic(m: Mass) -> Record:
    """The probabilities that result from sharing each mass equally among its set's members."""
    require_support(m)
    return _by_hypothesis(m, measures.pignistic)


@function(AREA, "dsmp(m)", "Dezert and Smarandache", sees=BATCH)
def dsmp(m: Mass, epsilon: Share = 0.001) -> Record:
    """The probabilities that result from sharing each mass in proportion to its members' own
    masses plus `epsilon`."""
    require_support(m)
    return _by_hypothesis(m, lambda masses: measures.dsmp(masses, epsilon))


@function(AREA, "contour(m)", sees=BATCH)
def contour(m: Mass) -> Record:
    """The plausibility of each hypothesis."""
    return _by_hypothesis(m, measures.contour)


@function(AREA, "conflict(sensors)", sees=BATCH)
def conflict(sources: Sources) -> Value:
    """The mass that `combine` finds on the empty set."""
    return sources.by_case(sources.per_case(conflict_of))


@function(AREA, "entropy(m)", "Deng; Dubois and Prade; Jiroušek and Shenoy", sees=BATCH)
def entropy(
    m: Mass, kind: Literal["deng", "nonspecificity", "pignistic", "jirousek_shenoy"] = "deng"
) -> Value:
    """How uncertain a mass is, in bits."""
    return m.by_case(m.masses.measure(_ENTROPIES[kind]) / measures.LN2 + 0.0)


@function(AREA, "distance(sensors.radar, sensors.camera)", "Jousselme", sees=BATCH)
def distance(m1: Mass, m2: Mass) -> Value:
    """Jousselme's distance, from 0 for equal masses to 1."""
    common_frame([m1.frame, m2.frame])
    return m1.by_case(measures.distance(m1.masses, m2.masses))


@function(AREA, "condition(m, {b, c})", sees=BATCH)
def condition(m: Mass, set: Subset) -> Mass:
    """The mass once the truth is known to lie in `set`."""
    mask = m.frame.mask(set)
    within = m.masses.moved(lambda sets: sets & bits.like(mask, sets))
    within = within.with_values(within.values * within.sets.any(axis=0)).normalized()
    error = EvlangError(
        f"the mass rules out {m.frame.subset(mask)}, so it cannot be conditioned on it"
    )
    fail(lost := within.total(within.values) == 0, error, m.cases)
    return Mass(m.frame, vacuous_where(within, lost), m.cases)


@function(AREA, "divergence(sensors.radar, sensors.camera)", "Xiao 2019", sees=BATCH)
def divergence(m1: Mass, m2: Mass) -> Value:
    """The belief Jensen–Shannon divergence, from 0 for equal masses to 1 bit."""
    common_frame([m1.frame, m2.frame])
    return m1.by_case(measures.divergence(m1.masses, m2.masses))


@function(AREA, "random(F, cases = 2, sources = 2, seed = 1, focal = 2)")
def random(
    frame: Frame,
    cases: Count | None = None,
    sources: Count | None = None,
    seed: Size = 0,
    focal: Count | None = None,
) -> Mass | Sources:
    """Masses drawn uniformly over all non-empty sets, or over `focal` random ones. Without
    `sources` it gives a mass, and without `cases` one case. The same `seed` gives the same
    masses."""
    count, width = cases or 1, sources or 1
    masses = random_masses(frame.size, count * width, focal, seed)
    axis = Cases(count) if cases else None
    return (
        Sources(frame, masses, Layout(np.full(count, width)), axis)
        if sources
        else Mass(frame, masses, axis)
    )
