"""Frames as users declare them, and the masses that they write on them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from evlang.base.errors import EvlangError
from evlang.engine.evidence import frame as engine
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.building import (
    checked_mass,
    mass_from_array,
    mass_from_entries,
    sources_from_array,
    sources_from_probabilities,
)
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import build
from evlang.engine.evidence.tabular import sources_from_table
from evlang.engine.fuzzy.terms import Fuzzy
from evlang.engine.models import cases_of_rows
from evlang.runtime.calls import call_from_python
from evlang.runtime.computed import has_plain_keys
from evlang.runtime.kinds import holds_numbers
from evlang.runtime.lifting import lift
from evlang.runtime.outcomes import announce
from evlang.values.carriers import PerCase, carriers_in
from evlang.values.columns import Column
from evlang.values.exchange import from_python, table_from_python
from evlang.values.ragged import CaseList
from evlang.values.table import Table
from evlang.values.value import Record, Value


class Frame(engine.Frame):
    """Mutually exclusive hypotheses. Frames with different names are different variables."""

    def mass(
        self,
        masses: Mapping[Any, object] | ArrayLike,
        normalized: bool = False,
        keys: object = None,
    ) -> Mass:
        """A mass from {set: mass}, from an array of 2ⁿ masses, or from a row of them a case."""
        if type(masses) is np.ndarray or not isinstance(masses, Mapping):
            return _keyed(mass_from_array(self, masses, normalized), keys)
        masks = list(map(self.mask, masses))
        mass: Mass = call_from_python(
            lambda amounts, _: written_mass(self, masks, amounts, "", normalized),
            list(masses.values()),
            {},
        )
        return mass

    def sources(
        self,
        masses: object,
        normalized: bool = False,
        case: str | list[str] | None = None,
        keys: object = None,
    ) -> Sources:
        """Sources from an array of shape (sources, 2ⁿ) or (cases, sources, 2ⁿ), or from a table."""
        if case is None and not (isinstance(masses, Mapping) or hasattr(masses, "columns")):
            return _keyed(sources_from_array(self, masses, normalized), keys)
        if keys is not None:
            raise EvlangError(
                "`keys` is for an array", "name a table's column of keys with `case=`"
            )
        announce(sources := sources_from_table(self, table_from_python(masses), case, normalized))
        return sources

    def probabilities(self, array: ArrayLike, keys: object = None, normalized: bool = False) -> Any:
        """A mass for each sample from (samples, classes), or sources from (samples, sources,
        classes)."""
        sources = _keyed(sources_from_probabilities(self, array, normalized), keys)
        return sources if np.ndim(array) == 3 else sources.member(1)


E = TypeVar("E", Mass, Sources)


def _keyed(evidence: E, keys: object) -> E:
    if keys is None:
        return evidence
    given = from_python(
        keys.to_frame(index=False)
        if hasattr(keys, "levels") and hasattr(keys, "to_frame")
        else keys
    )
    if not (
        evidence.cases and isinstance(given, list | Column | Table) and len(given) == evidence.count
    ):
        raise EvlangError(
            f"`keys` needs a key for each case, "
            f"and the array has {evidence.count if evidence.cases else 0:,}"
        )
    table = given if isinstance(given, Table) else Table.of({"keys": given})
    return evidence.under(cases_of_rows(table, list(table.columns)))


class FuzzyVariable(Fuzzy, Frame):
    """A fuzzy variable as users declare it."""


def written_mass(
    frame: engine.Frame, masks: Sequence[int], amounts: Sequence[Value], name: str, normalized: bool
) -> Value:
    """A mass with these amounts on these sets."""
    return lift(
        lambda *own: mass_from_entries(frame, list(zip(masks, own)), name, normalized),
        amounts,
        lambda *own: [isinstance(amount, PerCase) and holds_numbers(amount) for amount in own],
    )


def mass_of_pairs(frame: engine.Frame, pairs: Value, name: str, normalized: bool) -> Value:
    """From a list of records `{key, value}`, in which the masses on one set add up."""

    def make(pairs: list[Record] | CaseList) -> Mass:
        if isinstance(pairs, list):
            entries = [(frame.mask(pair["key"]), pair["value"]) for pair in pairs]
            return mass_from_entries(frame, entries, name, normalized, adding=True)
        assert isinstance(pairs.items, dict) and pairs.cases
        keys, amounts = pairs.items["key"].column, pairs.items["value"].column
        codes, firsts = keys.distinct
        sets = bits.encode(map(frame.mask, keys.take(firsts)), frame.size)[:, codes]
        masses = build(frame.size, pairs.count, pairs.owner, sets, amounts.values)
        return checked_mass(frame, masses, pairs.cases, name, normalized)

    def at_once(pairs: Value) -> list[bool]:
        if isinstance(pairs, list):
            varying = [pair["value"] for pair in pairs if carriers_in(pair["value"])]
            return [has_plain_keys(pairs) and holds_numbers(varying)]
        if not (isinstance(pairs, CaseList) and isinstance(pairs.items, dict)):
            return [False]
        key, value = pairs.items["key"], pairs.items["value"]
        numeric = (
            isinstance(value, PerCase) and holds_numbers(value) and not value.column.missing().any()
        )
        return [numeric and isinstance(key, PerCase) and _are_sets(frame, key.column)]

    return lift(make, [pairs], at_once)


def _are_sets(frame: engine.Frame, keys: Column) -> bool:
    """If not, the cases are taken apart, so that only those with the unknown label fail."""
    try:
        return bool([frame.mask(key) for key in keys.take(keys.distinct[1])])
    except EvlangError:
        return False
