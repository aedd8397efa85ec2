"""The value of an expression."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from evlang.engine import limits, working
from evlang.engine.arrays import Array
from evlang.engine.cases import (
    Cases,
    Filtered,
    Notes,
    PerCase,
    aligned,
    any_notes,
    fail,
    first_notes,
)
from evlang.engine.errors import EvlangError
from evlang.engine.labels import label_text
from evlang.engine.values import kind_of
from evlang.files import paths
from evlang.files.literals import RowError, table_from_rows
from evlang.language import declarations
from evlang.language import syntax as s
from evlang.language.scope import FOLDER, Function, Scope
from evlang.library import FUNCTIONS, OPERATORS, access, arithmetic, branching, comparison
from evlang.library.lists import SUMMARIES


class Evaluator:
    def __init__(self) -> None:
        self.file_results: list[Any] = []
        """What each use of a file gave, so that `explain` can replay a definition without them."""
        self.replaying = False
        self.rounds = 1
        """How often the comprehensions around the present expression will evaluate it."""
        self.tolerance: float | None = None
        self._handlers: dict[type, Callable[[Any, Scope], Any]] = {
            s.Constant: lambda node, scope: node.value,
            s.Name: lambda node, scope: scope[node.name],
            s.ListOf: lambda node, scope: [self(item, scope) for item in node.items],
            s.Record: lambda node, scope: {
                label_text(e.key.value): self(e.value, scope) for e in node.entries
            },
            s.Index: lambda node, scope: access.index(
                self(node.target, scope), self(node.key, scope)
            ),
            s.Prefix: lambda node, scope: arithmetic.PREFIX[node.symbol](self(node.operand, scope)),
            s.Outside: lambda node, scope: self(node.value, Scope({FOLDER: node.folder}, scope)),
            s.MassOf: lambda node, scope: declarations.mass(node, scope, self),
            s.RulesOf: lambda node, scope: declarations.rules(node, scope, self),
            s.TableOf: self._table,
            s.Field: self._field,
            s.Chain: self._chain,
            s.Conditional: self._conditional,
            s.Comprehension: lambda node, scope: _Comprehension(self, node).run(scope),
            s.Call: self._call,
            s.Operation: self._operation,
        }

    def __call__(self, node: s.Expression, scope: Scope) -> Any:
        try:
            return self._handlers[type(node)](node, scope)
        except EvlangError as error:
            error.at(node.place)
            raise

    def _table(self, node: s.TableOf, scope: Scope) -> Any:
        try:
            return table_from_rows([row.value for row in node.rows])
        except RowError as error:
            raise error.at(node.rows[error.row].place) from None

    def _field(self, node: s.Field, scope: Scope) -> Any:
        target = self(node.target, scope)
        try:
            return access.field(target, node.label.value)
        except EvlangError as error:
            raise error.at(node.label.place) from None

    def infix(self, symbol: str, left: Any, right: Any) -> Any:
        if symbol in ("==", "!="):
            same = comparison.equal(left, right, self.tolerance)
            return same if symbol == "==" else arithmetic.PREFIX["not"](same)
        return (arithmetic.INFIX.get(symbol) or comparison.INFIX[symbol])(left, right)

    def _chain(self, node: s.Chain, scope: Scope) -> Any:
        value = self(node.operands[0], scope)
        for symbol, operand in zip(node.symbols, node.operands[1:]):
            if symbol in ("and", "or"):
                value = branching.connect(symbol, value, partial(self, operand, scope))
            else:
                value = self.infix(symbol, value, self(operand, scope))
        return value

    def _conditional(self, node: s.Conditional, scope: Scope) -> Any:
        test = self(node.test, scope)
        return branching.choose(
            test, lambda: self(node.then, scope), lambda: self(node.otherwise, scope)
        )

    def _call(self, node: s.Call, scope: Scope) -> Any:
        name = node.function.name
        function = scope[name]
        if not callable(function):  # `weights = weights(t)` must not spoil the next call
            if name not in FUNCTIONS:
                raise EvlangError(f"`{name}` is {kind_of(function)}, not a function")
            function = FUNCTIONS[name]
        branch = working.wanted.get()
        if branch and not branch[0] and name in SUMMARIES and len(node.arguments) == 1:
            with working.setting(working.wanted, None):  # every item counts, whatever the branch
                return self._call(node, scope)
        arguments = [self(argument, scope) for argument in node.arguments]
        options = {option.name: self(option.value, scope) for option in node.options}
        if isinstance(function, Function):
            tolerance, self.tolerance = self.tolerance, None
            try:
                return function.call(arguments, options)
            except EvlangError as error:
                error.callers += [node.place] if error.place else []
                raise
            finally:
                self.tolerance = tolerance
        if not function.uses_files:
            return function.call(arguments, options)
        if self.replaying:
            return self.file_results.pop(0)
        with working.setting(paths.folder, scope[FOLDER]):
            self.file_results.append(function.call(arguments, options))
        return self.file_results[-1]

    def _operation(self, node: s.Operation, scope: Scope) -> Any:
        operands = [self(operand, scope) for operand in node.operands]
        options = {option.name: self(option.value, scope) for option in node.options}
        return OPERATORS[node.operator].apply(node.method and node.method.value, operands, options)


class _Comprehension:
    """One run of a comprehension. An item may turn out to be present in some cases only."""

    def __init__(self, evaluate: Evaluator, node: s.Comprehension) -> None:
        self.evaluate, self.node = evaluate, node
        self.items: list[Any] = []
        self.present: list[Array | None] = []
        self.cases: Cases | None = None
        self.notes: Notes = None

    def run(self, scope: Scope) -> Any:
        outer = self.evaluate.rounds
        try:
            self._loop(0, Scope(parent=scope), None, outer)
        finally:
            self.evaluate.rounds = outer
        if self.cases is None:
            return self.items
        everywhere = np.ones(self.cases.count, bool)
        present = np.array([everywhere if p is None else p for p in self.present], bool)
        items = aligned(self.items, self.cases)
        return Filtered(items, present.reshape(-1, self.cases.count), self.cases, self.notes)

    def _loop(self, depth: int, scope: Scope, present: Array | None, repeats: int) -> None:
        self.evaluate.rounds = repeats
        if depth == len(self.node.loops):
            self.items.append(self.evaluate(self.node.item, scope))
            self.present.append(present)
            return
        loop = self.node.loops[depth]
        value = self.evaluate(loop.items, scope)
        try:
            if loop.name is None:
                if isinstance(value, PerCase):
                    value = self._adopt(value, present)
                    self._within(branching.flags(value.column), depth, scope, present, repeats)
                elif branching.truth(value, "the test of a comprehension"):
                    self._loop(depth + 1, scope, present, repeats)
                return
            items = access.items(value)
            if isinstance(items, Filtered):
                items = self._adopt(items, present)
                for item, here in zip(items.items, items.present):
                    self._within(here, depth, Scope({loop.name: item}, scope), present, repeats)
                return
            repeats *= len(items)
            instead = "arithmetic works on whole lists: `xs * 2`"
            limits.require(
                max(repeats, len(self.items)),
                limits.COMPREHENSION,
                "rounds of a comprehension",
                instead,
            )
        except EvlangError as error:
            raise error.at(loop.items.place) from None
        inner = Scope(parent=scope)
        for item in items:
            inner[loop.name] = item
            self._loop(depth + 1, inner, present, repeats)

    def _adopt(self, value: Any, present: Array | None) -> Any:
        """Join a per-case test or list to the cases so far; where it failed, so has the whole."""
        self.cases = self.cases or value.cases
        value = value.over(self.cases)
        notes = (
            value.notes
            if present is None or value.notes is None
            else any_notes(value.notes.masked(~present))
        )
        self.notes = first_notes([self.notes, notes])
        return value

    def _within(
        self, here: Array, depth: int, scope: Scope, present: Array | None, repeats: int
    ) -> None:
        assert self.cases
        here = here if present is None else here & present
        if here.any():
            with branching.only(self.cases, here):
                try:
                    self._loop(depth + 1, scope, here, repeats)
                except EvlangError as error:
                    if here.all():
                        raise
                    self.notes = fail(here, error, self.cases, self.notes)
