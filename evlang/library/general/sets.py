"""Functions on sets of labels. A frame, a list of labels or a single label will do for a set."""

from itertools import chain, combinations

from evlang.base import limits
from evlang.runtime.kinds import Names
from evlang.runtime.registry import function
from evlang.values.labels import LabelSet

AREA = "Sets"


@function(AREA, "union({a, b}, {b, c})")
def union(a: Names, *more: Names) -> LabelSet:
    """The labels that are in any of the sets."""
    return LabelSet(chain(a, *more))


@function(AREA, "intersection({a, b}, {b, c})")
def intersection(a: Names, *more: Names) -> LabelSet:
    """The labels that are in all of the sets."""
    common = set(a).intersection(*more)
    return LabelSet(label for label in a if label in common)


@function(AREA, "difference(F, {a})")
def difference(a: Names, b: Names) -> LabelSet:
    """The labels of `a` that are not in `b`."""
    others = set(b)
    return LabelSet(label for label in a if label not in others)


@function(AREA, "subset({a}, {a, b})")
def subset(a: Names, b: Names) -> bool:
    """Whether every label of `a` is in `b`."""
    return set(a) <= set(b)


@function(AREA, "subsets(F)")
def subsets(a: Names) -> list[LabelSet]:
    """The non-empty subsets, the small ones first."""
    labels = list(dict.fromkeys(a))
    limits.require(len(labels), limits.DENSE_HYPOTHESES, "labels", "go through `focal(m)` instead")
    return [
        LabelSet(some) for size in range(1, len(labels) + 1) for some in combinations(labels, size)
    ]
