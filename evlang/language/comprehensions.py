"""`[item for name in items if test]`, where lists and tests may differ from case to case."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array, by_run, runs
from evlang.base.errors import EvlangError
from evlang.language import syntax as s
from evlang.language.scope import Evaluate, Scope
from evlang.runtime import access
from evlang.runtime.branching import Truth, flags, truth
from evlang.runtime.holding import Tally
from evlang.runtime.lifting import lift
from evlang.runtime.outcomes import attempt, settled
from evlang.values.carriers import Cased, PerCase, carriers_in, cases_of, failures_in
from evlang.values.cases import Cases
from evlang.values.failures import failed
from evlang.values.merging import Mixed, appended, as_lists, loose_items, marked
from evlang.values.ragged import CaseList, no_values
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
    become the cases of an inner axis, on which the rest is evaluated once."""

    def __init__(self, node: s.Comprehension, evaluate: Evaluate, loops: Loops) -> None:
        self.node, self.evaluate, self.loops = node, evaluate, loops

    def run(self, scope: Scope, depth: int = 0) -> Value:
        """The items that the loops from this one on give."""
        if depth == len(self.node.loops):
            return [self.evaluate(self.node.item, scope)]
        loop = self.node.loops[depth]
        value = self.evaluate(loop.items, scope)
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
            item = loose_items(lists.items_at(runs(lists.starts, counts), axis))
            rest = partial(self.run, Scope({loop.name or "": item}, scope), depth + 1)
            with self.loops.inside(1, axis):
                found = _flattened(attempt(rest, axis, bool(counts[live].all())), axis, counts)
        return marked(settled(found), cases, lists.failures)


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
