"""The functions of rough-set theory."""

from typing import Literal

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array, positions_by_code
from evlang.base.errors import unknown
from evlang.engine.rough.discretization import apply_cuts, find_cuts
from evlang.engine.rough.reduction import all_reducts
from evlang.engine.rough.roughsets import RoughTable
from evlang.engine.rough.similarity import partition
from evlang.runtime.kinds import Anything, Grain, Levels
from evlang.runtime.registry import function
from evlang.values.columns import Labels, Numbers
from evlang.values.joins import free_name
from evlang.values.labels import LabelSet, label_text
from evlang.values.table import Table
from evlang.values.value import Value

AREA = "Rough sets"


def _listed(pairs: int) -> None:
    limits.require(
        pairs, limits.LISTED_PAIRS, "pairs of rows to list", "take some rows with `head` or `where`"
    )


@function(AREA, "similarity(fill faults)")
def similarity(t: Table, alpha: float = 0.5, levels: Grain = None) -> Table:
    """The similarity of every two rows: the least, over the columns, of overlap ÷ union."""
    _listed(len(t) ** 2)
    rough, rows = RoughTable(t, alpha, levels), np.arange(len(t))
    matrix = rough.relation(rough.names).similarities(rows, rows)
    columns = {label_text(key): Numbers(row, computed=True) for key, row in zip(t.keys, matrix)}
    key = free_name(t.key or "row", columns)
    return Table({key: t.keys, **columns}).with_roles(key=key)


@function(AREA, "classes(flu)")
def classes(t: Table, alpha: float = 0.5, levels: Grain = None) -> Table:
    """For each row, the keys of the rows whose similarity to it is at least `alpha`."""
    rough, rows = RoughTable(t, alpha, levels), np.arange(len(t))
    relation = rough.relation(rough.names)
    _, firsts, codes = np.unique(
        partition(relation.attributes, len(t)), return_index=True, return_inverse=True
    )
    if relation.loose:
        _listed(int(rough.class_sizes[firsts].sum()))
        members = [
            np.flatnonzero(flags) for block in relation.matches(firsts, rows) for flags in block
        ]
    else:
        members = positions_by_code(codes)
    key, keys = t.key or "row", t.keys
    sets = Labels(codes, [LabelSet(keys.take(group)) for group in members])
    return Table({key: keys, free_name("class", [key]): sets}).with_roles(key=key)


def _in_class(t: Table, decision: Value, alpha: float, levels: Grain) -> tuple[Array, Array]:
    """For each row, how many of its class have this decision, and how many there are."""
    rough = RoughTable(t, alpha, levels)
    column = rough.decision.column
    if (row := column.find(decision)) is None:
        raise unknown(
            "decision", label_text(decision), map(label_text, column.take(column.distinct[1]))
        )
    chosen = 1.0 * (rough.decision.codes == rough.decision.codes[row])
    return rough.relation(rough.names).class_totals(chosen), rough.class_sizes


@function(AREA, 'lower(flu, "yes")')
def lower(t: Table, decision: Anything, alpha: float = 0.5, levels: Grain = None) -> LabelSet:
    """The keys of the rows whose whole class has this decision."""
    agreeing, sizes = _in_class(t, decision, alpha, levels)
    return LabelSet(t.keys.take(np.flatnonzero(agreeing == sizes)))


@function(AREA, 'upper(select(flu, {fever}), "yes")')
def upper(t: Table, decision: Anything, alpha: float = 0.5, levels: Grain = None) -> LabelSet:
    """The keys of the rows whose class has this decision at all."""
    return LabelSet(t.keys.take(np.flatnonzero(_in_class(t, decision, alpha, levels)[0])))


@function(AREA, "dependency(select(flu, {fever}))")
def dependency(t: Table, alpha: float = 0.5, levels: Grain = None) -> float:
    """The share of the rows that are in the positive region: those whose class has one decision."""
    return float(RoughTable(t, alpha, levels).region.mean())


@function(AREA, "significance(flu)")
def significance(t: Table, alpha: float = 0.5, levels: Grain = None) -> dict[str, float]:
    """For each column, the share of the positive region that is lost without it."""
    return RoughTable(t, alpha, levels).discrete().significance()


@function(AREA, "reducts(flu)")
def reducts(t: Table, alpha: float = 0.5, levels: Grain = None) -> list[LabelSet]:
    """Every minimal set of columns with the whole positive region, the smallest first."""
    return list(map(LabelSet, all_reducts(RoughTable(t, alpha, levels).discrete())))


@function(AREA, "core(flu)")
def core(t: Table, alpha: float = 0.5, levels: Grain = None) -> LabelSet:
    """The columns that are in every reduct."""
    return LabelSet(name for name, share in significance(t, alpha, levels).items() if share > 0)


@function(AREA, "class_entropy(flu)", "Han, Chen, Zhang and Li 2014")
def class_entropy(t: Table, alpha: float = 0.5, levels: Grain = None) -> float:
    """H = −mean log₂(|class| / n)."""
    return RoughTable(t, alpha, levels).entropy(graded=False)


@function(AREA, "generalized_entropy(fill faults)", "Han, Chen, Zhang and Li 2014")
def generalized_entropy(t: Table, alpha: float = 0.5, levels: Grain = None) -> float:
    """H′ = −mean log₂(Σ similarity / n)."""
    return RoughTable(t, alpha, levels).entropy(graded=True)


@function(AREA, "condition_entropy(select(flu, {fever}))", "Han, Chen, Zhang and Li 2014")
def condition_entropy(t: Table, alpha: float = 0.5, levels: Grain = None) -> float:
    """E = Σ (rows of a row's class with another decision) / n²."""
    return RoughTable(t, alpha, levels).condition_entropy()


@function(AREA, "discretize(offers, 3)", "Liu, Li and Wang 2016; Fayyad and Irani")
def discretize(
    t: Table,
    levels: Levels | None = None,
    method: Literal["nearest", "width", "frequency", "mdl"] = "nearest",
) -> Table:
    """Levels 1, 2, … in place of each numeric condition: the nearest of evenly spaced levels, bins
    of equal width or of equal count, or the cuts that the decision justifies (`levels` is then an
    optional maximum)."""
    return apply_cuts(t, find_cuts(t, levels, method))
