"""The methods of `modify`."""

from collections.abc import Callable

import numpy as np

from evlang.base import working
from evlang.base.errors import EvlangError
from evlang.engine.evidence import modification
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.measures import focal_count
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import require_dense
from evlang.library.evidence.explaining import show_by_source, show_sources, shown_case
from evlang.library.evidence.per_source import for_each_source
from evlang.runtime.calls import BATCH
from evlang.runtime.kinds import Count, Fields, Listed, PerSource
from evlang.runtime.registry import method
from evlang.values.columns import Column
from evlang.values.failures import fail
from evlang.values.labels import LabelSet
from evlang.values.value import Record, Value


def _each(operand: Sources | Mass, change: Callable[[Sources], Sources]) -> Sources | Mass:
    result = change(Sources.join([operand]) if isinstance(operand, Mass) else operand)
    show_sources("Modified masses", result)
    return result.member(1) if isinstance(operand, Mass) else result


@method("modify", "modify base sensors", "Ni, Lei and Tang 2020", sees=BATCH)
def base(sources: Sources | Mass, *, count: PerSource = None, all: bool = False) -> Sources | Mass:
    """Gives every non-empty set the mass 1/λ more, and rescales, so that no source rules anything
    out. λ is the number of focal sets in the case, or `count`. A source that has mass on every
    set is left alone, unless `all` is true."""

    def change(s: Sources) -> Sources:
        require_dense(s.frame.size, s.masses.count)
        if count is None:
            counts = s.layout.spread(s.with_weights(None).per_case(focal_count))
        else:
            counts = for_each_source(s, count, "`count`")
        error = EvlangError("λ is 0", "`count` must be above 0, and some mass must be off `{}`")
        fail(s.layout.reduce(np.minimum, counts) == 0, error, s.cases)
        amounts = 1 / np.maximum(counts, 1e-100)
        if not all:
            amounts[modification.has_every_set(s.masses)] = 0
        if work := working.listener.get():
            show_by_source(
                work,
                f"λ = {counts[s.layout.row(np.array(shown_case(work, s)), 0)]:g}",
                s,
                base=amounts,
            )
        return s.with_masses(modification.add_base(s.masses, amounts))

    return _each(sources, change)


@method("modify", "modify discount sensors with rate = [0, 0.5]", "Shafer", sees=BATCH)
def discount(sources: Sources | Mass, *, rate: PerSource) -> Sources | Mass:
    """Moves the share `rate` of each mass to the whole frame: the way to distrust a source.
    `rate` is one number, a list with one for each source, or a record by name."""

    def change(s: Sources) -> Sources:
        rates = for_each_source(s, rate, "`rate`", most=1)
        if work := working.listener.get():
            show_by_source(work, "Rates", s, rate=rates)
        return s.with_masses(modification.discount(s.masses, rates))

    return _each(sources, change)


@method(
    "modify",
    "modify contextual m with reliability = {c: 0.5}",
    "Mercier, Quost and Denœux 2008",
    sees=BATCH,
)
def contextual(sources: Sources | Mass, *, reliability: Fields | Listed) -> Sources | Mass:
    """Discounts by how reliable a source is when each hypothesis is the true one. Hypotheses that
    `reliability` does not name have 1. It may also be a list or record with such a record for each
    source."""

    def change(s: Sources) -> Sources:
        for hypothesis, given in _by_hypothesis(reliability).items():
            trust = for_each_source(s, given, "`reliability`", most=1)
            s = s.with_masses(
                modification.discount_context(s.masses, s.frame.mask(hypothesis), trust)
            )
        return s

    return _each(sources, change)


def _by_hypothesis(reliability: Record | list[Value] | Column) -> Record:
    """A record for each source, turned into a number for each source under each hypothesis."""
    parts = list(reliability.values() if isinstance(reliability, dict) else reliability)
    records = [part for part in parts if isinstance(part, dict) or part == LabelSet()]
    if isinstance(reliability, dict) and not records:
        return reliability
    if len(records) < len(parts):
        raise EvlangError(
            "`reliability` needs a record by hypothesis, or one such record for each source"
        )
    given = [record if isinstance(record, dict) else {} for record in records]
    each = {h: [record.get(h, 1.0) for record in given] for record in given for h in record}
    return {
        h: dict(zip(reliability, v)) if isinstance(reliability, dict) else v
        for h, v in each.items()
    }


@method("modify", "modify summarize m with keep = 2", "Lowrance, Garvey and Strat", sees=BATCH)
def summarize(sources: Sources | Mass, *, keep: Count) -> Sources | Mass:
    """Keeps the `keep` − 1 heaviest sets of each source, and gives the rest to their union."""
    return _each(sources, lambda s: s.with_masses(modification.summarize(s.masses, keep)))
