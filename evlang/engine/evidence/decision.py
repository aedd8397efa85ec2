"""From sources about each row of a table to a class for each row."""

from __future__ import annotations

from evlang.base.arrays import Array
from evlang.engine.evidence.conjunction import conjoin
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.measures import pignistic


def class_probabilities(block: Block) -> Array:
    """Dempster's rule, then pignistic probabilities: all zero for a case in total conflict."""
    return pignistic(conjoin(block).masses)
