"""The methods of `reduce`."""

from evlang.base import working
from evlang.engine.decision.selection import before_ranking
from evlang.engine.rough.reduction import reduct
from evlang.engine.rough.roughsets import RoughTable
from evlang.runtime.kinds import Grain
from evlang.runtime.registry import method
from evlang.values.table import Table


def _reduced(table: Table, rough: RoughTable, by_entropy: bool) -> Table:
    kept, steps = reduct(rough.discrete(), by_entropy)
    if work := working.listener.get():
        if rough.cuts:
            work.show("The table in levels", rough.table)
        rows = [
            {"column": n, "significance": s, "kept": n in kept}
            for n, s in rough.significance().items()
        ]
        work.show("Significance: the share of the positive region lost without a column", rows)
        added = [{"column": name, "confused": pairs} for name, pairs in steps]
        work.show(
            "Columns in the order added, and the ordered pairs of rows still confused",
            added or "none",
        )
    return table.keeping(kept)


@method("reduce", "reduce flu", "Pawlak; Liu, Li and Wang 2016")
def region(table: Table, *, alpha: float = 0.5, levels: Grain = None) -> Table:
    """Keeps a minimal set of columns with the whole positive region. Rows are alike from the
    similarity `alpha`; `levels` first groups each numeric column into that many."""
    table = before_ranking(table)
    return _reduced(table, RoughTable(table, alpha, levels), by_entropy=False)


@method("reduce", "reduce flu using entropy", "Han, Chen, Zhang and Li 2014")
def entropy(table: Table, *, alpha: float = 0.5, levels: Grain = None) -> Table:
    """Keeps a minimal set of columns with the same condition entropy as all of them."""
    table = before_ranking(table)
    return _reduced(table, RoughTable(table, alpha, levels), by_entropy=True)
