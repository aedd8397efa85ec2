"""Frames as users declare them, and the masses that they write on them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from evlang.engine.evidence import frame as engine
from evlang.engine.evidence.building import mass_from_array, mass_from_entries, sources_from_array
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.tabular import sources_from_table
from evlang.engine.fuzzy.terms import Fuzzy
from evlang.runtime.calls import call_from_python
from evlang.runtime.kinds import holds_numbers
from evlang.runtime.lifting import lift
from evlang.runtime.outcomes import announce
from evlang.values.carriers import PerCase
from evlang.values.exchange import table_from_python
from evlang.values.value import Value


class Frame(engine.Frame):
    """Mutually exclusive hypotheses. Frames with different names are different variables."""

    def mass(self, masses: Mapping[Any, object] | ArrayLike, normalized: bool = False) -> Mass:
        """A mass from {set: mass}, from an array of 2ⁿ masses, or from a row of them a case."""
        if not isinstance(masses, Mapping):
            return mass_from_array(self, masses, normalized)
        masks = list(map(self.mask, masses))
        mass: Mass = call_from_python(
            lambda amounts, _: written_mass(self, masks, amounts, "", normalized),
            list(masses.values()),
            {},
        )
        return mass

    def sources(self, masses: object, normalized: bool = False, case: str | None = None) -> Sources:
        """Sources from an array of shape (sources, 2ⁿ) or (cases, sources, 2ⁿ), or from a table."""
        if case is None and not (isinstance(masses, Mapping) or hasattr(masses, "columns")):
            return sources_from_array(self, masses, normalized)
        announce(sources := sources_from_table(self, table_from_python(masses), case, normalized))
        return sources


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
