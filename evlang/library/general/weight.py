"""The methods of `weight`, on sources and on a table's criteria."""

from typing import Literal

import numpy as np

from evlang.base import working
from evlang.base.arrays import Array, ratio
from evlang.base.errors import EvlangError
from evlang.engine.decision import weighting
from evlang.engine.decision.selection import criterion_names, options_of
from evlang.engine.evidence import measures
from evlang.engine.evidence.agreement import total_to_others
from evlang.engine.evidence.sources import Sources
from evlang.library.evidence.explaining import show_by_source
from evlang.library.evidence.per_source import for_each_source, stated_weights
from evlang.runtime.calls import BATCH
from evlang.runtime.kinds import Anything, PerSource, Positive
from evlang.runtime.registry import method
from evlang.values.columns import Numbers
from evlang.values.table import Table


def _weighted(
    sources: Sources, weights: Array, title: str = "Weights", **figures: Array
) -> Sources:
    result = sources.weighted(weights)
    if work := working.listener.get():
        show_by_source(work, title, result, **figures, weight=result.shares())
    return result


@method("weight", "weight deng sensors", "Ni, Lei and Tang 2020", sees=BATCH)
def deng(sources: Sources, *, base: Positive | None = None) -> Sources:
    """In proportion to the information volume exp(E), where E is the Deng entropy in natural
    logarithms, or in those to `base`."""
    if base is not None and base <= 1:
        raise EvlangError("the `base` of a logarithm must be above 1")
    entropy = sources.masses.measure(measures.deng_entropy)
    entropy /= np.log(base) if base else 1
    huge = entropy.max() > 300
    volume = np.exp(
        entropy - sources.layout.spread(sources.layout.reduce(np.maximum, entropy))
        if huge
        else entropy
    )
    figures = {"entropy": entropy} | ({} if huge else {"volume": volume})
    return _weighted(sources, volume, "Deng entropies, information volumes and weights", **figures)


@method("weight", "weight jousselme [m, m, sensors.radar]", "Deng Yong 2004", sees=BATCH)
def jousselme(sources: Sources) -> Sources:
    """In proportion to the support Σ (1 − distance) from the other sources."""
    layout = sources.layout
    distances = sources.per_source(lambda block: total_to_others(block, measures.distance))
    support = layout.spread(layout.counts - 1.0) - distances
    support[support < 1e-12] = 0
    alone = layout.spread(layout.reduce(np.add, support) == 0)  # then none is more credible
    return _weighted(
        sources, support + alone, "Support from the other sources, and weights", support=support
    )


@method("weight", "weight divergence [m, m, sensors.radar]", "Xiao 2019", sees=BATCH)
def divergence(sources: Sources) -> Sources:
    """In inverse proportion to the mean belief Jensen–Shannon divergence from the other sources."""
    layout = sources.layout
    totals = sources.per_source(lambda block: total_to_others(block, measures.divergence))
    mean = ratio(totals, layout.spread(layout.counts - 1.0))
    weights = ratio(layout.spread(layout.reduce(np.minimum, mean)), mean, 1.0)
    return _weighted(sources, weights, "Mean divergences and weights", divergence=mean)


@method("weight", "weight equal sensors", sees=BATCH)
def equal(sources: Sources) -> Sources:
    """Equal weights. `combine` then averages the sources, which it does not do without weights."""
    return _weighted(sources, np.ones(sources.masses.count))


@method("weight", "weight given sensors with values = {radar: 3, camera: 1}", sees=BATCH)
def given(sources: Sources, *, values: PerSource) -> Sources:
    """Weights from a list, or from a record by name, rescaled to sum 1. Only `er` with a
    `reliability` takes them as they are, if all lie from 0 to 1."""
    stated = for_each_source(sources, values, "`values`")
    result = _weighted(sources, stated)
    return result if sources.weights is not None else result.remembering(stated)


def _weighted_table(
    table: Table, weights: Array, title: str = "Weights", **figures: Array
) -> Table:
    table = options_of(table)
    result = weighting.weighted(table, criterion_names(table), weights)
    if work := working.listener.get():
        rows = result.weight_rows(result.weights or {}).columns
        shown = {name: Numbers(values, computed=True) for name, values in figures.items()}
        work.show(title, Table({"criterion": rows["criterion"], **shown, **rows}))
    return result


@method("weight", "weight entropy offers", "Liu, Li and Wang 2016")
def entropy(table: Table, *, scale: Literal["minmax", "none"] = "minmax") -> Table:
    """In proportion to 1 − e, where e is the entropy of a criterion's values, rescaled to [0, 1]
    unless `scale` is "none". A criterion that tells rows apart weighs more."""
    divergences = weighting.divergences(weighting.spread_out(table), scale == "minmax")
    return _weighted_table(table, divergences, "Entropies and weights", entropy=1 - divergences)


@method("weight", "weight critic offers", "Diakoulaki, Mavrotas and Papayannakis")
def critic(table: Table) -> Table:
    """In proportion to a criterion's deviation times its contrast Σ (1 − correlation) with the
    others, so that criteria that repeat each other weigh less."""
    sigma, contrast = weighting.critic(weighting.spread_out(table))
    return _weighted_table(
        table,
        sigma * contrast,
        "Deviations, contrasts and weights",
        deviation=sigma,
        contrast=contrast,
    )


@method(
    "weight",
    """
    weight ahp offers with pairs = {
      | criterion | price | quality |
      | price     | 1     | 1/3     |
      | quality   |       | 1       |
    }
    """,
    "Saaty",
)
def ahp(table: Table, *, pairs: Table, max_ratio: float = 0.1) -> Table:
    """From judgements of how many times more a row's criterion matters than a column's. An empty
    cell is the reciprocal of its mirror; if both are empty, the other comparisons settle it. A
    consistency ratio above `max_ratio` is refused."""
    weights, consistency = weighting.ahp(criterion_names(options_of(table)), pairs)
    if consistency > max_ratio + 1e-12:
        raise EvlangError(
            "the comparisons contradict each other: "
            f"their consistency ratio is {consistency:.3f}, above {max_ratio:g}",
            "revise them, or raise `max_ratio`",
        )
    return _weighted_table(
        table, weights, f"The principal eigenvector; the consistency ratio is {consistency:.4f}"
    )


@method("weight", "weight equal offers", name="equal")
def equal_criteria(table: Table) -> Table:
    """Equal weights for the criteria, which is also what an unweighted table has."""
    return _weighted_table(table, np.ones(len(criterion_names(options_of(table)))))


@method("weight", "weight given offers with values = {price: 2, quality: 1}", name="given")
def given_criteria(table: Table, *, values: Anything) -> Table:
    """Weights for the criteria from a list, or from a record by name, rescaled to sum 1."""
    return _weighted_table(
        table, stated_weights(values, criterion_names(options_of(table)), "criterion", "`values`")
    )
