"""A line's proposition as a truth for each world. The evaluator does the work, with worlds as
cases."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from evlang.base import limits
from evlang.base.arrays import Array
from evlang.base.errors import EvlangError
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.frame import Frame, common_frame
from evlang.engine.networks.worlds import (
    Domain,
    Evidence,
    Family,
    Variable,
    count_worlds,
    domain_of,
    require_worlds,
    world_places,
)
from evlang.language import syntax as s
from evlang.language.declarations import mask_at
from evlang.language.scope import Evaluate, Scope
from evlang.runtime.branching import Truth, flags
from evlang.values.carriers import PerCase, cases_of, taken
from evlang.values.cases import Cases
from evlang.values.columns import column_of, truths
from evlang.values.value import Value, kind_of

_FEW_WORLDS = 16
"""Past this many, the parts of an operation get variables of their own."""


class Part(NamedTuple):
    """An expression's value in each world of the variables that it names."""

    domain: Domain
    value: Value


class Propositions:
    def __init__(self, scope: Scope, evaluate: Evaluate) -> None:
        self.scope, self.evaluate = scope, evaluate
        self.variables: list[Variable] = []
        self.frames: dict[Variable, Frame] = {}
        self._by_name: dict[str, Variable] = {}
        self.definitions: list[Evidence] = []
        """What ties each variable that stands for a part to the variables in that part."""
        self.line = ""
        self.mentioned: list[str] = []

    def frame_of(self, node: s.Node) -> Frame | None:
        value = self.scope.get(node.name) if isinstance(node, s.Name) else None
        return value if isinstance(value, Frame) else None

    def variable(self, frame: Frame) -> Variable:
        self.mentioned.append(name := str(frame.name))
        if name not in self._by_name:
            self._by_name[name] = self._new(name, frame.size)
            self.frames[self._by_name[name]] = frame
        common_frame([self.frames[self._by_name[name]], frame])
        return self._by_name[name]

    def _new(self, name: str, size: int) -> Variable:
        self.variables.append(Variable(name, size, len(self.variables)))
        return self.variables[-1]

    def _values(self, frame: Frame) -> Part:
        return Part(
            (self.variable(frame),), PerCase(column_of(frame.hypotheses), Cases(frame.size))
        )

    def part(self, node: s.Expression) -> Part:
        try:
            return self._part(node)
        except EvlangError as error:
            raise error.at(node.place) from None

    def _part(self, node: s.Expression) -> Part:
        left, right = s.Name(node.place, "<left>"), s.Name(node.place, "<right>")
        if isinstance(node, s.Chain):
            result = self.part(node.operands[0])
            for symbol, operand in zip(node.symbols, node.operands[1:]):
                self._require_known(symbol, node.operands[0], operand)
                both = self.narrowed(result, self.part(operand))
                result = self._applied(
                    s.Chain(node.place, (left, right), (symbol,)),
                    dict(zip((left.name, right.name), both)),
                )
            return result
        if isinstance(node, s.Prefix):
            return self._applied(node._replace(operand=left), {left.name: self.part(node.operand)})
        if isinstance(node, s.IsTest):
            return self._is(node)
        for inner in s.walk(node):
            if isinstance(inner, s.IsTest):
                raise EvlangError(
                    "here `is` cannot stand inside a call, a list or an `if`", "write `==` or `in`"
                ).at(inner.place)
        named = {
            n.name: frame
            for n in s.walk(node)
            if isinstance(n, s.Name) and (frame := self.frame_of(n))
        }
        return self._applied(node, {name: self._values(frame) for name, frame in named.items()})

    def _require_known(self, symbol: str, subject: s.Expression, other: s.Expression) -> None:
        """`X != "typo"` would hold in every world."""
        if (
            symbol in ("==", "!=", "in")
            and (frame := self.frame_of(subject))
            and isinstance(other, s.Constant)
        ):
            mask_at(frame, other.value, other)

    def _is(self, node: s.IsTest) -> Part:
        if not (frame := self.frame_of(node.subject)):
            raise EvlangError(
                "`is` needs a frame on its left", "declare it with `frame`, or compare with `==`"
            ).at(node.subject.place)
        if isinstance(node.values, s.Record | s.Entries):
            raise EvlangError(
                "masses cannot be part of a proposition",
                "give them a line of their own, or put them after `then`",
            )
        mask = mask_at(frame, self.evaluate(node.values, self.scope), node.values)
        holds = bits.members(bits.encode([mask], frame.size), frame.size)[:, 0] != node.negated
        return Part((self.variable(frame),), PerCase(truths(holds), Cases(frame.size)))

    def _applied(self, node: s.Expression, parts: Mapping[str, Part]) -> Part:
        require_worlds(domain := domain_of(*(part.domain for part in parts.values())))
        worlds = Cases(count_worlds(domain))
        worlds.is_private = True
        names = {
            name: taken(part.value, world_places(part.domain, domain), worlds)
            for name, part in parts.items()
        }
        value = self.evaluate(node, Scope(names, self.scope))
        if cases_of(value) not in (None, worlds):
            raise EvlangError(
                "a network cannot differ from case to case", "give such values as data"
            )
        return Part(domain, value)

    def narrowed(self, *parts: Part) -> list[Part]:
        """The parts, with few enough variables to be taken together."""
        if count_worlds(domain_of(*(part.domain for part in parts))) <= _FEW_WORLDS:
            return list(parts)
        return list(map(self._as_variable, parts))

    def _as_variable(self, part: Part) -> Part:
        if len(part.domain) < 2 or not isinstance(part.value, PerCase) or part.value.failures:
            return part
        codes, firsts = part.value.column.distinct
        if 2 * len(firsts) > len(codes) or len(firsts) * len(codes) > limits.WORLDS:
            return part
        own = self._new(f"part {len(self.definitions) + 1}, in {self.line}", len(firsts))
        holds = codes[:, None] == np.arange(len(firsts))
        family = Family((*part.domain, own), bits.from_members(holds.reshape(-1, 1)))
        self.definitions.append(Evidence(family, np.ones((1, 1)), ""))
        return Part((own,), PerCase(part.value.column.take(firsts), Cases(len(firsts))))

    def truths_of(self, part: Part, node: s.Expression, matters: Array | bool = True) -> Array:
        """Whether it holds in each world. Where that does not matter, it may fail."""
        try:
            value = Truth("a line of a network")(part.value)
            if (
                isinstance(value, PerCase)
                and value.failures
                and (lost := value.failures.failed & matters).any()
            ):
                raise value.failures.error(int(lost.argmax()))
            if not isinstance(value, PerCase | bool):
                raise EvlangError(
                    f"a line of a network needs `true` or `false`, not {kind_of(value)}"
                )
        except EvlangError as error:
            if frame := self.frame_of(node):
                raise EvlangError(
                    f"`{frame.name}` is a frame, and is neither true nor false",
                    f"write `{frame.name} is {frame.hypotheses[0]}`",
                ).at(node.place) from None
            raise error.at(node.place) from None
        return (
            flags(value.answers())
            if isinstance(value, PerCase)
            else np.full(count_worlds(part.domain), value)
        )
