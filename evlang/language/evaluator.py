"""The value of an expression."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from evlang.base.context import setting
from evlang.base.errors import EvlangError
from evlang.files import paths
from evlang.files.literals import RowError, table_from_rows
from evlang.language import declarations
from evlang.language import syntax as s
from evlang.language.comprehensions import Comprehension, Loops
from evlang.language.networks import network
from evlang.language.rules import rules
from evlang.language.scope import Scope
from evlang.library import OPERATORS
from evlang.runtime import access
from evlang.runtime.arithmetic import ARITHMETIC, PREFIX
from evlang.runtime.branching import choose, connect, negate
from evlang.runtime.calls import ALL_CASES, Builtin, Routine
from evlang.runtime.comparison import COMPARISONS
from evlang.runtime.computed import record_of_pairs, set_of
from evlang.runtime.equality import equal
from evlang.runtime.holding import Tally
from evlang.runtime.lifting import lift
from evlang.runtime.outcomes import pending_errors, settled
from evlang.values.carriers import carriers_in
from evlang.values.labels import label_text
from evlang.values.ragged import CaseList
from evlang.values.table import Table
from evlang.values.value import Record, Value, kind_of


class Evaluator:
    def __init__(self) -> None:
        self.file_results: list[Value] = []
        """What each use of a file gave, so that `explain` can replay a definition without them."""
        self.replaying = False
        self.loops = Loops()
        self.tolerance: float | None = None
        self._handlers: dict[type, Callable[[Any, Scope], Value]] = {
            s.Constant: lambda node, scope: scope.labels(node) if node.words else node.value,
            s.Name: lambda node, scope: scope[node.name],
            s.ListOf: self._list,
            s.Record: self._record,
            s.Entries: lambda node, scope: record_of_pairs(self(node.pairs, scope)),
            s.Computed: lambda node, scope: self(node.value, scope),
            s.SetOf: lambda node, scope: set_of([self(member, scope) for member in node.members]),
            s.Locals: self._locals,
            s.Index: lambda node, scope: access.index(
                self(node.target, scope), self(node.key, scope)
            ),
            s.Prefix: lambda node, scope: PREFIX[node.symbol](self.unsettled(node.operand, scope)),
            s.FromCommandLine: lambda node, scope: self(
                node.value, scope.counting_from(node.folder)
            ),
            s.MassOf: lambda node, scope: declarations.mass(node, scope, self),
            s.RulesOf: lambda node, scope: rules(node, scope, self),
            s.NetworkOf: lambda node, scope: network(node, scope, self),
            s.TableOf: self._table,
            s.Field: self._field,
            s.Chain: self._chain,
            s.Conditional: self._conditional,
            s.Comprehension: lambda node, scope: Comprehension(
                node, self.unsettled, self.loops
            ).run(scope),
            s.Call: self._call,
            s.Operation: self._operation,
        }

    def __call__(self, node: s.Expression, scope: Scope) -> Value:
        try:
            value = self._handlers[type(node)](node, scope)
            return settled(value) if type(value) is CaseList else value
        except EvlangError as error:
            error.at(node.place)
            raise

    def unsettled(self, node: s.Expression, scope: Scope) -> Value:
        """For an operand that goes on item by item, so that an `if` may pass over failed items."""
        try:
            value = self._handlers[type(node)](node, scope)
        except EvlangError as error:
            error.at(node.place)
            raise
        for pending in pending_errors(value) if type(value) is CaseList else ():
            pending.at(node.place)
        return value

    def _list(self, node: s.ListOf, scope: Scope) -> list[Value]:
        items, held = [], Tally()
        for item in node.items:
            items.append(self(item, scope))
            held.add(items[-1])
        return items

    def _record(self, node: s.Record, scope: Scope) -> Value:
        fields = {
            label_text(e.key.value): self(e.value, scope)
            for e in node.entries
            if type(e.key) is s.Constant
        }
        if len(fields) == len(node.entries):
            return fields
        return record_of_pairs(
            [
                {"key": e.key.value, "value": fields[label_text(e.key.value)]}
                if type(e.key) is s.Constant
                else {"key": self(e.key, scope), "value": self(e.value, scope)}
                for e in node.entries
            ]
        )

    def _locals(self, node: s.Locals, scope: Scope) -> Value:
        inner = Scope(parent=scope)
        for binding in node.bindings:
            inner[binding.name] = self.unsettled(binding.value, inner)
        return self.unsettled(node.body, inner)

    def _table(self, node: s.TableOf, scope: Scope) -> Table:
        try:
            return table_from_rows([label_text(row.value) for row in node.rows])
        except RowError as error:
            raise error.at(node.rows[error.row].place) from None

    def _field(self, node: s.Field, scope: Scope) -> Value:
        target = self(node.target, scope)
        try:
            return access.field(target, label_text(node.label.value))
        except EvlangError as error:
            raise error.at(node.label.place) from None

    def infix(self, symbol: str, left: Value, right: Value) -> Value:
        if symbol in ("==", "!="):
            if (left is None or right is None) and any(
                c.failures for c in carriers_in([left, right])
            ):
                self.loops.must_be_plain()
            same = equal(left, right, self.tolerance)
            return same if symbol == "==" else negate(same)
        return (ARITHMETIC.get(symbol) or COMPARISONS[symbol])(left, right)

    def _chain(self, node: s.Chain, scope: Scope) -> Value:
        value = self.unsettled(node.operands[0], scope)
        for symbol, operand in zip(node.symbols, node.operands[1:]):
            if symbol in ("and", "or"):
                value = connect(symbol, value, partial(self.unsettled, operand, scope))
            else:
                value = self.infix(symbol, value, self.unsettled(operand, scope))
        return value

    def _conditional(self, node: s.Conditional, scope: Scope) -> Value:
        return choose(
            self.unsettled(node.test, scope),
            lambda: self.unsettled(node.then, scope),
            lambda: self.unsettled(node.otherwise, scope),
        )

    def _call(self, node: s.Call, scope: Scope) -> Value:
        function = scope.function(node.function.name)
        arguments = [self.unsettled(argument, scope) for argument in node.arguments]
        options = {option.name: self.unsettled(option.value, scope) for option in node.options}
        if not isinstance(function, Builtin):
            return self._own_function(function, node, arguments, options)
        self.loops.crossings += function.sees is ALL_CASES
        if function.sees is ALL_CASES or function.uses_files:
            self.loops.must_be_plain()
        if not function.uses_files:
            return function.call(arguments, options)
        if self.replaying:
            return self.file_results.pop(0)
        with setting(paths.folder, scope.folder):
            self.file_results.append(function.call(arguments, options))
        return self.file_results[-1]

    def _own_function(
        self, function: Routine, node: s.Call, arguments: list[Value], options: Record
    ) -> Value:
        tolerance, self.tolerance = self.tolerance, None
        try:
            result = function.call(arguments, options)
        except EvlangError as error:
            error.callers += [node.place] if error.place else []
            raise
        finally:
            self.tolerance = tolerance
        for pending in pending_errors(result) if type(result) is CaseList else ():
            pending.callers.append(node.place)
        return result

    def _operation(self, node: s.Operation, scope: Scope) -> Value:
        operands = [self(operand, scope) for operand in node.operands]
        options = {option.name: self(option.value, scope) for option in node.options}
        operator = OPERATORS[node.operator]
        if node.method is None or isinstance(node.method, s.Constant):
            return operator.apply(node.method and label_text(node.method.value), operands, options)

        def apply(method: Value, *values: Value) -> Value:
            if not isinstance(method, str):
                raise EvlangError(f"`using` needs a method's name, not {kind_of(method)}")
            return operator.apply(
                method, values[: len(operands)], dict(zip(options, values[len(operands) :]))
            )

        values = [self(node.method, scope), *operands, *options.values()]
        return lift(apply, values, lambda *_: [False, *[True] * (len(values) - 1)])
