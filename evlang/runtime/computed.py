"""Sets and records whose labels are computed."""

from collections.abc import Sequence

from evlang.base.errors import EvlangError
from evlang.runtime.kinds import LABELS
from evlang.runtime.lifting import lift
from evlang.values.carriers import carriers_in
from evlang.values.labels import LabelSet, label_text
from evlang.values.value import Record, Value, kind_of


def set_of(members: Sequence[Value]) -> Value:
    """A member that is itself a set adds its own."""
    return lift(
        lambda *own: LabelSet(x for part in own for x in LABELS.take(part, "a set")), members
    )


def record_of_pairs(pairs: Value) -> Value:
    """From a list of records `{key, value}`."""
    return lift(_record, [pairs], lambda own: [has_plain_keys(own)])


def has_plain_keys(pairs: Value) -> bool:
    return isinstance(pairs, list) and not carriers_in([pair["key"] for pair in pairs])


def _record(pairs: list[Record]) -> Record:
    fields: Record = {}
    for pair in pairs:
        if not isinstance(key := pair["key"], str | int | float):
            hint = "write `mass {…}`" if isinstance(key, LabelSet) else None
            raise EvlangError(f"the key of a record is a label, not {kind_of(key)}", hint)
        if label_text(key) in fields:
            raise EvlangError(f"the field `{label_text(key)}` is given twice")
        fields[label_text(key)] = pair["value"]
    return fields
