"""`[item for name in items if test]`, where lists and tests may differ from case to case."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain

import numpy as np

from evlang.base import limits, working
from evlang.base.arrays import Array, by_run, runs
from evlang.base.errors import EvlangError
from evlang.base.notes import notify, noting
from evlang.language import syntax as s
from evlang.language.scope import Evaluate, Scope
from evlang.runtime import access
from evlang.runtime.branching import Truth, flags, truth
from evlang.runtime.holding import Tally
from evlang.runtime.lifting import lift
from evlang.runtime.outcomes import attempt, settled
from evlang.values.carriers import Cased, PerCase, carriers_in, cases_of, each, failures_in
from evlang.values.cases import Cases, nested_cases
from evlang.values.columns import Column, Numbers
from evlang.values.failures import failed
from evlang.values.labels import folded, label_text
from evlang.values.merging import Mixed, appended, as_lists, loose_items, marked
from evlang.values.ragged import CaseList, CaseTable, no_values
from evlang.values.table import Table
from evlang.values.value import Value


class Loops:
    """What the comprehensions around the present expression are doing."""

    def __init__(self) -> None:
        self.rounds = 1
        """How often they will evaluate it."""
        self.axis: Cases | None = None
        """The inner axis on which they evaluate it for many items at once."""
        self.crossings = 0
        """How many calls so far have looked across cases."""
        self.on_rows = False
        """Whether the rows of a plain table stand in as cases."""

    def must_be_plain(self) -> None:
        """For what would show that rows stand in as cases, or would touch a file twice."""
        if self.on_rows:
            raise nested_cases()

    @contextmanager
    def inside(self, rounds: int, axis: Cases | None) -> Iterator[None]:
        before = self.rounds, self.axis
        self.rounds, self.axis = self.rounds * rounds, axis or self.axis
        try:
            yield
        finally:
            self.rounds, self.axis = before


class Comprehension:
    """One run. A plain list is gone through item by item. The items of lists that differ by case
    become the cases of an inner axis, on which the rest is evaluated once. So do a table's rows and
    groups, and a long column of numbers under arithmetic, wherever that gives what the loop
    would."""

    def __init__(self, node: s.Comprehension, unsettled: Evaluate, loops: Loops) -> None:
        self.node, self.unsettled, self.loops = node, unsettled, loops

    def evaluate(self, node: s.Expression, scope: Scope) -> Value:
        return settled(self.unsettled(node, scope))

    def run(self, scope: Scope, depth: int = 0) -> Value:
        """The items that the loops from this one on give."""
        if depth == len(self.node.loops):
            return [self.evaluate(self.node.item, scope)]
        loop = self.node.loops[depth]
        value = self.unsettled(loop.items, scope)
        if loop.name and (result := self._on_rows(value, loop.name, scope, depth)) is not None:
            return result
        value = settled(value)
        try:
            listed = access.items(value) if loop.name else _if_true(value)
            if isinstance(listed, list):
                self._require(len(listed))
        except EvlangError as error:
            raise error.at(loop.items.place) from None
        if isinstance(listed, list) and not isinstance(value, Cased):
            return self._each(listed, scope, depth)
        cases = cases_of(listed)
        if isinstance(listed, Mixed) and (listed.codes == listed.codes[0]).all():
            items = listed.opened(np.arange(listed.count), listed.cases)
        else:
            items = listed
        if not isinstance(items, list):
            assert cases
            return self._at_once(as_lists(items, _deeper(cases, self.loops.axis)), scope, depth)
        crossings = self.loops.crossings
        result = self._each(items, scope, depth)
        if not cases or (self.loops.crossings > crossings and not carriers_in(result)):
            return result  # it says something of all cases together
        cases = _deeper(cases, cases_of(result))
        return marked(result, cases, failures_in(listed, cases))

    def _on_rows(self, value: Value, name: str, scope: Scope, depth: int) -> Value:
        """None where the loop must be run: it then also raises any error in its own words."""
        if self.loops.on_rows or self.loops.axis or working.listener.get():
            return None
        fields, is_arithmetic = (
            partial(self._fields, name),
            partial(self._is_arithmetic, name, scope),
        )
        if (lists := _many_alike(value, fields, is_arithmetic)) is None:
            return None
        self._require(int(lists.counts[0]))
        private, notes = Cases(1), list[str]()
        private.is_private = self.loops.on_rows = True
        try:
            with noting(notes.append):
                found = self._at_once(lists.under(private), scope, depth)
            failures = failures_in(found, private)
        except (EvlangError, FloatingPointError):
            return None
        finally:
            self.loops.on_rows = False
        if failures:
            raise failures.error(0)
        for note in dict.fromkeys(notes):
            notify(note)
        return _plain_list(found)

    def _is_arithmetic(self, name: str, scope: Scope) -> bool:
        """Whether a round takes only numbers, so that all rounds at once need little memory."""
        parts = [self.node.item, *(loop.items for loop in self.node.loops[1:])]
        return all(
            not isinstance(node, s.Call | s.Operation | s.Comprehension)
            and (
                not isinstance(node, s.Name)
                or node.name == name
                or isinstance(scope.get(node.name), float)
            )
            for part in parts
            for node in s.walk(part)
        )

    def _fields(self, name: str) -> set[str] | None:
        """The fields that are taken of a loop's variable, if nothing else is done with it."""
        nodes = list(s.walk(self.node))
        labels = [
            n.label.value
            for n in nodes
            if type(n) is s.Field and type(n.target) is s.Name and n.target.name == name
        ]
        uses = sum(type(node) is s.Name and node.name == name for node in nodes)
        return {folded(label_text(label)) for label in labels} if uses == len(labels) else None

    def _require(self, rounds: int) -> None:
        limits.require(
            self.loops.rounds * rounds,
            limits.COMPREHENSION,
            "rounds of a comprehension",
            "arithmetic works on whole lists: `xs * 2`",
        )

    def _each(self, items: list[Value], scope: Scope, depth: int) -> Value:
        name, inner = self.node.loops[depth].name or "", Scope(parent=scope)
        last = depth + 1 == len(self.node.loops)
        results: list[Value] = []
        held = Tally()
        with self.loops.inside(len(items), None):
            for inner[name] in items:
                result = (
                    self.evaluate(self.node.item, inner) if last else self.run(inner, depth + 1)
                )
                results.append(result)
                if type(result) is not float:
                    held.add(result)
        if last:
            return results
        if plain := [piece for piece in results if isinstance(piece, list)]:
            limits.require(sum(map(len, plain)), limits.COMPREHENSION, "items", "keep fewer")
        if len(plain) == len(results):
            return list(chain.from_iterable(plain))
        cases = cases_of(results)
        assert cases
        return settled(appended(results, cases))

    def _at_once(self, lists: CaseList, scope: Scope, depth: int) -> Value:
        cases, loop = lists.cases, self.node.loops[depth]
        assert cases
        live = ~failed(lists.failures, lists.count)
        counts = lists.counts * live
        limits.require(counts.sum(), limits.CASE_ITEMS, "items in all cases", "split the cases")
        axis = cases.within(np.arange(cases.count).repeat(counts))
        found = CaseList(no_values(axis), counts, cases)
        if axis.count:
            item = loose_items(
                lists.items_at(None if live.all() else runs(lists.starts, counts), axis)
            )
            rest = partial(self.run, Scope({loop.name or "": item}, scope), depth + 1)
            with self.loops.inside(1, axis):
                found = _flattened(attempt(rest, axis, bool(counts[live].all())), axis, counts)
        return marked(settled(found), cases, lists.failures)


_MANY = 32
"""With fewer items than this, the loop is faster."""


def _many_alike(
    value: Value, used_fields: Callable[[], set[str] | None], is_arithmetic: Callable[[], bool]
) -> CaseList | None:
    """The two questions walk the syntax, so a short or plain list never asks them."""
    if isinstance(value, Table) and len(value) >= _MANY:
        fields = used_fields()
        used = {n: c for n, c in value.columns.items() if fields is None or folded(n) in fields}
        table = Table(used) if fields and len(used) >= len(fields) else value
        return CaseTable(table, np.array([len(value)]), Cases(1)).listed()
    if isinstance(value, Numbers) and len(value) >= _MANY**2 and is_arithmetic():
        return CaseList(PerCase(value, Cases(len(value))), np.array([len(value)]), None)
    if type(value) is list and len(value) >= _MANY and set(map(type, value)) == {Table}:
        value = as_lists(value, Cases(1)).under(None)
    if isinstance(value, CaseList) and not value.cases and isinstance(value.items, CaseTable):
        return value if value.counts[0] > 1 else None
    return None


def _plain_list(lists: Value) -> Value:
    """That of the one case. Very many numbers stay in their array."""
    cells = lists.items if isinstance(lists, CaseList) else None
    if isinstance(cells, PerCase) and isinstance(cells.column, Numbers) and cells.count > 1000:
        return Numbers(cells.column.values)
    (items,) = each(lists, np.zeros(1, np.intp))
    return items.tolist() if isinstance(items, Column) else items


def _if_true(test: Value) -> Value:
    """A filter, as a loop over one item or none."""

    def rounds(test: Value) -> Value:
        if not isinstance(test, PerCase):
            return [None] if truth(test, _TEST) else []
        counts = 1 * flags(Truth(_TEST).columns(test.cases, test.column))
        return CaseList(no_values(Cases(int(counts.sum()))), counts, test.cases)

    return lift(rounds, [test], lambda t: [isinstance(t, PerCase) and Truth(_TEST).takes(t.column)])


_TEST = "the test of a comprehension"


def _deeper(cases: Cases, other: Cases | None) -> Cases:
    return other if other and other.depth > cases.depth else cases


def _flattened(pieces: Value, axis: Cases, counts: Array) -> CaseList:
    """From a list for each case of an inner axis, one list for each case of its parent."""
    assert axis.parent
    lost = failures_in(pieces, axis)
    lists = as_lists(pieces, axis)
    whole = CaseList(lists.items, by_run(np.add, lists.counts, counts, 0), None)
    return whole.under(axis.parent, lost and lost.by_owner(axis.owner, len(counts)))
