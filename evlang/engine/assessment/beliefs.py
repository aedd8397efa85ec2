"""A leaf's cells as beliefs in the grades. What they leave is unassigned, and goes to the frame."""

import math
import re
import unicodedata

import numpy as np

from evlang.base.arrays import Array
from evlang.base.errors import EvlangError, unknown
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.building import DUST
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.models import between_values
from evlang.values.labels import label_text, match
from evlang.values.notation import ends_of
from evlang.values.table import Table
from evlang.values.value import Value, is_number

_PAIR = re.compile(
    r"\s*\(?\s*([^:(),;{}]+?)\s*[:(,=]\s*([-+]?[0-9.]+(?:e-?[0-9]+)?\s*%?)\s*\)?\s*[,;]?"
)
_SPELLINGS = "write a grade, or beliefs such as `good: 0.3, best: 0.6`"


def measured(values: Array, readings: Array) -> Array:
    """As the values of `Singles`. A reading is shared between the two grades beside it."""
    sign, rows = 1 if values[0] < values[-1] else -1, np.arange(len(readings))
    beliefs = np.zeros((len(values) + 2, len(readings)))
    lower, share = between_values(sign * values, sign * readings)
    beliefs[lower + 1, rows], beliefs[lower + 2, rows] = 1 - share, share
    if (missing := np.isnan(readings)).any():
        beliefs[:, missing], beliefs[-1] = 0, missing
    return beliefs


def judged(frame: Frame, data: Table, name: str) -> tuple[Array, Array]:
    """The beliefs of each distinct cell, and which of them each row has."""
    codes, firsts = (column := data.columns[name]).distinct
    beliefs = np.zeros((frame.size + 2, len(firsts)))
    for place, (row, cell) in enumerate(zip(firsts.tolist(), column.take(firsts))):
        try:
            beliefs[1:-1, place] = _beliefs(frame, cell)
        except EvlangError as error:
            raise EvlangError(f"{error.message}, in {data.cell(row, name)}", error.hint) from None
    left = 1 - beliefs.sum(axis=0)
    beliefs[-1] = np.where(left > DUST, left, 0)
    return beliefs, codes


def _beliefs(frame: Frame, cell: Value) -> list[float]:
    beliefs = dict.fromkeys(frame.names, 0.0)
    seen = set()
    for written, amount in _pairs(frame, cell):
        if (grade := match(written, frame.bits)) is None:
            raise unknown("grade", written, frame.names)
        if grade in seen or not (is_number(amount) and amount >= 0):
            raise EvlangError(f"the belief in `{grade}` is given twice, or is no number from 0")
        beliefs[grade] = amount
        seen.add(grade)
    if (total := math.fsum(beliefs.values())) > 1.001:  # less is a printed table's rounding
        raise EvlangError(
            f"the beliefs sum to {total:.10g}, which is over 1",
            "write shares, or percentages with `%`",
        )
    return [belief / max(total, 1) for belief in beliefs.values()]


def _pairs(frame: Frame, cell: Value) -> list[tuple[str, Value]]:
    if isinstance(cell, Mass):
        sets = ((cell.frame.spell(mask), mask) for mask in bits.decode(cell.masses.focal()))
        return [(name, float(cell.masses.of(mask)[0])) for name, mask in sets if name != "*"]
    if cell is None or isinstance(cell, dict):
        return list((cell or {}).items())
    if match(text := label_text(cell), frame.bits) or not re.search("[:(,：（]", text):
        return [(text, 1.0)]
    text = unicodedata.normalize("NFKC", text).strip().removeprefix("{").removesuffix("}")
    if _PAIR.sub("", text).strip():
        raise EvlangError(f"`{label_text(cell)}` cannot be read as beliefs", _SPELLINGS)
    return [(grade, (ends_of(amount) or [None])[0]) for grade, amount in _PAIR.findall(text)]
