"""What becomes of failures: which stay with their cases, which stop the script, which are told."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from evlang.base.errors import EvlangError, LimitError, NoAnswer
from evlang.base.notes import report_unanswered
from evlang.values.carriers import carriers_in, cases_of, failures_in, map_carriers
from evlang.values.cases import Cases, UnmatchedKeys
from evlang.values.failures import Failures, first_failures
from evlang.values.merging import marked
from evlang.values.ragged import CaseList, no_values
from evlang.values.value import Value


def forgiven(error: EvlangError) -> EvlangError:
    """The error, as the failure of some cases. One that no case is to blame for goes on."""
    if isinstance(error, LimitError | UnmatchedKeys):
        raise error
    return error.with_traceback(None)


def raise_if_universal(errors: Sequence[EvlangError | None], loosely: bool = False) -> None:
    """What is wrong in every case, in the same words or `loosely` with the same cure, is wrong in
    the script."""
    mistakes = [error for error in errors if error and not isinstance(error, NoAnswer)]
    ways = {(loosely and error.hint) or error.message for error in mistakes}
    if len(mistakes) == len(errors) and len(ways) == 1:
        raise mistakes[0]


def attempt(compute: Callable[[], Value], cases: Cases, concerns_all: bool) -> Value:
    """A value that only some of the cases may need, so that an error is theirs alone."""
    try:
        return compute()
    except EvlangError as error:
        if concerns_all:
            raise_if_universal([error])
        everyone = np.ones(cases.count, bool)
        return no_values(cases).under(cases, Failures.of(everyone, forgiven(error)))


def settled(value: Value) -> Value:
    """A list in which an item has failed, and has not been passed over by an `if`, fails whole."""
    if type(value) is not CaseList:
        return value
    inner = cases_of(value.items)
    lost = inner and failures_in(value.items, inner)
    if lost and not value.cases:
        raise lost.error(int(np.argmax(lost.failed)))
    if lost:
        items = map_carriers(value.items, lambda carrier: carrier.under(inner))
        failures = first_failures([value.failures, lost.by_owner(value.owner, value.count)])
        value = CaseList(items, value.counts, None, value.form).under(value.cases, failures)
    if not value.cases:
        return value.each(np.zeros(1, np.intp))[0]
    if value.form == "even" and 0 < value.counts.min() == value.counts.max():
        return marked(
            value.opened(np.arange(value.count), value.cases), value.cases, value.failures
        )
    return value


def pending_errors(value: Value) -> list[EvlangError]:
    """The errors that an unsettled plain list may yet raise."""
    inner = cases_of(value.items) if type(value) is CaseList and not value.cases else None
    lost = failures_in(value.items, inner) if inner and isinstance(value, CaseList) else None
    return lost.reasons() if lost else []


def announce(value: object) -> None:
    """A note on the cases of a result that have no answer, unless one was given already."""
    with_failures = [carrier for carrier in carriers_in(value) if carrier.failures]
    for cases in dict.fromkeys(carrier.cases for carrier in with_failures):
        records = [c.failures for c in with_failures if c.failures and c.cases is cases]
        failures = first_failures(map(_untold, records))
        if cases and failures:
            first = int(np.argmax(failures.failed))
            example = f"case {cases.keys.text(first)}: {failures.error(first).message}"
            report_unanswered(int(failures.failed.sum()), cases.count, "case", example)
        for reason in (reason for record in records for reason in record.reasons()):
            reason.told = True


def _untold(failures: Failures) -> Failures | None:
    lost = np.flatnonzero(failures.failed)
    positions = np.full(len(failures.failed), -1)
    positions[lost] = np.where([error.told for error in failures.errors[lost]], -1, lost)
    return failures.take(positions)
