"""The single declaration of each builtin.

Argument checks, the checker, help, completion, the reference and the Python interface all come
from a function's signature and docstring and the example given to its decorator.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

from evlang.engine import working
from evlang.engine.cases import Cased, aligned, cased_within, cases_of
from evlang.engine.errors import EvlangError, unknown
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.limits import guarded
from evlang.engine.tables.exchange import from_python, to_python
from evlang.library.kinds import Kind, kind_for
from evlang.library.signatures import Parameter, Signature
from evlang.library.splitting import for_each

F = TypeVar("F", bound=Callable[..., Any])


class Builtin:
    def __init__(
        self, title: str, function: Callable[..., Any], area: str, example: str, source: str
    ) -> None:
        self.title, self.function, self.area = title, function, area
        self.example, self.source = example, source
        self.name = function.__name__.rstrip("_")
        self.__doc__ = function.__doc__

    @cached_property
    def signature(self) -> Signature:
        return Signature.of(self.title, self.function)

    @cached_property
    def operand(self) -> Kind:
        """What a method's first parameter takes."""
        return kind_for(next(iter(self.function.__annotations__.values())))

    @property
    def summary(self) -> str:
        return " ".join((self.__doc__ or "").split())

    @property
    def uses_files(self) -> bool:
        return self.area == "Files"

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        return call_from_python(self.call, arguments, options)

    def call(self, arguments: Sequence[Any], options: Mapping[str, Any]) -> Any:
        parameters = self.signature.bind(len(arguments), options)
        values = [*arguments, *options.values()]
        if not (cases := cases_of(values)):
            return self._run(parameters, len(arguments), False, values)
        values, run = aligned(values, cases), partial(self._run, parameters, len(arguments), True)
        awkward: list[Cased] = [
            found
            for parameter, value in zip(parameters, values)
            if not (parameter.kind.batched and parameter.kind.accepts(value))
            for found in cased_within(value)
        ]
        if awkward and self.uses_files:
            raise EvlangError(
                f"`{self.title}` cannot take a different file or option for each case"
            )
        return for_each(run, values, awkward) if awkward else run(values)

    def _run(self, parameters: list[Parameter], plain: int, cased: bool, values: list[Any]) -> Any:
        taken = list(map(self.signature.convert, parameters, values))
        if cased and (cases := cases_of(taken)):
            taken = [v.over(cases) if isinstance(v, Mass | Sources) else v for v in taken]
        named = {p.keyword or p.name: value for p, value in zip(parameters[plain:], taken[plain:])}
        return self.function(*taken[:plain], **named)

    def __repr__(self) -> str:
        return str(self.signature)


def call_from_python(
    call: Callable[[list[Any], dict[str, Any]], Any],
    arguments: Sequence[Any],
    options: Mapping[str, Any],
) -> Any:
    """Convert Python's values on the way in and out."""

    def adopt(value: Any) -> Any:
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        return value if callable(value) else from_python(value)

    with guarded():
        named = {name: adopt(value) for name, value in options.items()}
        return to_python(call(list(map(adopt, arguments)), named))


class Operator:
    """Chooses among its methods by their names and by the kind of its first operand."""

    def __init__(self, name: str, usage: str, summary: str) -> None:
        self.name, self.usage, self.summary = name, usage, summary
        self.method_first = "using" not in usage
        self.arity = 2 if " from " in usage else 1
        self.methods: list[Builtin] = []
        self.shortcut: Callable[[Any, Any], Any] = lambda a, b: None
        """The default method's result for two operands, if there is a quick way to it."""
        self.__doc__ = summary

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(method.name for method in self.methods))

    @cached_property
    def _defaults(self) -> list[Builtin]:
        first: dict[str, Builtin] = {}
        for method in self.methods:
            first.setdefault(method.operand.description, method)
        return list(first.values())

    def candidates(self, name: str | None) -> list[Builtin]:
        """The methods with this name or, without one, the default for each kind of operand."""
        if name is None:
            return self._defaults
        if not (named := [method for method in self.methods if method.name == name]):
            raise unknown("method", str(name), self.names, f"of `{self.name}`")
        return named

    def __call__(self, /, *operands: Any, using: str | None = None, **options: Any) -> Any:
        if len(operands) == 2 and not (using or options) and (quick := self.shortcut(*operands)):
            return quick
        if self.method_first and using is None:
            if not operands or not isinstance(operands[0], str):
                raise EvlangError(
                    f"`{self.name}` takes a method's name first",
                    f'as in `{self.name}("{self.names[0]}", x)`',
                )
            using, *rest = operands
            operands = tuple(rest)
        return call_from_python(partial(self.apply, using), operands, options)

    def apply(self, name: str | None, operands: Sequence[Any], options: Mapping[str, Any]) -> Any:
        if self.arity == 1 and len(operands) != 1:
            operands = [list(operands)]
        pair = operands[0] if operands and type(operands[0]) is list else ()
        if len(pair) == 2 and not (name or options) and (quick := self.shortcut(*pair)):
            return quick
        if len(operands) != self.arity:
            raise EvlangError(f"`{self.name}` takes a model and data")
        methods = self.candidates(name)
        for method in methods:
            if method.operand.accepts(operands[0]):
                work = working.listener.get()
                if work:
                    work.begin(method.title)
                return method.call(operands, options)
        if awkward := [v for v in cased_within(operands[0]) if not isinstance(v, Mass | Sources)]:
            values = aligned([*operands, dict(options)], awkward[0].cases)  # type: ignore[arg-type]
            return for_each(
                lambda v: self.apply(name, v[:-1], v[-1]), values, list(cased_within(values[0]))
            )
        raise self._refusal(name, methods, operands[0])

    def _refusal(self, name: str | None, methods: list[Builtin], operand: Any) -> EvlangError:
        kinds = [method.operand for method in methods]
        wanted = kinds[0]._replace(description=" or ".join(kind.description for kind in kinds))
        error = wanted.refusal(operand, f"`{methods[0].title if name else self.name}`")
        if isinstance(operand, Mass) and "sources" in wanted.description:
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
    usage.split()[0]: Operator(usage.split()[0], usage, summary)
    for usage, summary in {
        "combine SOURCES [using METHOD]": "Fuses sources into one mass. Weighted sources count as "
        "that many copies of their weighted average.",
        "modify METHOD SOURCES": "Changes each source before fusion. A lone mass gives a mass.",
        "weight METHOD OPERAND": "Weights sources, or a table's criteria. "
        "Weighting again multiplies.",
        "fill TABLE [using METHOD]": "Completes the missing numbers and interval ends of a table.",
        "reduce TABLE [using METHOD]": "Drops the columns of a table that add nothing.",
        "rank OPERAND [using METHOD]": "Sorts a table's rows, or a mass's hypotheses, best first.",
        "learn METHOD TABLE": "Makes a model for `infer` from a table with a decision column.",
        "infer MODEL from DATA [using METHOD]": "Applies a model to each row of a table, "
        "or to a record.",
    }.items()
}


def function(area: str, example: str, source: str = "") -> Callable[[F], F]:
    def register(implementation: F) -> F:
        name = implementation.__name__.rstrip("_")
        FUNCTIONS[name] = Builtin(name, implementation, area, example, source)
        return implementation

    return register


def method(
    operator: str, example: str, source: str = "", name: str | None = None
) -> Callable[[F], F]:
    """The first method registered for a kind of operand is its default."""

    def register(implementation: F) -> F:
        owner, called = OPERATORS[operator], name or implementation.__name__.rstrip("_")
        title = f"{operator} {called}" if owner.method_first else f"{operator} using {called}"
        owner.methods.append(builtin := Builtin(title, implementation, operator, example, source))
        builtin.name = called
        return implementation

    return register
