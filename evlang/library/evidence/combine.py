"""The combination rules. Each is a formula on a block of cases; `fuse` does the rest."""

from collections.abc import Callable
from functools import partial

import numpy as np

from evlang.base import limits, working
from evlang.base.errors import EvlangError
from evlang.engine.evidence import canonical
from evlang.engine.evidence.building import vacuous_where
from evlang.engine.evidence.conjunction import conjoin, conjoin_two, unnormalized
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.reasoning import reasoned
from evlang.engine.evidence.redistribution import redistribute
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import Dense, Masses
from evlang.engine.evidence.unions import fills_all_unions, to_unions
from evlang.library.evidence.explaining import (
    show_canonical_weights,
    show_conflict,
    show_operands,
    show_sources,
)
from evlang.library.evidence.per_source import for_each_source
from evlang.runtime.calls import BATCH
from evlang.runtime.kinds import PerSource
from evlang.runtime.registry import OPERATORS, method
from evlang.values.failures import fail
from evlang.values.value import Value


def fuse(
    sources: Sources,
    rule: Callable[[Block], Masses],
    normalizes: bool = False,
    show: Callable[[Sources], object] = show_conflict,
) -> Mass:
    """A rule that normalises leaves no mass in a case in total conflict."""
    show(sources)
    masses = sources.fused(rule)
    if normalizes and not (totals := masses.total(masses.values)).all():
        error = EvlangError(
            "the sources are in total conflict",
            "no hypothesis is possible in all of them; soften them with `modify base`, "
            "or take another rule, such as `using yager`",
        )
        fail(totals == 0, error, sources.cases)
        masses = vacuous_where(masses, totals == 0)
    return Mass(sources.frame, masses, sources.cases)


@method("combine", "combine sensors", "Dempster", sees=BATCH)
def dempster(sources: Sources) -> Mass:
    """Multiplies the masses of every choice of focal sets onto their intersection, and rescales
    what is not empty to sum 1."""
    return fuse(sources, lambda block: conjoin(block).masses, normalizes=True)


def _two_masses(operand: Value) -> Mass | None:
    a, b = operand if type(operand) is list and len(operand) == 2 else (None, None)
    if type(a) is not Mass or type(b) is not Mass or a.cases or b.cases or a.frame is not b.frame:
        return None
    x, y = a.masses, b.masses
    if x.size > 5 or type(x) is not Dense or type(y) is not Dense or working.listener.get():
        return None
    joint = conjoin_two(x, y)
    return None if joint is None else Mass(a.frame, joint)


OPERATORS["combine"].quick = _two_masses


@method("combine", "combine sensors using smets", "Smets", sees=BATCH)
def smets(sources: Sources) -> Mass:
    """Leaves the conflict on the empty set."""
    return fuse(sources, unnormalized)


@method("combine", "combine sensors using yager", "Yager", sees=BATCH)
def yager(sources: Sources) -> Mass:
    """Gives the conflict of all sources together to the whole frame."""
    return fuse(sources, lambda block: unnormalized(block, conflict_to=sources.frame.whole))


@method("combine", "combine sensors using dubois_prade", "Dubois and Prade", sees=BATCH)
def dubois_prade(sources: Sources) -> Mass:
    """Gives each conflicting product to the union of its sets."""
    return fuse(sources, partial(to_unions, cases=sources.count))


@method("combine", "combine sensors using disjunctive", "Dubois and Prade", sees=BATCH)
def disjunctive(sources: Sources) -> Mass:
    """Gives every product to the union of its sets: right if at least one source is."""

    def rule(block: Block) -> Masses:
        if sources.frame.size > limits.DENSE_HYPOTHESES:
            fills_all_unions(block, sources.count)  # refuses at once where those are too many
        return _on_complements(unnormalized)(block)

    return fuse(sources, rule, show=show_operands)


def _on_complements(rule: Callable[[Block], Masses]) -> Callable[[Block], Masses]:
    return lambda block: rule(block._replace(masses=block.masses.complemented())).complemented()


@method("combine", "combine sensors using pcr5", "Smarandache and Dezert", sees=BATCH)
def pcr5(sources: Sources) -> Mass:
    """Returns each conflicting product to its distinct sets, in proportion to the product of the
    masses that the sources gave each."""
    return fuse(sources, lambda block: redistribute(block, by_product=True))


@method("combine", "combine sensors using pcr6", "Martin and Osswald", sees=BATCH)
def pcr6(sources: Sources) -> Mass:
    """Returns each conflicting product to its sets, in proportion to the sum of their masses."""
    return fuse(sources, lambda block: redistribute(block, by_product=False))


def _needing(sources: Sources, mask: int, error: EvlangError) -> Sources:
    """The sources, less the cases in which one has no mass on this set."""
    lacking = sources.masses.of(mask) == 0
    if not lacking.any():
        return sources
    if sources.weights is None:
        bad = sources.layout.reduce(np.logical_or, lacking)
    else:  # only their average is combined
        bad = sources.layout.reduce(np.logical_and, lacking | (sources.weights == 0))
    fail(bad, error, sources.cases)
    return sources.with_masses(sources.masses.plus_at(mask, 1.0 * sources.layout.spread(bad)))


@method("combine", "combine sensors using cautious", "Denœux 2008", sees=BATCH)
def cautious(sources: Sources) -> Mass:
    """For sources that may share evidence: takes the least conjunctive weight of each set, then
    normalises. A source counted twice changes nothing."""
    error = EvlangError(
        "the cautious rule is undefined for a dogmatic mass, one with nothing on `*`",
        "first `modify discount with rate = 0.01`",
    )
    sources = _needing(sources, sources.frame.whole, error)
    return fuse(sources, partial(canonical.cautious, normalize=True), show=show_canonical_weights)


@method(
    "combine",
    "combine [mass {{}: 0.1, a: 0.9}, mass {{}: 0.5, b: 0.5}] using bold",
    "Denœux 2008",
    sees=BATCH,
)
def bold(sources: Sources) -> Mass:
    """The disjunctive counterpart of `cautious`: the least disjunctive weights, not normalised."""
    error = EvlangError(
        "the bold rule is undefined for a mass with nothing on `{}`",
        "give each source a little mass on `{}`, or use `disjunctive`",
    )
    rule = _on_complements(partial(canonical.cautious, normalize=False))
    show = partial(show_canonical_weights, disjunctive=True)
    return fuse(_needing(sources, 0, error), rule, show=show)


@method("combine", "combine sensors using murphy", "Murphy", sees=BATCH)
def murphy(sources: Sources) -> Mass:
    """Dempster's rule on n copies of the average: `weight equal |> combine`."""
    return dempster(sources.weighted(np.ones(sources.masses.count)))


@method("combine", "combine sensors using mean", sees=BATCH)
def mean(sources: Sources) -> Mass:
    """The average of the sources, by their weights if they have any."""
    show_sources("Sources", sources)
    return Mass(sources.frame, sources.average(), sources.cases)


@method(
    "combine",
    "combine sensors using er with reliability = [0.9, 0.6]",
    "Yang and Xu 2013",
    sees=BATCH,
)
def er(sources: Sources, *, reliability: PerSource = None) -> Mass:
    """The evidential reasoning rule. Each source has its weight, equal by default, and a
    `reliability`, by default its weight, which gives the classic ER algorithm. With a
    `reliability`, the values of one `weight given` count as they are, if all lie from 0 to 1."""
    trust = weights = sources.shares()
    if reliability is not None:
        trust = for_each_source(sources, reliability, "`reliability`", most=1)
        weights = weights if sources.stated is None else sources.stated
    show_sources("Sources and weights", sources.with_weights(weights))
    by_blocks = sources.layout.per_block(weights), sources.layout.per_block(trust)
    plain = sources.with_weights(None)

    def rule(block: Block) -> Masses:
        return reasoned(block, *(take(block) for take in by_blocks))

    return fuse(plain, rule, normalizes=True, show=lambda _: None)
