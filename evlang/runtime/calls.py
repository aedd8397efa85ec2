"""Functions as values, and how a builtin is called."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import cached_property, partial
from typing import Any

import numpy as np

from evlang.base.errors import EvlangError, plural
from evlang.base.limits import guarded
from evlang.display.results import for_python
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.runtime.kinds import ANYTHING, ITEMS, Kind, either, members_of
from evlang.runtime.lifting import lift
from evlang.runtime.outcomes import announce, settled
from evlang.runtime.signatures import Parameter, Signature
from evlang.values.carriers import PerCase, carriers_in, cases_of
from evlang.values.columns import finite
from evlang.values.exchange import from_python, to_python
from evlang.values.labels import label_text
from evlang.values.value import Object, Record, Value

Options = Mapping[str, Value]


class Sees(Enum):
    """What a builtin is given where its arguments have cases."""

    ONE_CASE = 1
    """Plain values. It is called for each case, which is slow and always right."""
    BATCH = 2
    """The cases that have an answer, together, in each argument whose kind `holds` them."""
    ALL_CASES = 3
    """The arguments as they are, failed cases included, to look across them."""


BATCH, ALL_CASES = Sees.BATCH, Sees.ALL_CASES


class Routine(Object):
    kind = "a function"
    signature: Signature

    def call(self, arguments: Sequence[Value], options: Options) -> Value:
        raise NotImplementedError

    def __call__(self, /, *arguments: object, **options: object) -> Any:
        return call_from_python(self.call, arguments, options)

    def __repr__(self) -> str:
        return str(self.signature)


class Builtin(Routine):
    def __init__(
        self,
        name: str,
        title: str,
        function: Callable[..., Value],
        area: str,
        example: str,
        source: str,
        sees: Sees,
    ) -> None:
        self.name, self.title, self.function, self.area = name, title, function, area
        self.example, self.credit, self.sees = example, source, sees
        self.may_be_default: bool | Callable[[Any], bool] = True

    @cached_property
    def signature(self) -> Signature:  # type: ignore[override]
        return Signature.of(self.title, self.function)._replace(after_with=self.title != self.name)

    @cached_property
    def operand(self) -> Kind[object]:
        """What a method's first parameter takes."""
        return either(members_of(next(iter(self.function.__annotations__.values()))))

    @cached_property
    def uses_files(self) -> bool:
        return self.signature.file is not None

    @property
    def summary(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    def source(self) -> str:
        return f"{self.signature}\n" + textwrap.fill(
            self.summary, 88, initial_indent="  ", subsequent_indent="  "
        )

    def call(self, arguments: Sequence[Value], options: Options) -> Value:
        parameters = self.signature.bind(len(arguments), options)
        values = [
            value if parameter.kind is ITEMS else settled(value)
            for parameter, value in zip(parameters, [*arguments, *options.values()])
        ]
        run = partial(self._run, parameters, len(arguments))
        if not carriers_in(values):
            return run(*values)
        for parameter, value in zip(parameters, values):
            self._refuse_early(parameter, value)
        if self.sees is ALL_CASES:
            announce(values)
            return run(*values)

        def keeps(*values: Value) -> list[bool]:
            return [parameter.kind.holds(value) for parameter, value in zip(parameters, values)]

        return lift(run, values, keeps if self.sees is BATCH else None)

    def _refuse_early(self, parameter: Parameter, value: Value) -> None:
        """What would be wrong in every case need not be tried in each."""
        if self.uses_files and carriers_in(value) and parameter.kind is not ANYTHING:
            raise EvlangError(
                f"`{self.title}` cannot take a different file or option for each case"
            )
        if isinstance(value, Mass | Sources) and not parameter.kind.accepts(value):
            self.signature.convert(parameter, value)

    def _run(self, parameters: list[Parameter], plain: int, *values: Value) -> Value:
        taken = list(map(self.signature.convert, parameters, values))
        if self.sees is BATCH and (cases := cases_of(list(values))):
            taken = [v.over(cases) if isinstance(v, Mass | Sources) else v for v in taken]
        named = {p.keyword or p.name: value for p, value in zip(parameters[plain:], taken[plain:])}
        return self.function(*taken[:plain], **named)


class _PythonFunction(Routine):
    """One that a program passes to a builtin."""

    def __init__(self, function: Callable[..., object]) -> None:
        self.function, self.signature = function, Signature.plain("a Python function", [])

    def call(self, arguments: Sequence[Value], options: Options) -> Value:
        named = {name: to_python(value) for name, value in options.items()}
        return from_python(self.function(*map(to_python, arguments), **named))


def call_from_python(
    call: Callable[[list[Value], Record], Value],
    arguments: Sequence[object],
    options: Mapping[str, object],
) -> Any:
    """Convert Python's values on the way in and out."""
    with guarded():
        plain = [value if isinstance(value, Object) else _adopted(value) for value in arguments]
        named = {
            name: _by_case_and_source(name, value, plain) or _adopted(value)
            for name, value in options.items()
        }
        result = call(plain, named)
        if type(result) is Mass and not result.failures:
            return result
        announce(result := settled(result))
        return for_python(result)


def _adopted(value: object) -> Value:
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    if callable(value) and not isinstance(value, Routine):
        return _PythonFunction(value)
    return from_python(value)


def _by_case_and_source(name: str, option: object, operands: list[Value]) -> Value:
    """An array of shape (cases, sources) beside evidence with cases, as a number for each."""
    if getattr(option, "ndim", 0) != 2 or not (cases := cases_of(operands)):
        return None
    if len(array := np.asarray(option)) != cases.count or array.dtype.kind not in "iuf":
        raise EvlangError(
            f"`{name}` needs numbers with a row for each of {plural(cases.count, 'case')}, "
            f"not the shape {array.shape}"
        )
    columns: list[Value] = [PerCase(finite(column), cases) for column in array.T]
    names = list(map(label_text, getattr(option, "columns", ())))
    return dict(zip(names, columns)) if names and not names[0].isdecimal() else columns
