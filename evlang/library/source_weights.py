"""The methods of `weight` on sources."""

import numpy as np

from evlang.engine import working
from evlang.engine.arrays import Array, ratio
from evlang.engine.errors import EvlangError
from evlang.engine.evidence import measures
from evlang.engine.evidence.agreement import total_to_others
from evlang.engine.evidence.sources import Sources
from evlang.library.kinds import Anything, Positive
from evlang.library.per_source import for_each_source
from evlang.library.registry import method
from evlang.library.source_working import show_by_source


def _weighted(
    sources: Sources, weights: Array, title: str = "Weights", **figures: Array
) -> Sources:
    result = sources.weighted(weights)
    if work := working.listener.get():
        show_by_source(work, title, result, **figures, weight=result.shares())
    return result


@method("weight", "weight deng sensors", "Ni, Lei and Tang 2020")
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


@method("weight", "weight jousselme [m, m, sensors.radar]", "Deng Yong 2004")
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


@method("weight", "weight divergence [m, m, sensors.radar]", "Xiao 2019")
def divergence(sources: Sources) -> Sources:
    """In inverse proportion to the mean belief Jensen–Shannon divergence from the other sources."""
    layout = sources.layout
    totals = sources.per_source(lambda block: total_to_others(block, measures.divergence))
    mean = ratio(totals, layout.spread(layout.counts - 1.0))
    weights = ratio(layout.spread(layout.reduce(np.minimum, mean)), mean, 1.0)
    return _weighted(sources, weights, "Mean divergences and weights", divergence=mean)


@method("weight", "weight equal sensors")
def equal(sources: Sources) -> Sources:
    """Equal weights. `combine` then averages the sources, which it does not do without weights."""
    return _weighted(sources, np.ones(sources.masses.count))


@method("weight", "weight given sensors with values = {radar: 3, camera: 1}")
def given(sources: Sources, *, values: Anything) -> Sources:
    """Weights from a list, or from a record by name, rescaled to sum 1."""
    return _weighted(*for_each_source(sources, values, "`values`"))
