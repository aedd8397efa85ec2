"""The single declaration of each builtin.

Argument checks, the checker, help, completion, the reference and the Python interface all come
from a function's signature and docstring and the example given to its decorator.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from evlang.base import working
from evlang.base.errors import EvlangError, unknown
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.runtime.calls import Builtin, Options, Sees
from evlang.runtime.kinds import either
from evlang.runtime.lifting import lift
from evlang.values.carriers import carriers_in
from evlang.values.value import Value, kind_of

F = TypeVar("F", bound=Callable[..., Value])


class Operator:
    """Chooses among its methods by their names and by the kind of its first operand."""

    def __init__(
        self, name: str, operands: tuple[str, ...], summary: str, method_first: bool = False
    ) -> None:
        self.name, self.operands, self.summary = name, operands, summary
        self.method_first, self.arity = method_first, len(operands)
        self.methods: list[Builtin] = []
        self.quick: Callable[[Value], Value] | None = None
        """The default method on the smallest operands, or None for others. As for `+` on two plain
        numbers, the checks that arrays need would cost far more than the arithmetic."""

    @property
    def usage(self) -> str:
        operands = " from ".join(map(str.upper, self.operands))
        if self.method_first:
            return f"{self.name} METHOD {operands}"
        return f"{self.name} {operands} [using METHOD]"

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(method.name for method in self.methods))

    @cached_property
    def _defaults(self) -> list[Builtin]:
        first: dict[str, Builtin] = {}
        for method in self.methods:
            if not callable(method.may_be_default):
                first.setdefault(method.operand.description, method)
        # Where none may be the default, any of the methods may have been meant.
        return [m for m in self.methods if m in first.values() or m.may_be_default is not True]

    def candidates(self, name: str | None) -> list[Builtin]:
        """The methods with this name or, without one, the default for each kind of operand."""
        if name is None:
            return self._defaults
        if not (named := [method for method in self.methods if method.name == name]):
            raise unknown("method", str(name), self.names, f"of `{self.name}`")
        return named

    def apply(self, name: str | None, operands: Sequence[Value], options: Options) -> Value:
        if self.arity == 1 and len(operands) != 1:
            operands = [list(operands)]
        if self.quick and not (name or options) and (result := self.quick(operands[0])):
            return result
        if len(operands) != self.arity:
            raise EvlangError(f"`{self.name}` takes a model and data")
        methods = self.candidates(name)
        for method in methods:
            if method.operand.accepts(operands[0]):
                if (
                    name is None
                    and callable(test := method.may_be_default)
                    and not test(operands[0])
                ):
                    continue
                if name is None and not method.may_be_default:
                    raise self._choice(operands[0])
                if work := working.listener.get():
                    work.begin(method.title)
                return method.call(operands, options)
        if all(isinstance(found, Mass | Sources) for found in carriers_in(operands[0])):
            raise self._refusal(name, methods, operands[0])

        # Which method fits shows only in the single cases, or in groups of them.
        def keeps(first: Value, *others: Value) -> list[bool]:
            return [any(method.operand.accepts(first) for method in methods)] + [True] * len(others)

        def apply(*values: Value) -> Value:
            return self.apply(name, values[: self.arity], dict(zip(options, values[self.arity :])))

        return lift(apply, [*operands, *options.values()], keeps)

    def is_default(self, method: Builtin) -> bool:
        return not self.method_first and method.may_be_default is True and method in self._defaults

    def _choice(self, operand: Value) -> EvlangError:
        methods = [method for method in self.methods if method.operand.accepts(operand)]
        lines = [f"`{method.name}`: {method.summary.partition('. ')[0]}" for method in methods]
        return EvlangError(
            "\n".join(
                [
                    f"`{self.name}` on {kind_of(operand)} needs a method, "
                    f"since they answer different questions",
                    *lines,
                ]
            ),
            f"add one, as in `using {methods[0].name}`",
        )

    def _refusal(self, name: str | None, methods: list[Builtin], operand: Value) -> EvlangError:
        wanted = either([method.operand for method in methods])
        error = wanted.refusal(operand, f"`{methods[0].title if name else self.name}`")
        if isinstance(operand, Mass) and wanted.accepts([operand]):
            return EvlangError(
                f"`{self.name}` needs several masses, and this is a lone one",
                "inside a list, record or call, a comma ends the operand: "
                f"write `{self.name} [m1, m2]`",
            )
        fitting = [m.name for m in self.methods if m.operand.accepts(operand)]
        if fitting:
            error.hint = f"for this operand, the methods are {', '.join(fitting)}"
        return error

    def __repr__(self) -> str:
        return self.usage


FUNCTIONS: dict[str, Builtin] = {}
OPERATORS = {
    operator.name: operator
    for operator in (
        Operator(
            "combine",
            ("sources",),
            "Fuses sources into one mass. Weighted sources count as that many copies of their "
            "weighted average.",
        ),
        Operator(
            "modify",
            ("sources",),
            "Changes each source before fusion. A lone mass gives a mass.",
            method_first=True,
        ),
        Operator(
            "weight",
            ("operand",),
            "Weights sources, or a table's criteria. Weighting again multiplies.",
            method_first=True,
        ),
        Operator("fill", ("table",), "Completes the missing numbers and interval ends of a table."),
        Operator("reduce", ("table",), "Drops the columns of a table that add nothing."),
        Operator("rank", ("operand",), "Sorts a table's rows, or a mass's hypotheses, best first."),
        Operator(
            "learn",
            ("table",),
            "Makes a model for `infer` from a table with a decision column.",
            method_first=True,
        ),
        Operator(
            "infer", ("model", "data"), "Applies a model to each row of a table, or to a record."
        ),
    )
}


def function(
    area: str, example: str, source: str = "", sees: Sees = Sees.ONE_CASE
) -> Callable[[F], F]:
    def register(implementation: F) -> F:
        name = implementation.__name__.rstrip("_")
        FUNCTIONS[name] = Builtin(name, name, implementation, area, example, source, sees)
        return implementation

    return register


def method(
    operator: str,
    example: str,
    source: str = "",
    sees: Sees = Sees.ONE_CASE,
    name: str = "",
    default: bool | Callable[[Any], bool] = True,
) -> Callable[[F], F]:
    """The first method registered for a kind of operand is its default, unless it says not.

    One whose `default` is a test is the default only for operands that pass it.
    """

    def register(implementation: F) -> F:
        owner, called = OPERATORS[operator], name or implementation.__name__.rstrip("_")
        title = f"{operator} {called}" if owner.method_first else f"{operator} using {called}"
        owner.methods.append(
            Builtin(called, title, implementation, operator, example, source, sees)
        )
        owner.methods[-1].may_be_default = default
        return implementation

    return register
