"""What a function takes, read from its Python signature."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from evlang.base.errors import EvlangError, listing, plural, unknown
from evlang.runtime.kinds import ANYTHING, INPUT, OUTPUT, Kind, either, members_of
from evlang.values.labels import label_text, quoted
from evlang.values.value import Value

REQUIRED = inspect.Parameter.empty


class Parameter(NamedTuple):
    name: str
    kinds: Sequence[Kind[object]]
    kind: Kind[object]
    """Any of the `kinds`."""
    default: object = REQUIRED
    named_only: bool = False
    keyword: str = ""
    """Its name in Python, where that differs: `from_` for `from`."""

    def __str__(self) -> str:
        if self.default is REQUIRED and not self.named_only:
            return self.name
        plain = isinstance(self.default, str | int | float)
        shown = quoted(self.default) if isinstance(self.default, str) else label_text(self.default)
        return f"{self.name} = {shown if plain else '…'}"


class Signature(NamedTuple):
    title: str
    parameters: dict[str, Parameter]
    more: Parameter | None = None
    """Takes any further plain arguments."""
    more_named: Parameter | None = None
    after_with: bool = False
    """Whether its options follow `with`, as a method's do."""

    @staticmethod
    def plain(title: str, names: Iterable[str]) -> Signature:
        return Signature(title, {name: Parameter(name, [ANYTHING], ANYTHING) for name in names})

    @staticmethod
    def of(title: str, function: Callable[..., Value]) -> Signature:
        parameters, rest = {}, {}
        for name, found in inspect.signature(function).parameters.items():
            named_only = found.kind == found.KEYWORD_ONLY
            kinds = members_of(found.annotation)
            parameter = Parameter(
                name.rstrip("_"), kinds, either(kinds), found.default, named_only, name
            )
            if found.kind in (found.VAR_POSITIONAL, found.VAR_KEYWORD):
                rest[found.kind] = parameter
            else:
                parameters[parameter.name] = parameter
        more, more_named = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD
        return Signature(title, parameters, rest.get(more), rest.get(more_named))

    @property
    def positional(self) -> list[Parameter]:
        return [parameter for parameter in self.parameters.values() if not parameter.named_only]

    @property
    def options(self) -> list[Parameter]:
        return [p for p in self.parameters.values() if p.named_only or p.default is not REQUIRED]

    @property
    def file(self) -> Parameter | None:
        """The parameter that names a file, if there is one."""
        named = (
            p for p in self.parameters.values() if any(k is INPUT or k is OUTPUT for k in p.kinds)
        )
        return next(named, None)

    @property
    def writes(self) -> bool:
        return bool(self.file and any(kind is OUTPUT for kind in self.file.kinds))

    def parameter(self, name: str) -> Parameter:
        if self.more_named:
            return self.more_named._replace(name=name, keyword=name)
        if name not in self.parameters:
            error = unknown("option", name, [p.name for p in self.options], f"of `{self.title}`")
            if name in ("weights", "key", "cost", "decision"):
                error.hint = (
                    "weights come from `weight given`, and roles from a `table` declaration"
                )
            error.hint = error.hint or "it takes no options"
            raise error
        return self.parameters[name]

    def convert(self, parameter: Parameter, value: Value) -> object:
        if parameter.kind.accepts(value):
            return parameter.kind.convert(value)
        first = parameter.name == next(iter(self.parameters), parameter.name)
        raise parameter.kind.refusal(
            value, f"`{self.title}`" if first else f"`{parameter.name}` of `{self.title}`"
        )

    def bind(self, count: int, names: Collection[str]) -> list[Parameter]:
        """The parameter for each of `count` plain arguments, then for each named one."""
        self.check_call(count, names)
        further = [self.more] * count if self.more else []
        return [*[*self.positional, *further][:count], *map(self.parameter, names)]

    def check_call(self, count: int, names: Collection[str]) -> None:
        positional = self.positional
        if count > len(positional) and not self.more:
            raise EvlangError(
                f"`{self.title}` takes {plural(len(positional), 'argument')}, not {count}",
                f"write `{self}`",
            )
        given = [parameter.name for parameter in positional[:count]]
        for name in () if self.more_named else names:
            if self.parameter(name).name in given:
                raise EvlangError(f"`{name}` of `{self.title}` is given twice")
        absent = [
            p.name
            for p in self.parameters.values()
            if p.default is REQUIRED and p.name not in given and p.name not in names
        ]
        if absent:
            cure = f"with {absent[0]} = …" if self.after_with else self
            raise EvlangError(f"`{self.title}` needs {listing(absent)}", f"write `{cure}`")

    def __str__(self) -> str:
        parts = list(map(str, self.parameters.values()))
        if self.more:
            parts.append("…")
        if self.more_named:
            parts.append("NAME = …")
        return f"{self.title}({', '.join(parts)})"
