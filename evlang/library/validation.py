"""Testing a model on labelled rows."""

import numpy as np

from evlang.engine import limits
from evlang.engine.columns import (
    Column,
    Numbers,
    joined,
)
from evlang.engine.errors import EvlangError
from evlang.engine.labels import label_text
from evlang.engine.tables.table import Table, free_name
from evlang.library.kinds import Levels, Size
from evlang.library.registry import function
from evlang.library.tables import sort_key


@function("Models", "[len(fold.test) for fold in folds(flu, 3)]")
def folds(t: Table, k: Levels, seed: Size = 0) -> list[dict[str, Table]]:
    """`k` records `{train, test}` for cross-validation. Each row is tested once, and each decision
    is spread evenly. The same `seed` gives the same folds."""
    if k > len(t):
        raise EvlangError(f"{k:,} folds need at least {k:,} rows, and the table has {len(t):,}")
    # The raw bits of a generator, unlike its methods, stay the same in every NumPy.
    shuffle = np.random.PCG64(seed).random_raw(len(t))
    order = np.lexsort((shuffle, sort_key(t, t.decision) if t.decision else np.zeros(len(t))))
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
    table = Table({(key := free_name("actual", found)): both.take(firsts[:height]), **found})
    table.key = key
    return table
