"""The syntax tree. Every node knows its place in the script."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from evlang.base.errors import Place
from evlang.values.value import Value


class Constant(NamedTuple):
    """A number, text, truth, `*`, label or set of labels."""

    place: Place
    value: Value
    words: tuple[str, ...] = ()
    """The labels in it that are written without quotes, and so could be meant as variables."""


class Name(NamedTuple):
    place: Place
    name: str


class Rest(NamedTuple):
    place: Place


class ListOf(NamedTuple):
    place: Place
    items: tuple[Expression, ...]


class Loop(NamedTuple):
    """`for name in items`, or `if items` when there is no name."""

    place: Place
    name: str | None
    items: Expression


class Comprehension(NamedTuple):
    place: Place
    item: Expression
    loops: tuple[Loop, ...]


class Entry(NamedTuple):
    place: Place
    key: Expression
    value: Expression


class Record(NamedTuple):
    place: Place
    entries: tuple[Entry, ...]


class Computed(NamedTuple):
    """An expression in brackets, where a label would stand."""

    place: Place
    value: Expression


class SetOf(NamedTuple):
    """A set with a computed member."""

    place: Place
    members: tuple[Expression, ...]


class Entries(NamedTuple):
    """A record or mass by comprehension. Each of its `pairs` is a record `{key, value}`."""

    place: Place
    pairs: Comprehension


class Locals(NamedTuple):
    place: Place
    bindings: tuple[Option, ...]
    body: Expression


class Parameter(NamedTuple):
    place: Place
    name: str
    default: Expression | None


class MassOf(NamedTuple):
    place: Place
    frame: Name | None
    normalized: bool
    body: Expression
    name: str = ""


class TableOf(NamedTuple):
    place: Place
    rows: tuple[Constant, ...]


class Prefix(NamedTuple):
    place: Place
    symbol: str
    operand: Expression


class Chain(NamedTuple):
    """Operands with infix symbols between them, applied from the left."""

    place: Place
    operands: tuple[Expression, ...]
    symbols: tuple[str, ...]


class Conditional(NamedTuple):
    place: Place
    test: Expression
    then: Expression
    otherwise: Expression


class Field(NamedTuple):
    place: Place
    target: Expression
    label: Constant


class Index(NamedTuple):
    place: Place
    target: Expression
    key: Expression


class Option(NamedTuple):
    place: Place
    name: str
    value: Expression


class Call(NamedTuple):
    place: Place
    function: Name
    arguments: tuple[Expression, ...]
    options: tuple[Option, ...]


class Operation(NamedTuple):
    place: Place
    operator: str
    method: Expression | None
    operands: tuple[Expression, ...]
    options: tuple[Option, ...]


class FromCommandLine(NamedTuple):
    """An expression from the command line, whose paths count from another folder."""

    place: Place
    value: Expression
    folder: Path


class TermTest(NamedTuple):
    place: Place
    variable: Name
    terms: Expression


class Connective(NamedTuple):
    place: Place
    word: str
    parts: tuple[TermTest | Connective, ...]


class RuleOf(NamedTuple):
    place: Place
    condition: TermTest | Connective
    output: Name
    conclusion: Expression
    negated: bool
    options: tuple[Option, ...]


class RulesOf(NamedTuple):
    place: Place
    name: str
    rules: tuple[RuleOf, ...]
    options: tuple[Option, ...]


class IsTest(NamedTuple):
    """`subject is values`, in a network."""

    place: Place
    subject: Expression
    values: Expression
    negated: bool


class Line(NamedTuple):
    place: Place
    condition: Expression | None
    claim: Expression
    options: tuple[Option, ...]


class NetworkOf(NamedTuple):
    place: Place
    name: str
    lines: tuple[Line, ...]


Expression = (
    Constant
    | Name
    | Rest
    | ListOf
    | Comprehension
    | Record
    | MassOf
    | TableOf
    | Prefix
    | Chain
    | Conditional
    | Field
    | Index
    | Call
    | Operation
    | FromCommandLine
    | RulesOf
    | Computed
    | SetOf
    | Entries
    | Locals
    | IsTest
    | NetworkOf
)


class Binding(NamedTuple):
    """`name = value`, or a declaration if it has a keyword."""

    place: Place
    name: Name
    value: Expression
    keyword: str = ""
    clauses: tuple[Option, ...] = ()


class Definition(NamedTuple):
    place: Place
    name: Name
    parameters: tuple[Parameter, ...]
    body: Expression


class Show(NamedTuple):
    place: Place
    value: Expression


class Explain(NamedTuple):
    place: Place
    value: Expression


class Assertion(NamedTuple):
    place: Place
    claim: Expression
    tolerance: Expression | None


class Use(NamedTuple):
    place: Place
    path: str


Statement = Binding | Definition | Show | Explain | Assertion | Use


Node = (
    Statement
    | Expression
    | Loop
    | Entry
    | Option
    | TermTest
    | Connective
    | RuleOf
    | Parameter
    | Line
)


def children(node: Node) -> Iterator[Node]:
    parts: tuple[Any, ...] = node[1:]
    for part in parts:
        if type(part) is tuple:
            yield from (item for item in part if not isinstance(item, str))
        elif hasattr(part, "place"):
            yield part


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += children(node)
