"""Testing a model on labelled rows."""

import numpy as np

from evlang.base import limits
from evlang.base.errors import EvlangError, plural
from evlang.engine.evidence import measures
from evlang.engine.evidence.decision import best_rates
from evlang.engine.evidence.sources import Sources
from evlang.engine.models import codes_in
from evlang.library.tables.rows_and_columns import column_order
from evlang.runtime.calls import ALL_CASES
from evlang.runtime.holding import require_held
from evlang.runtime.kinds import LIST, Anything, Levels, Size
from evlang.runtime.lifting import across
from evlang.runtime.registry import function
from evlang.values.carriers import as_column, carriers_in
from evlang.values.cases import Cases
from evlang.values.columns import Column, Numbers, joined
from evlang.values.failures import failed
from evlang.values.joins import free_name
from evlang.values.keys import comparable
from evlang.values.ordering import sort_key
from evlang.values.scales import Ladder
from evlang.values.table import Table
from evlang.values.value import Value


@function("Models", "[len(fold.test) for fold in folds(flu, 3)]")
def folds(t: Table, k: Levels, seed: Size = 0) -> list[dict[str, Table]]:
    """`k` records `{train, test}` for cross-validation. Each row is tested once, and each decision
    is spread evenly. The same `seed` gives the same folds."""
    if k > len(t):
        raise EvlangError(f"{k:,} folds need at least {k:,} rows, and the table has {len(t):,}")
    require_held(k * len(t) * len(t.columns))
    # The raw bits of a generator, unlike its methods, stay the same in every NumPy.
    shuffle = np.random.PCG64(seed).random_raw(len(t))
    order = np.lexsort((shuffle, column_order(t, t.decision) if t.decision else np.zeros(len(t))))
    fold = np.empty(len(t), np.intp)
    fold[order] = np.arange(len(t)) % k
    return [
        {"train": t.take(np.flatnonzero(fold != i)), "test": t.take(np.flatnonzero(fold == i))}
        for i in range(k)
    ]


@function("Models", 'confusion(["a", "b", "b"], ["a", "a", "b"])')
def confusion(predicted: Column, actual: Column) -> Table:
    """How often each actual class, in the rows, was predicted as each class, in the columns.
    Numbers and ordered labels are sorted."""
    _require_as_many(predicted, actual)
    both = joined([actual, predicted])
    codes, firsts = both.distinct
    limits.require(
        len(firsts),
        limits.HYPOTHESES,
        "classes",
        "`confusion` is for classes, not for measurements",
    )
    classes, count = both.take(firsts), len(actual)
    height = int(codes[:count].max(initial=-1)) + 1
    tally = np.bincount(codes[count:] * height + codes[:count], minlength=len(firsts) * height)
    order = np.arange(len(firsts))
    if isinstance(classes, Numbers) or isinstance(classes.scale, Ladder):
        order = np.argsort(sort_key(classes), kind="stable")
    rows = order[order < height]
    found = {classes.text(i): Numbers(tally[i * height + rows]) for i in order.tolist()}
    key = free_name("actual", found)
    return Table({key: classes.take(rows), **found}, key=key)


def _require_as_many(predicted: Column, actual: Column) -> None:
    if len(predicted) != len(actual):
        raise EvlangError(
            f"there are {len(predicted):,} predictions for {len(actual):,} actual classes"
        )


def _one_for_each(value: Value, cases: Cases | None, what: str) -> Column:
    """A cell for each case, or each item. A plain list goes with the cases by position."""
    if cases and not isinstance(value, list | Column):
        return as_column(value, cases)
    if carriers_in(value):
        raise EvlangError(f"{what} needs one class for each case, not a list")
    cells = LIST.take(value, what)
    if cases and len(cells) != cases.count:
        raise EvlangError(
            f"{what} has {plural(len(cells), 'item')} for {plural(cases.count, 'case')}"
        )
    return cells


@function("Models", 'accuracy(["a", *, "b", "b"], ["a", "a", "a", "b"])', sees=ALL_CASES)
def accuracy(predicted: Anything, actual: Anything) -> float:
    """The share of all items, or of all cases, that are predicted right. A missing prediction
    counts as a wrong one, and where the actual class is missing nothing is counted."""
    cases = across("accuracy", [predicted, actual])[1] if carriers_in([predicted, actual]) else None
    guesses = _one_for_each(predicted, cases, "`accuracy`")
    truth = _one_for_each(actual, cases, "`actual`")
    _require_as_many(guesses, truth)
    if not (counted := ~truth.missing()).any():
        raise EvlangError("`accuracy` needs at least one actual class")
    ours, theirs = comparable(guesses, truth).distinct[0].reshape(2, -1)
    return float((ours == theirs)[counted].mean())


@function(
    "Models", 'discounts(batch, ["a", "a"])', "Elouedi, Mellouli and Smets 2004", sees=ALL_CASES
)
def discounts(sources: Sources, truth: Anything) -> dict[str, float]:
    """For each source, the rate for `modify discount` that gives its pignistic probabilities the
    least squared error over all cases. Cases with no answer or no `truth` are left out."""
    cases = across("discounts", sources)[1]
    classes = _one_for_each(truth, cases, "`truth`")
    codes = codes_in(classes, sources.frame.names)
    if (codes == -2).any():
        sources.frame.mask(classes.text(int(codes.argmin())))  # which names the unknown label
    codes = sources.layout.spread(np.where(failed(sources.failures, cases.count), -1, codes))
    names, which = sources.distinct_labels(), sources.labels.distinct[0]
    if not (
        times := np.bincount(which[rows := np.flatnonzero(codes >= 0)], minlength=len(names))
    ).all():
        raise EvlangError(f"no case with the source `{names[times.argmin()]}` has a `truth`")
    probabilities = sources.masses.take(rows).measure(measures.pignistic)
    return dict(zip(names, best_rates(probabilities, codes[rows], which[rows]).tolist()))
