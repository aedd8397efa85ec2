"""Checked masses from what users write: literals and arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal

import numpy as np

from evlang.base.arrays import ROUNDOFF, Array, slices
from evlang.base.errors import EvlangError
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.layout import Layout
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import (
    Dense,
    Masses,
    Singles,
    from_matrix,
    require_dense,
    suits_dense,
)
from evlang.values.carriers import PerCase, cases_of
from evlang.values.cases import Cases
from evlang.values.columns import Numbers
from evlang.values.failures import fail
from evlang.values.labels import label_text
from evlang.values.value import Object, Value, is_number, kind_of

REST = Object()
"""Stands for what the other masses of a literal leave."""
DUST = 8 * ROUNDOFF
_PRINTED = 0.001 + 1e-12
"""How far from 1 the sum of a printed, rounded row may be."""

Fault = tuple[Array, Callable[[int], EvlangError]]


def faults(
    masses: Masses, totals: Array, normalized: bool, whose: Callable[[int], str], keyword: str
) -> list[Fault]:
    """For each way to be wrong that some rows are: those rows, and the error for one of them."""
    values = masses.values

    def negative(row: int) -> EvlangError:
        least = masses.take(np.array([row])).values.min()
        return EvlangError(
            f"the masses{whose(row)} include {least:.10g}: a mass cannot be negative"
        )

    def wrong_sum(row: int) -> EvlangError:
        total = totals[row]
        if not np.isfinite(total):
            return EvlangError(f"the masses{whose(row)} include a missing or infinite one")
        if total == 0:
            return EvlangError(f"the masses{whose(row)} are all zero", "total ignorance is `*: 1`")
        hint = f"write `{keyword}` to rescale them"
        if total < 1:
            place = "`*: rest`" if keyword.startswith("mass") else "it under `*`"
            hint = f"add {place} to leave {1 - total:.10g} undecided, or write `{keyword}`"
            hint += " or `incomplete`" * (keyword == "normalized")
        return EvlangError(f"the masses{whose(row)} sum to {total:.10g}, not 1", hint)

    found: list[Fault] = []
    if not values.min(initial=0) >= 0:
        found.append((masses.total(values < 0) > 0, negative))
    off = abs(totals - 1)
    if not off.max() <= 1e-12:
        rounded = (off <= 1e-12) | ((off <= _PRINTED) & (masses.total(values > 0) > 1))
        found.append((~(np.isfinite(totals) & (totals > 0) if normalized else rounded), wrong_sum))
    return found


def rescaled(masses: Masses, totals: Array | None = None) -> Masses:
    """With sums of 1. Rows that are right but for dust keep the very numbers that were written."""
    totals = masses.total(masses.values) if totals is None else totals
    off = abs(totals - 1) > (DUST if masses.size <= 5 else 16 * DUST)  # longer sums round more
    if not off.any():
        return masses
    return masses.with_values(masses.values / masses.spread(np.where(off, totals, 1.0)))


def checked(masses: Masses, normalized: bool, whose: Callable[[int], str], keyword: str) -> Masses:
    with np.errstate(invalid="ignore", over="ignore"):
        for rows, error in faults(
            masses, totals := masses.total(masses.values), normalized, whose, keyword
        ):
            if rows.any():
                raise error(int(np.argmax(rows)))
    return rescaled(masses, totals)


def vacuous_where(masses: Masses, lost: Array) -> Masses:
    """With a stand-in for each row that has no answer, so that later steps meet no NaN."""
    if not lost.any():
        return masses
    cleared = masses.with_values(np.where(masses.spread(lost), 0.0, masses.values))
    return cleared.plus_at(2**masses.size - 1, 1.0 * lost)


def mass_from_entries(
    frame: Frame,
    entries: Sequence[tuple[int, Value]],
    name: str = "",
    normalized: bool = False,
    adding: bool = False,
) -> Mass:
    """A mass from (set, mass) pairs. A mass may be a number for each case, or REST.

    With `adding`, a set may come several times.
    """
    masks = [mask for mask, _ in entries]
    if (repeats := len(set(masks)) < len(masks)) and not adding:
        twice = next(mask for mask in masks if masks.count(mask) > 1)
        raise EvlangError(f"the set `{frame.spell(twice)}` is written twice", "give it one mass")
    amounts = [amount for _, amount in entries]
    if frame.size <= 5 and not repeats and (plain := _plainly_right(frame, masks, amounts)):
        return plain
    cases = cases_of(amounts)
    values, rests = np.zeros((len(masks), cases.count if cases else 1)), []
    for position, amount in enumerate(amounts):
        if amount is REST:
            rests.append(position)
        elif is_number(amount):
            values[position] = amount
        elif isinstance(amount, PerCase) and isinstance(amount.column, Numbers):
            values[position] = amount.column.values
            fail(amount.column.missing(), _no_number(frame, masks[position], None), cases)
        else:
            raise _no_number(frame, masks[position], amount)
    if len(rests) > 1:
        raise EvlangError("only one set can take the `rest`")
    if rests:
        rest = 1 - values.sum(axis=0) if cases else np.array([_decimal_rest(values[:, 0].tolist())])
        values[rests[0]] = np.where(rest > DUST / 2, rest, 0)
    if repeats:
        sums: dict[int, Array] = {}
        for mask, row in zip(masks, values):
            sums[mask] = sums[mask] + row if mask in sums else row
        masks, values = list(sums), np.array(list(sums.values()))
    return checked_mass(frame, from_matrix(frame.size, masks, values), cases, name, normalized)


def checked_mass(
    frame: Frame, masses: Masses, cases: Cases | None, name: str, normalized: bool
) -> Mass:
    """A case whose masses are wrong fails."""
    whose = f" of `{name}`" if name else ""
    keyword = f"mass {name} normalized = …" if name else "mass normalized {…}"
    lost = np.zeros(masses.count, bool)
    for rows, error in faults(
        masses, masses.total(masses.values), normalized, lambda row: whose, keyword
    ):
        fail(rows, error, cases)
        lost |= rows
    return Mass(frame, rescaled(vacuous_where(masses, lost)), cases)


def _no_number(frame: Frame, mask: int, amount: Value) -> EvlangError:
    return EvlangError(f"the mass of `{frame.spell(mask)}` is {kind_of(amount)}, not a number")


def _plainly_right(frame: Frame, masks: list[int], amounts: list[Value]) -> Mass | None:
    """Scripts build thousands of small masses, and checks on arrays would cost ten times more."""
    numbers = [x for x in amounts if type(x) is float and 0 <= x <= 1]
    if len(numbers) + (REST in amounts) != len(masks):
        return None
    rest = _decimal_rest(numbers) if len(numbers) < len(masks) else 0.0
    if 0 < rest <= DUST or not _are_masses([*numbers, rest]):
        return None
    values = np.zeros((2**frame.size, 1))
    for mask, amount in zip(masks, amounts):
        values[mask, 0] = amount if isinstance(amount, float) else rest
    return Mass(frame, Dense(frame.size, values))


def _are_masses(numbers: list[float]) -> bool:
    return abs(sum(numbers) - 1) <= DUST and min(numbers) >= 0


def _decimal_rest(masses: list[float]) -> float:
    """As on paper: the rest of 0.5, 0.2 and 0.1 is 0.2, not 0.19999999999999996."""
    return float(1 - sum(Decimal(repr(mass)) for mass in masses if abs(mass) < 1e9))


def mass_from_array(frame: Frame, given: object, normalized: bool) -> Mass:
    if (
        frame.size <= 5
        and type(given) is np.ndarray
        and given.shape == (2**frame.size,)
        and given.dtype == float
        and _are_masses(given.tolist())
    ):
        return Mass(frame, Dense(frame.size, given[:, None].copy()))
    array = _subset_masses(frame, given, (1, 2), "(2**n,) or (cases, 2**n)")
    cases = Cases(len(array)) if array.ndim == 2 else None
    masses = _stored(frame, array.reshape(-1, 1, array.shape[-1]))

    def whose(row: int) -> str:
        return f" of case {row + 1}" if cases else ""

    return Mass(frame, checked(masses, normalized, whose, "normalized=True"), cases)


def sources_from_array(frame: Frame, given: object, normalized: bool) -> Sources:
    array = _subset_masses(frame, given, (2, 3), "(sources, 2**n) or (cases, sources, 2**n)")
    cases = Cases(len(array)) if array.ndim == 3 else None
    array = array.reshape(-1, *array.shape[-2:])
    count, width, _ = array.shape

    def whose(row: int) -> str:
        return f" of source {row // count + 1}" + (f" in case {row % count + 1}" if cases else "")

    masses = checked(_stored(frame, array), normalized, whose, "normalized=True")
    return Sources(frame, masses, Layout(np.full(count, width)), cases)


def sources_from_probabilities(frame: Frame, given: object, normalized: bool) -> Sources:
    shapes = f"(samples, classes) or (samples, sources, classes), with {frame.size} classes"
    if hasattr(given, "columns") and set(names := list(map(label_text, given.columns))) == set(
        frame.names
    ):
        given = np.asarray(given)[:, list(map(names.index, frame.names))]
    array = _numbers(given, (2, 3), frame.size, shapes)
    count, width, size = (array := array.reshape(len(array), -1, frame.size)).shape
    values = np.empty((size + 2, width, count))
    values[0] = values[-1] = 0
    _transpose(array, values[1:-1])
    singles = Singles(size, values.reshape(size + 2, -1))

    def whose(row: int) -> str:
        return f" of source {row // count + 1}" * (width > 1) + f" in sample {row % count + 1}"

    masses = checked(singles if size > 2 else singles.dense(), normalized, whose, "normalized=True")
    return Sources(frame, masses, Layout(np.full(count, width)), Cases(count))


def _subset_masses(frame: Frame, given: object, ranks: tuple[int, int], shapes: str) -> Array:
    require_dense(frame.size, 1)
    return _numbers(given, ranks, 2**frame.size, f"{shapes}, where 2**n = {2**frame.size}")


def _numbers(given: object, ranks: tuple[int, int], last: int, shapes: str) -> Array:
    try:
        array = np.asarray(given, float)
    except (TypeError, ValueError) as error:
        raise EvlangError(f"expected an array of masses with shape {shapes}") from error
    if array.ndim not in ranks or array.shape[-1] != last or not array.size:
        raise EvlangError(f"expected masses with shape {shapes}, not {array.shape}")
    return array


def _transpose(array: Array, into: Array) -> None:
    """A cacheful at a time."""
    for cases in slices(len(array), array[0].size):
        into[:, :, cases] = array[cases].T


def _stored(frame: Frame, array: Array) -> Masses:
    """A private copy of (cases, sources, sets)."""
    count, width, sets = array.shape
    values = np.empty((sets, width, count))
    _transpose(array, values)
    masses = Dense(frame.size, values.reshape(sets, -1))
    if frame.size <= 5 or suits_dense(frame.size, masses.count, int(np.count_nonzero(values != 0))):
        return masses
    return masses.sparse()
