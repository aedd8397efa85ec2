"""Builds the syntax tree as the parser reduces. There is a method for each rule of the grammar."""

from __future__ import annotations

import math
import re
from typing import Any, NamedTuple

from lark import Token

from evlang.base.errors import EvlangError, Place
from evlang.base.keywords import RESERVED
from evlang.language import syntax as s
from evlang.values.labels import LabelSet, label_text

Parts = list[Any]
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}
_SYMBOLS = {"≤": "<=", "≥": ">=", "≠": "!="}


class _Group(NamedTuple):
    """Several nodes on their way to their parent."""

    place: Place
    nodes: tuple[Any, ...]


def reserved_error(word: str) -> EvlangError:
    return EvlangError(
        f"`{word}` is a reserved word, so it cannot be a name",
        f"choose another, such as `{word}_1`",
    )


def _text(token: str) -> str:
    """A word, or the text within quotes. Other backslashes stay, for Windows paths."""
    if not token.startswith('"'):
        return str(token)
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), token[1:-1])


def _nodes(parts: Parts) -> tuple[Any, ...]:
    return tuple(part for part in parts if isinstance(part, tuple))


def _named(label: s.Constant) -> s.Name:
    return s.Name(label.place, label_text(label.value))


class Builder:
    script_name = ""
    text = ""

    def _span(self, parts: Parts) -> Place:
        first, last = parts[0], parts[-1]
        if last is None:
            last = next(part for part in reversed(parts) if part is not None)
        start = first.start_pos if type(first) is Token else first.place.start
        end = last.end_pos if type(last) is Token else last.place.end
        return Place(self.script_name, self.text, start or 0, end or 0)

    def _word(self, token: Token) -> s.Constant:
        return s.Constant(self._span([token]), _text(token))

    def _number(self, parts: Parts) -> float:
        number = float("".join(parts))
        if math.isinf(number):
            raise EvlangError("this number is too large", "the largest is about 1e308").at(
                self._span(parts)
            )
        return number

    def script(self, parts: Parts) -> tuple[s.Statement, ...]:
        return tuple(
            n for part in _nodes(parts) for n in (part.nodes if type(part) is _Group else [part])
        )

    def frames(self, parts: Parts) -> _Group:
        if parts[0] != "frame":
            raise EvlangError(f"`{parts[0]}` declares one name at a time").at(
                self._span(parts[:-2])
            )
        return _Group(
            self._span(parts),
            tuple(self.declaration([parts[0], name, *parts[-2:]]) for name in _nodes(parts[:-2])),
        )

    def rule_table(self, parts: Parts) -> s.Binding:
        return s.Binding(self._span(parts), self.name(parts[1:2]), parts[4], "rules", (parts[2],))

    def network(self, parts: Parts) -> s.Binding:
        place, name = self._span(parts), self.name(parts[1:2])
        return s.Binding(place, name, s.NetworkOf(place, name.name, _nodes(parts)), "network")

    def line(self, parts: Parts) -> s.Line:
        return s.Line(self._span(parts), None, parts[0], parts[1].nodes if parts[1] else ())

    def conditional_line(self, parts: Parts) -> s.Line:
        return self.line(parts[3:])._replace(place=self._span(parts), condition=parts[1])

    def is_test(self, parts: Parts) -> s.IsTest:
        return s.IsTest(self._span(parts), parts[0], parts[3], bool(parts[2]))

    def declaration(self, parts: Parts) -> s.Binding:
        keyword, label, *clauses, _, value = parts
        written = self.text[label.place.start : label.place.end]
        if written in RESERVED:
            error = reserved_error(written)
            error.hint = f'write it in quotes: `"{written}"`' if keyword == "fuzzy" else error.hint
            raise error.at(label.place)
        if written != label.value and keyword not in ("fuzzy", "frame"):
            raise EvlangError(
                f"{written} cannot be a name", "start with a letter, without quotes"
            ).at(label.place)
        return s.Binding(self._span(parts), _named(label), value, str(keyword), tuple(clauses))

    def clause(self, parts: Parts) -> s.Option:
        place = self._span(parts)
        value = parts[1] if len(parts) > 1 else s.Constant(place, True)
        return s.Option(place, str(parts[0]), _named(value) if parts[0] == "on" else value)

    def rules(self, parts: Parts) -> s.Binding:
        place, name = self._span(parts), self.name(parts[1:2])
        return s.Binding(
            place,
            name,
            s.RulesOf(place, name.name, _nodes(parts[:-1]), parts[-1].nodes if parts[-1] else ()),
            "rules",
        )

    def binding(self, parts: Parts) -> s.Binding:
        return s.Binding(self._span(parts), self.name(parts[:1]), parts[2])

    def definition(self, parts: Parts) -> s.Definition:
        return s.Definition(self._span(parts), self.name(parts[1:2]), _nodes(parts[:-1]), parts[-1])

    def parameter(self, parts: Parts) -> s.Parameter:
        return s.Parameter(self._span(parts), str(parts[0]), parts[-1])

    def locals(self, parts: Parts) -> s.Locals:
        bindings = tuple(
            self.option(parts[start : start + 3]) for start in range(1, len(parts) - 2, 4)
        )
        for binding in bindings:
            if binding.name in RESERVED:
                raise reserved_error(binding.name).at(binding.place)
        return s.Locals(self._span(parts), bindings, parts[-2])

    def computed(self, parts: Parts) -> s.Computed:
        return s.Computed(self._span(parts), parts[1])

    def entries(self, parts: Parts) -> s.Entries:
        place, entry = self._span(parts), parts[1]
        fields = (
            s.Entry(entry.place, s.Constant(place, name), getattr(entry, name))
            for name in ("key", "value")
        )
        if isinstance(entry.value, s.Rest):
            raise EvlangError("a comprehension cannot take the `rest`", "write `1 - sum(…)`").at(
                entry.value.place
            )
        return s.Entries(
            place, s.Comprehension(place, s.Record(entry.place, tuple(fields)), tuple(parts[2:-1]))
        )

    def explanation(self, parts: Parts) -> s.Explain:
        return s.Explain(self._span(parts), parts[1])

    def assertion(self, parts: Parts) -> s.Assertion:
        return s.Assertion(self._span(parts), parts[1], parts[-1])

    def use(self, parts: Parts) -> s.Use:
        return s.Use(self._span(parts), _text(parts[1]))

    def show(self, parts: Parts) -> s.Show:
        return s.Show(parts[0].place, parts[0])

    def rule(self, parts: Parts) -> s.RuleOf:
        return s.RuleOf(
            self._span(parts),
            parts[1],
            _named(parts[3]),
            parts[6],
            bool(parts[5]),
            parts[7].nodes if parts[7] else (),
        )

    def either(self, parts: Parts) -> s.Connective:
        return s.Connective(self._span(parts), str(parts[1]), _nodes(parts))

    both = either

    def term_test(self, parts: Parts) -> s.TermTest | s.Connective:
        test = s.TermTest(self._span(parts), _named(parts[0]), parts[3])
        return s.Connective(test.place, "not", (test,)) if parts[2] else test

    def negated_test(self, parts: Parts) -> s.Connective:
        return s.Connective(self._span(parts), "not", (parts[1],))

    def bracketed(self, parts: Parts) -> Any:
        return parts[1]._replace(place=self._span(parts))

    def pipe(self, parts: Parts) -> s.Call | s.Operation:
        value, _, stage = parts
        if isinstance(stage, s.Operation):
            return stage._replace(operands=(*stage.operands, value))
        call = stage if isinstance(stage, s.Call) else s.Call(stage.place, stage, (), ())
        return call._replace(arguments=(value, *call.arguments))

    def conditional(self, parts: Parts) -> s.Conditional:
        return s.Conditional(self._span(parts), *parts[1::2])

    def head(self, parts: Parts) -> s.Operation:
        method = self._word(parts[1]) if len(parts) == 2 else None
        return s.Operation(self._span(parts), str(parts[0]), method, _nodes(parts), ())

    def operation(self, parts: Parts) -> s.Operation:
        head, *operands, options = parts
        method = None if head.method else operands.pop()
        return s.Operation(
            self._span(parts),
            head.operator,
            method.nodes[0] if method else head.method,
            (*head.operands, *_nodes(operands)),
            options.nodes if options else (),
        )

    def infer_stage(self, parts: Parts) -> s.Operation:
        return self.operation([self.head(parts[:1]), *parts[1:]])

    def method(self, parts: Parts) -> _Group:
        return _Group(
            self._span(parts), (self._word(parts[1]) if type(parts[1]) is Token else parts[1],)
        )

    def options(self, parts: Parts) -> _Group:
        return _Group(self._span(parts), _nodes(parts))

    arguments = options

    def option(self, parts: Parts) -> s.Option:
        return s.Option(self._span(parts), _text(parts[0]), parts[2])

    def call(self, parts: Parts) -> s.Call:
        given = parts[1].nodes
        options = tuple(item for item in given if isinstance(item, s.Option))
        plain = given[: len(given) - len(options)]
        for item in plain:
            if isinstance(item, s.Option):
                raise EvlangError("a named argument must come after the plain ones").at(item.place)
        return s.Call(self._span(parts), parts[0], plain, options)

    def sum(self, parts: Parts) -> s.Chain:
        symbols = tuple(_SYMBOLS.get(symbol, str(symbol)) for symbol in parts[1::2])
        return s.Chain(self._span(parts), tuple(parts[::2]), symbols)

    disjunction = conjunction = comparison = product = power = sum

    def prefix(self, parts: Parts) -> s.Prefix:
        return s.Prefix(self._span(parts), str(parts[0]), parts[1])

    def field(self, parts: Parts) -> s.Field:
        return s.Field(self._span(parts), parts[0], self._word(parts[2]))

    def index(self, parts: Parts) -> s.Index:
        return s.Index(self._span(parts), parts[0], parts[2])

    def constant(self, parts: Parts) -> s.Constant:
        (token,) = parts
        if token.type == "STRING":
            return self._word(token)
        words = {"true": True, "false": False, "*": None}
        return s.Constant(
            self._span(parts), words[token] if token in words else self._number(parts)
        )

    def comprehension(self, parts: Parts) -> s.Comprehension:
        return s.Comprehension(self._span(parts), parts[1], tuple(parts[2:-1]))

    def loop(self, parts: Parts) -> s.Loop:
        return s.Loop(self._span(parts), str(parts[1]), parts[3])

    def filter(self, parts: Parts) -> s.Loop:
        return s.Loop(self._span(parts), None, parts[1])

    def mass(self, parts: Parts) -> s.MassOf:
        _, _, frame, normalized, record = parts
        return s.MassOf(self._span(parts), frame and _named(frame), bool(normalized), record)

    def table(self, parts: Parts) -> s.TableOf:
        rows = tuple(s.Constant(self._span([row]), str(row)) for row in parts[1:-1])
        return s.TableOf(self._span(parts), rows)

    def name(self, parts: Parts) -> s.Name:
        return s.Name(self._span(parts), str(parts[0]))

    def record(self, parts: Parts) -> s.Record:
        return s.Record(self._span(parts), _nodes(parts))

    def entry(self, parts: Parts) -> s.Entry:
        key, _, value = parts
        key = s.Constant(self._span([key]), None) if type(key) is Token else key
        return s.Entry(
            self._span(parts), key, s.Rest(self._span([value])) if type(value) is Token else value
        )

    def label(self, parts: Parts) -> s.Constant:
        if parts[-1].type != "NUMBER":
            bare = (str(parts[0]),) if parts[0].type == "WORD" else ()
            return self._word(parts[0])._replace(words=bare)
        code = re.fullmatch(r"0[0-9]+|[0-9]{16,}", parts[0])  # such as 007
        return s.Constant(self._span(parts), str(parts[0]) if code else self._number(parts))

    def set(self, parts: Parts) -> s.Constant | s.SetOf:
        if any(type(member) is s.Computed for member in parts):
            return s.SetOf(self._span(parts), _nodes(parts))
        seen: dict[str, Any] = {}
        for label in _nodes(parts):
            if label_text(label.value) in seen:
                raise EvlangError(f"`{label_text(label.value)}` is written twice in this set").at(
                    label.place
                )
            seen[label_text(label.value)] = label.value
        return s.Constant(
            self._span(parts),
            LabelSet(seen.values()),
            tuple(w for label in _nodes(parts) for w in label.words),
        )

    def list(self, parts: Parts) -> s.ListOf:
        return s.ListOf(self._span(parts), _nodes(parts))
