"""Testing a model on labelled rows."""

import numpy as np

from evlang.base import limits
from evlang.base.errors import EvlangError
from evlang.library.tables.rows_and_columns import column_order
from evlang.runtime.holding import require_held
from evlang.runtime.kinds import Levels, Size
from evlang.runtime.registry import function
from evlang.values.columns import (
    Column,
    Numbers,
    joined,
)
from evlang.values.labels import label_text
from evlang.values.table import Table, free_name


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
    """How often each actual class, in the rows, was predicted as each class, in the columns."""
    if len(predicted) != len(actual):
        raise EvlangError(
            f"there are {len(predicted):,} predictions for {len(actual):,} actual classes"
        )
    both = joined([actual, predicted])
    codes, firsts = both.distinct
    limits.require(
        len(firsts),
        limits.HYPOTHESES,
        "classes",
        "`confusion` is for classes, not for measurements",
    )
    count, height = len(actual), int(codes[: len(actual)].max(initial=-1)) + 1
    tally = np.bincount(codes[count:] * height + codes[:count], minlength=len(firsts) * height)
    names = map(label_text, both.take(firsts))
    found = {name: Numbers(row) for name, row in zip(names, tally.reshape(len(firsts), height))}
    key = free_name("actual", found)
    return Table({key: both.take(firsts[:height]), **found}, key=key)
