"""Names and what they stand for."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from evlang.base.errors import EvlangError, unknown
from evlang.engine.evidence.frame import Frame
from evlang.language import syntax as s
from evlang.library import FUNCTIONS
from evlang.runtime.calls import Options, Routine
from evlang.runtime.kinds import ANYTHING
from evlang.runtime.signatures import REQUIRED, Parameter, Signature
from evlang.values.carriers import PerCase
from evlang.values.columns import Labels
from evlang.values.labels import LabelSet
from evlang.values.value import Record, Value, kind_of

# Kept among the names, so that a function remembers it as it does the others.
FRAME = "<the frame declared last>"


class Scope(dict[str, Value]):
    def __init__(
        self, names: Mapping[str, Value] | None = None, parent: Scope | None = None
    ) -> None:
        super().__init__(names or ())
        self.parent = parent
        self.folder: Path = Path() if parent is None else parent.folder
        """Where paths count from."""

    def __missing__(self, name: str) -> Value:
        if self.parent is not None:
            return self.parent[name]
        if name in FUNCTIONS:
            return FUNCTIONS[name]
        raise no_frame() if name == FRAME else unknown("name", name, self.visible())

    def function(self, name: str) -> Routine:
        """A variable hides no builtin, or `weights = weights(t)` would spoil the next call."""
        if isinstance(value := self[name], Routine):
            return value
        if name not in FUNCTIONS:
            raise EvlangError(f"`{name}` is {kind_of(value)}, not a function")
        return FUNCTIONS[name]

    def labels(self, node: s.Constant) -> Value:
        """A constant, unless a word in it is also a local variable that holds labels."""
        for word in node.words:
            scope = self
            while scope.parent is not None and word not in scope:
                scope = scope.parent
            if scope.parent is not None and _holds_labels(scope[word]):
                raise EvlangError(
                    f"`{word}` is a label here, but also a variable that holds a label or a set",
                    f'write `({word})` for the variable\'s value, or `"{word}"` for the label',
                ).at(node.place)
        return node.value

    def visible(self) -> Record:
        return {name: value for name, value in self.items() if name != FRAME}

    def counting_from(self, folder: Path) -> Scope:
        scope = Scope(parent=self)
        scope.folder = folder
        return scope

    def captured(self, node: s.Statement) -> Scope:
        """The names that a statement mentions, as they stand now."""
        names = {FRAME, *(part.name for part in s.walk(node) if type(part) is s.Name)}
        if isinstance(node, s.Binding) and node.keyword == "rules" and node.clauses:
            names |= {
                name for name, value in self.items() if isinstance(value, Frame)
            }  # a table names them
        scope = Scope({name: self[name] for name in names if name in self})
        scope.folder = self.folder
        return scope


Evaluate = Callable[[s.Expression, Scope], Value]


def _holds_labels(value: Value) -> bool:
    if isinstance(value, PerCase):
        return isinstance(value.column, Labels) and bool(value.column.kinds & {str, LabelSet})
    return isinstance(value, str | LabelSet | Frame)


def no_frame() -> EvlangError:
    return EvlangError("no frame has been declared yet", "first write `frame F = {a, b, c}`")


def signature_of(definition: s.Definition) -> Signature:
    parameters = {
        p.name: Parameter(
            p.name,
            [ANYTHING],
            ANYTHING,
            REQUIRED if p.default is None else getattr(p.default, "value", ...),
        )
        for p in definition.parameters
    }
    return Signature(definition.name.name, parameters)


class Function(Routine):
    """What `def` makes."""

    def __init__(self, definition: s.Definition, scope: Scope, evaluate: Evaluate) -> None:
        self.definition, self.scope, self.evaluate = (
            definition,
            scope.captured(definition),
            evaluate,
        )
        self.signature = signature_of(definition)

    def call(self, arguments: Sequence[Value], options: Options) -> Value:
        parameters = self.definition.parameters
        names = Scope(dict(zip(self.signature.parameters, arguments), **options), self.scope)
        if options or len(arguments) != len(parameters):
            self.signature.check_call(len(arguments), options)
            for parameter in parameters:
                if parameter.default and parameter.name not in names:
                    names[parameter.name] = self.evaluate(parameter.default, names)
        return self.evaluate(self.definition.body, names)

    def source(self) -> str:
        place = self.definition.place
        end = max(node.place.end for node in s.walk(self.definition))
        return place.text[place.start : end]

    def uses(self, other: Function) -> bool:
        """Whether it calls the other, also by way of further functions."""
        pending, seen = [self], set[Function]()
        while pending:
            found = {
                value for value in pending.pop().scope.values() if isinstance(value, Function)
            } - seen
            pending, seen = [*pending, *found], seen | found
        return other in seen
