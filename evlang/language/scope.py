"""Names and what they stand for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from evlang.engine.errors import EvlangError, unknown
from evlang.language import syntax as s
from evlang.library import FUNCTIONS
from evlang.library.registry import call_from_python
from evlang.library.signatures import Signature

# Kept among the names, so that a function remembers them as it does the others.
FRAME = "<the frame declared last>"
FOLDER = "<the script's folder>"


class Scope(dict[str, Any]):
    def __init__(self, names: Any = (), parent: Scope | None = None) -> None:
        super().__init__(names)
        self.parent = parent

    def __missing__(self, name: str) -> Any:
        if self.parent is not None:
            return self.parent[name]
        if name in FUNCTIONS:
            return FUNCTIONS[name]
        raise no_frame() if name == FRAME else unknown("name", name, self.visible())

    def visible(self) -> dict[str, Any]:
        return {name: value for name, value in self.items() if name not in (FRAME, FOLDER)}

    def captured(self, node: tuple[Any, ...]) -> Scope:
        """The names that a node mentions, as they stand now."""
        names = {FRAME, FOLDER, *(part.name for part in s.walk(node) if type(part) is s.Name)}
        return Scope({name: self[name] for name in names if name in self})


def no_frame() -> EvlangError:
    return EvlangError("no frame has been declared yet", "first write `frame F = {a, b, c}`")


class Function:
    """What `def` makes."""

    def __init__(
        self, definition: s.Definition, scope: Scope, evaluate: Callable[[s.Expression, Scope], Any]
    ):
        self.body, self.scope, self.evaluate = definition.body, scope.captured(definition), evaluate
        self.parameters = [parameter.name for parameter in definition.parameters]
        self.signature = Signature.plain(definition.name.name, self.parameters)

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        return call_from_python(self.call, arguments, options)

    def call(self, arguments: list[Any], options: dict[str, Any]) -> Any:
        if options or len(arguments) != len(self.parameters):
            self.signature.check_call(len(arguments), options)
        names = dict(zip(self.parameters, arguments), **options)
        return self.evaluate(self.body, Scope(names, self.scope))

    def __repr__(self) -> str:
        return str(self.signature)
