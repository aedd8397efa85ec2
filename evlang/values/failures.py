"""The one record of the cases that have no answer, and how a computation adds to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

import numpy as np

from evlang.base.arrays import Array, first_seen
from evlang.base.context import setting
from evlang.base.errors import EvlangError, NoAnswer
from evlang.values.cases import Cases
from evlang.values.columns import Labels

Reason = EvlangError | Callable[[int], EvlangError]
"""One error for all the cases that fail, or else the error for the case at a position."""


class _ByCase(NoAnswer):
    """An error whose words differ by case. They are made only for the cases that are shown."""

    def __init__(self, describe: Callable[[int], EvlangError]) -> None:
        super().__init__("")
        self.describe = describe

    def about(self, row: int) -> EvlangError:
        error = NoAnswer.like(self.describe(row))
        error.place, error.callers = self.place, self.callers
        return error


class Failures(NamedTuple):
    """For each case: whether it failed, the error, and its position when that was found.

    Where no case has failed, None stands for the whole record.
    """

    failed: Array
    errors: Array
    rows: Array

    @staticmethod
    def of(where: Array, reason: Reason) -> Failures | None:
        if not where.any():
            return None
        if isinstance(reason, EvlangError):
            return Failures(where, _same(reason, where), _same(0, where))
        return Failures(where, _same(_ByCase(reason), where), np.arange(len(where)))

    def take(self, positions: Array) -> Failures | None:
        """The position −1 gives a case that has not failed."""
        failed = self.failed[positions] & (positions >= 0)
        if not failed.any():
            return None
        return Failures(failed, self.errors[positions], self.rows[positions])

    def error(self, position: int) -> EvlangError:
        error: EvlangError = self.errors[position]
        return error.about(int(self.rows[position]))

    def reasons(self) -> list[EvlangError]:
        one_for_all = not self.errors.strides[0]
        return list(dict.fromkeys(self.errors[:1] if one_for_all else self.errors[self.failed]))

    def by_owner(self, owner: Array, count: int) -> Failures | None:
        """For each of `count` lists, the first failure among its items, which these are."""
        firsts, lost = np.full(count, -1), np.flatnonzero(self.failed)[::-1]
        firsts[owner[lost]] = lost
        return self.take(firsts)

    def notes(self) -> Labels:
        """Why each case failed: empty, not missing, where all is well."""
        positions = np.flatnonzero(self.failed)
        errors = first_seen(np.fromiter(map(id, self.errors[positions]), np.intp))[0]
        which, firsts = first_seen(errors * (self.rows.max() + 1) + self.rows[positions])
        codes = np.zeros(len(self.failed), np.intp)
        codes[positions] = which + 1
        return Labels(codes, ["", *(self.error(i).message for i in positions[firsts].tolist())])


def _same(cell: object, like: Array) -> Array:
    """One cell for every case, without the memory."""
    return np.broadcast_to(np.array(cell), len(like))


def first_failures(records: Iterable[Failures | None]) -> Failures | None:
    """For each case, the first reason that it has no answer."""
    first = None
    for later in records:
        if first is None:
            first = later
        elif later is not None and later is not first and (later.failed > first.failed).any():
            first = Failures(*(np.where(first.failed, a, b) for a, b in zip(first, later)))
    return first


def joined_failures(records: Sequence[Failures | None], counts: Iterable[int]) -> Failures | None:
    """The failures of several runs of cases, end to end."""
    if not any(records):
        return None
    parts = [
        record or Failures(np.zeros(n, bool), np.full(n, None), np.zeros(n, np.intp))
        for record, n in zip(records, counts)
    ]
    return Failures(*map(np.concatenate, zip(*parts)))


def failed(failures: Failures | None, count: int) -> Array:
    return failures.failed if failures else np.zeros(count, bool)


class Found:
    """The failures that one batched computation reports."""

    def __init__(self) -> None:
        self.failures: Failures | None = None


_found: ContextVar[Found] = ContextVar("found")


@contextmanager
def collecting() -> Iterator[Found]:
    with setting(_found, found := Found()):
        yield found


def fail(where: Array, reason: Reason, cases: Cases | None) -> None:
    """Report that some cases have no answer. For a lone case, that is the error itself.

    The computation goes on, with any stand-in for those cases, and the lifter marks its result.
    """
    if not where.any():
        return

    def describe(row: int) -> EvlangError:
        error = reason if isinstance(reason, EvlangError) else reason(row)
        if cases is None or cases.place_of is None:
            return error
        return EvlangError(f"{error.message}, at item {cases.place_of(row) + 1:,}", error.hint)

    if cases is None:
        raise NoAnswer.like(describe(0))
    same = isinstance(reason, EvlangError) and not cases.place_of
    new = Failures.of(where, NoAnswer.like(describe(0)) if same else describe)
    found = _found.get()
    found.failures = first_failures([found.failures, new])
