"""evlang/__init__.pyi, which shows the builtins to editors and type checkers."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence

from evlang.base.errors import EvlangError, LimitError
from evlang.display.formats import render
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.models import Model
from evlang.language.interpreter import Interpreter
from evlang.library import FUNCTIONS, OPERATORS
from evlang.library.evidence.frames import Frame
from evlang.runtime import kinds
from evlang.runtime.calls import Builtin
from evlang.runtime.registry import Operator
from evlang.runtime.signatures import REQUIRED, Parameter
from evlang.values.table import Table

_HEAD = '''\
"""evlang: a language for evidential reasoning."""

# Made from the declarations in evlang/library by `pytest --update-golden`.
# mypy: disable-error-code="overload-overlap,overload-cannot-match"

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias, overload

{imports}
from evlang.values.exchange import table_from_python

__version__: str
table = table_from_python

class _DataFrame(Protocol):
    @property
    def columns(self) -> object: ...

_Labels: TypeAlias = str | float | Iterable[object] | Frame
_List: TypeAlias = Iterable[object]
_Path: TypeAlias = str | os.PathLike[str]
_Sources: TypeAlias = Sources | Sequence[Mass | Sources] | Mapping[str, Mass | Sources]
_Table: TypeAlias = Table | _DataFrame | Mapping[str, object] | Sequence[Mapping[str, object]]
_Result: TypeAlias = Any
"""A plain value or, where an argument has cases, one for each case."""

def load_ipython_extension(shell: object) -> None: ...
'''
_EXPORTED = (EvlangError, Frame, Interpreter, LimitError, Mass, Sources, Table, render)


def stub() -> str:
    builtins = [
        *(m for operator in OPERATORS.values() for m in operator.methods),
        *FUNCTIONS.values(),
    ]
    results = {b.function.__annotations__["return"] for b in builtins}
    models = {cls for cls in _subclasses(Model) if cls in results or _is_taken(cls, builtins)}
    imports = [f"from {x.__module__} import {x.__name__} as {x.__name__}" for x in _EXPORTED]
    imports += [f"from {cls.__module__} import {cls.__name__}" for cls in models]
    parts = [_HEAD.replace("{imports}", "\n".join(sorted(imports)))]
    for operator in OPERATORS.values():
        forms = [form for method in operator.methods for form in _forms(operator, method)]
        parts += [f"@overload\n{form}" for form in forms]
    for name, function in FUNCTIONS.items():
        parts.append(_definition(name, _parameters(function), _result(function), function.summary))
    return "\n".join(parts)


def _subclasses(base: type) -> Iterator[type]:
    children: list[type] = base.__subclasses__()
    for cls in children:
        yield from (cls, *_subclasses(cls))


def _is_taken(cls: type, builtins: Sequence[Builtin]) -> bool:
    parameters = (p for builtin in builtins for p in builtin.signature.parameters.values())
    return any(kind.python == cls.__name__ for p in parameters for kind in p.kinds)


def _result(builtin: Builtin) -> str:
    """Only masses, sources and models are of one type with cases and without."""
    result = builtin.function.__annotations__["return"]
    exact = isinstance(result, type) and issubclass(result, Mass | Sources | Table | Model)
    return result.__name__ if exact else "_Result"


def _declared(parameter: Parameter) -> str:
    default = parameter.default
    shown = repr(default) if isinstance(default, str | int | float | None) else "..."
    text = f"{parameter.keyword}: {parameter.kind.python}"
    return text if default is REQUIRED else f"{text} = {shown}"


def _parameters(builtin: Builtin) -> list[str]:
    signature = builtin.signature
    parameters = list(map(_declared, signature.positional))
    if signature.more:
        parameters.append(f"*{_declared(signature.more)}")
    if signature.more_named:
        parameters += ["/", f"**{_declared(signature.more_named)}"]
    return parameters


def _forms(operator: Operator, method: Builtin) -> Iterator[str]:
    """A method that gives what it takes, a mass or sources, has a form for each."""
    first, *others = method.signature.positional
    options = list(map(_declared, method.signature.options))
    named = f'Literal["{method.name}"]'
    if not operator.method_first:
        options.insert(0, f"using: {named}" + (" = ..." if operator.is_default(method) else ""))
    lead = [f"method: {named}"] if operator.method_first else []
    for kind in first.kinds:
        result = _result(method)
        if len(first.kinds) > 1 and method.function.__annotations__["return"] == Sources | Mass:
            result = "Mass" if kind is kinds.MASS else "Sources"
        operands = [f"{first.keyword}: {kind.python}", *map(_declared, others), "/"]
        yield _definition(
            operator.name,
            [*lead, *operands, *(["*", *options] if options else [])],
            result,
            method.summary,
        )
        if kind is kinds.SOURCES:
            several = [
                "first: Mass | Sources",
                "second: Mass | Sources",
                "/",
                "*more: Mass | Sources",
            ]
            yield _definition(operator.name, [*lead, *several, *options], result, method.summary)


def _definition(name: str, parameters: list[str], result: str, summary: str) -> str:
    about = textwrap.fill(f'"""{summary} """', 100, initial_indent="    ", subsequent_indent="    ")
    return f"def {name}({', '.join(parameters)}) -> {result}:\n{about}\n"
