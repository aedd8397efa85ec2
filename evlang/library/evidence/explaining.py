"""The tables that `explain` shows for the methods on sources."""

import numpy as np

from evlang.base import working
from evlang.base.arrays import Array
from evlang.base.working import Working
from evlang.engine.evidence import canonical
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.conjunction import conflict_of, conjoin
from evlang.engine.evidence.lattice import smallest_lattice
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.values.carriers import Cased
from evlang.values.columns import Column, Labels, Numbers
from evlang.values.joins import free_name
from evlang.values.labels import label_text
from evlang.values.table import Table
from evlang.values.value import Value

_STEPS_SHOWN = 50


def shown_case(work: Working, value: Cased) -> int:
    """The position of the case whose working `explain` shows."""
    return value.cases.shown(work) if value.cases else 0


def show_by_source(work: Working, title: str, sources: Sources, **figures: Array) -> None:
    """A table of figures, each with one number for every row of the sources."""
    case = shown_case(work, sources)
    rows = sources.layout.row(np.array([case]), np.arange(sources.layout.counts[case]))
    columns = {name: Numbers(values[rows], computed=True) for name, values in figures.items()}
    work.show(title, Table({"source": sources.labels.take(rows), **columns}))


def show_sources(title: str, sources: Sources) -> Sources | None:
    """Show the one case that is being explained, and give it back. None if nobody listens."""
    if not (work := working.listener.get()):
        return None
    one = sources.alone(shown_case(work, sources))
    work.show(title, one)
    return one


def _show(title: str, value: Value) -> None:
    if work := working.listener.get():
        work.show(title, value)


def show_operands(sources: Sources) -> Sources | None:
    """As `show_sources`, and gives what the rule is applied to, less copies beyond those shown."""
    one = show_sources("Sources", sources)
    if one is None or one.weights is None:
        return one
    mean = Mass(one.frame, one.average())
    _show(f"Their weighted average, of which {len(one):,} copies are combined", mean)
    return Sources.join([mean] * min(len(one), _STEPS_SHOWN + 1))


def show_conflict(sources: Sources) -> None:
    if (one := show_operands(sources)) is None:
        return
    so_far, steps = one.member(1).masses, []
    for place in range(2, min(len(one), _STEPS_SHOWN) + 1):
        pair = Sources.join([Mass(one.frame, so_far), one.member(place)])
        steps.append(pair.per_case(conflict_of)[0])
        if not (so_far := pair.fused(lambda block: conjoin(block).masses)).values.any():
            break
    columns = {
        "source": one.labels.take(np.arange(1, len(steps) + 1)),
        "conflict": Numbers(np.array(steps), computed=True),
        "total": Numbers(1 - np.cumprod(1 - np.array(steps)), computed=True),
    }
    cut = f" (the first {_STEPS_SHOWN})" if len(one) > _STEPS_SHOWN else ""
    _show(f"Conflict as each source joins those before it{cut}", Table(columns))


def show_canonical_weights(sources: Sources, disjunctive: bool = False) -> None:
    if (one := show_operands(sources)) is None:
        return
    masses = one.masses.complemented() if disjunctive else one.masses
    lattice = smallest_lattice(masses)
    log_weights = canonical.log_weights(lattice, masses)[0]
    used = np.flatnonzero(log_weights.any(axis=1)).tolist()
    masks = [lattice.masks[i] ^ (one.frame.whole if disjunctive else 0) for i in used]
    order = bits.reading_order(bits.encode(masks, one.frame.size))
    weights = np.exp(log_weights[used][order])
    columns: dict[str, Column] = {"set": Labels(order, list(map(one.frame.spell, masks)))}
    for name, values in [
        *zip(one.labels, weights.T[:_STEPS_SHOWN]),
        ("least", weights.min(axis=1)),
    ]:
        columns[free_name(label_text(name), columns)] = Numbers(values, computed=True)
    _show("Canonical weights, where any is not 1", Table(columns))
