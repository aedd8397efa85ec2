"""The methods of `modify`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from evlang.engine import working
from evlang.engine.cases import fail, shown_case
from evlang.engine.errors import EvlangError
from evlang.engine.evidence import modification
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.measures import focal_count
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import require_dense
from evlang.library.kinds import Anything, Count
from evlang.library.per_source import for_each_source
from evlang.library.registry import method
from evlang.library.source_working import show_by_source, show_sources


def _each(operand: Sources | Mass, change: Callable[[Sources], Sources]) -> Sources | Mass:
    result = change(Sources.join([operand]) if isinstance(operand, Mass) else operand)
    show_sources("Modified masses", result)
    return result[1] if isinstance(operand, Mass) else result


@method("modify", "modify base sensors", "Ni, Lei and Tang 2020")
def base(sources: Sources | Mass, *, count: Anything = None, all: bool = False) -> Sources | Mass:
    """Gives every non-empty set the mass 1/λ more, and rescales, so that no source rules anything
    out. λ is the number of focal sets in the case, or `count`. A source that has mass on every
    set is left alone, unless `all` is true."""

    def change(s: Sources) -> Sources:
        require_dense(s.frame.size, s.masses.count)
        if count is None:
            counts = s.layout.spread(s.changed(weights=None).per_case(focal_count))
        else:
            s, counts = for_each_source(s, count, "`count`")
        error = EvlangError("λ is 0", "`count` must be above 0, and some mass must be off `{}`")
        notes = fail(s.layout.reduce(np.minimum, counts) == 0, error, s.cases, s.notes)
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
        return s.changed(masses=modification.add_base(s.masses, amounts), notes=notes)

    return _each(sources, change)


@method("modify", "modify discount sensors with rate = [0, 0.5]", "Shafer")
def discount(sources: Sources | Mass, *, rate: Anything) -> Sources | Mass:
    """Moves the share `rate` of each mass to the whole frame: the way to distrust a source.
    `rate` is one number, a list with one for each source, or a record by name."""

    def change(s: Sources) -> Sources:
        s, rates = for_each_source(s, rate, "`rate`", most=1)
        if work := working.listener.get():
            show_by_source(work, "Rates", s, rate=rates)
        return s.changed(masses=modification.discount(s.masses, rates))

    return _each(sources, change)


@method(
    "modify", "modify contextual m with reliability = {c: 0.5}", "Mercier, Quost and Denœux 2008"
)
def contextual(sources: Sources | Mass, *, reliability: dict[str, Any]) -> Sources | Mass:
    """Discounts by how reliable a source is when each hypothesis is the true one. Hypotheses that
    `reliability` does not name have 1."""

    def change(s: Sources) -> Sources:
        for hypothesis, given in reliability.items():
            s, trust = for_each_source(s, given, "`reliability`", most=1)
            s = s.changed(
                masses=modification.discount_context(s.masses, s.frame.mask(hypothesis), trust)
            )
        return s

    return _each(sources, change)


@method("modify", "modify summarize m with keep = 2", "Lowrance, Garvey and Strat")
def summarize(sources: Sources | Mass, *, keep: Count) -> Sources | Mass:
    """Keeps the `keep` − 1 heaviest sets of each source, and gives the rest to their union."""
    return _each(sources, lambda s: s.changed(masses=modification.summarize(s.masses, keep)))
