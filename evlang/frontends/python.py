"""The Python interface: every builtin as a function with a signature and a docstring."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from functools import partial

from evlang.base.errors import EvlangError
from evlang.display.formats import render
from evlang.library import FUNCTIONS, OPERATORS
from evlang.runtime import access
from evlang.runtime.calls import Builtin, call_from_python
from evlang.runtime.registry import Operator
from evlang.values.carriers import Cased
from evlang.values.exchange import to_python
from evlang.values.merging import Mixed
from evlang.values.table import Structure
from evlang.values.value import Object, Value

Structure.render = render
Cased.python_index = lambda value, key: call_from_python(
    lambda both, _: access.index(*both), [value, key], {}
)


def _items(value: Value) -> Iterator[object]:
    listed = access.items(value)
    if isinstance(listed, Mixed) and len(listed.parts) == 1:
        listed = listed.parts[0]
    if not isinstance(listed, list):
        raise EvlangError("the cases have different numbers of items", "take them with `cases(x)`")
    return map(to_python, listed)


Cased.python_items = _items

NAMES = (*OPERATORS, *FUNCTIONS)


def builtin(name: str) -> Callable[..., object]:
    function = _operator(OPERATORS[name]) if name in OPERATORS else _function(FUNCTIONS[name])
    function.__name__ = function.__qualname__ = name
    function.__module__ = "evlang"
    vars(function).update(__signature__=python_signature(name))
    function.__doc__ = docstring(name)
    return function


def _function(builtin: Builtin) -> Callable[..., object]:
    names = {p.keyword: p.name for p in builtin.signature.parameters.values()}

    def call(*arguments: object, **options: object) -> object:
        return builtin(*arguments, **{names.get(name, name): v for name, v in options.items()})

    return call


def _operator(operator: Operator) -> Callable[..., object]:
    def call(*operands: object, using: str | None = None, **options: object) -> object:
        if operator.method_first and using is None:
            if not operands or not isinstance(operands[0], str):
                raise EvlangError(
                    f"`{operator.name}` takes a method's name first",
                    f'as in `{operator.name}("{operator.names[0]}", x)`',
                )
            using, operands = operands[0], operands[1:]
        return call_from_python(partial(operator.apply, using), operands, options)

    return call


def python_signature(name: str) -> inspect.Signature:
    """A function's own. An operator's has the options of all its methods."""
    if name in FUNCTIONS:
        own = inspect.signature(FUNCTIONS[name].function).parameters.values()
        return inspect.Signature(
            [p.replace(annotation=p.empty, default=_shown(p.default)) for p in own]
        )
    operator, new = OPERATORS[name], inspect.Parameter
    parameters = [new("method", new.POSITIONAL_ONLY)] if operator.method_first else []
    kind = new.VAR_POSITIONAL if operator.operands == ("sources",) else new.POSITIONAL_ONLY
    parameters += [new(operand, kind) for operand in operator.operands]
    if not operator.method_first:
        parameters.append(new("using", new.KEYWORD_ONLY, default=None))
    options = dict.fromkeys(o.keyword for m in operator.methods for o in m.signature.options)
    return inspect.Signature(parameters + [new(o, new.KEYWORD_ONLY, default=...) for o in options])


def _shown(default: object) -> object:
    return ... if isinstance(default, Object) else default


def docstring(name: str) -> str:
    if name in FUNCTIONS:
        return FUNCTIONS[name].summary
    methods = (f"{method.name}: {method.summary}" for method in OPERATORS[name].methods)
    return "\n\n".join([OPERATORS[name].summary, *methods])
