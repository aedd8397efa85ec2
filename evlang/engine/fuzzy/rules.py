"""Fuzzy rules whose conclusions are masses on the terms of one output."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from evlang.base.arrays import Array
from evlang.engine.evidence.frame import Frame
from evlang.engine.fuzzy.terms import Fuzzy, word
from evlang.engine.models import Model
from evlang.values.columns import Labels, counting
from evlang.values.labels import number_text
from evlang.values.table import Table


class Is(NamedTuple):
    variable: Frame
    terms: int


class Join(NamedTuple):
    connective: str
    """`and`, `or`, or `not` with one part."""
    parts: tuple[Condition, ...]


Condition = Is | Join


class Rule(NamedTuple):
    condition: Condition
    conclusion: dict[int, float]
    """The mass of each focal set of output terms."""


def tests_in(condition: Condition) -> Iterator[Is]:
    if isinstance(condition, Is):
        yield condition
    else:
        for part in condition.parts:
            yield from tests_in(part)


def activation(condition: Condition, degree: Callable[[Is], Array], by_product: bool) -> Array:
    if isinstance(condition, Is):
        return degree(condition)
    parts = [activation(part, degree, by_product) for part in condition.parts]
    if condition.connective == "not":
        return 1 - parts[0]
    if condition.connective == "and":
        return reduce(np.multiply if by_product else np.minimum, parts)
    return reduce((lambda a, b: a + b - a * b) if by_product else np.maximum, parts)


class Rules(Model):
    kind = "fuzzy rules"

    def __init__(self, output: Frame, rules: Sequence[Rule], name: str = "model") -> None:
        self.output, self.rules, self.name = output, rules, name
        tests = (test for rule in rules for test in tests_in(rule.condition))
        self.inputs = {str(test.variable.name): test.variable for test in tests}

    def rows(self) -> Table:
        return Table(
            {
                "rule": counting(len(self.rules)),
                "if": Labels.of([_condition_text(rule.condition) for rule in self.rules]),
                "then": Labels.of(
                    [self._conclusion_text(rule, "{:.4g}".format) for rule in self.rules]
                ),
            }
        )

    def source(self, name: str | None = None) -> str:
        """A script that declares these rules and their variables, with every digit."""
        lines = [
            v.source() if isinstance(v, Fuzzy) else f"frame {word(v.name)} = {v.source()}"
            for v in {**self.inputs, str(self.output.name): self.output}.values()
        ]
        lines.append(f"rules {name or self.name} = {{")
        for rule in self.rules:
            conclusion = self._conclusion_text(rule, number_text)
            lines.append(f"  if {_condition_text(rule.condition)} then {conclusion}")
        return "\n".join([*lines, "}"])

    def _conclusion_text(self, rule: Rule, number: Callable[[float], str]) -> str:
        if len(rule.conclusion) == 1:
            return _condition_text(Is(self.output, *rule.conclusion))
        parts = (f"{_terms_text(self.output, s)}: {number(m)}" for s, m in rule.conclusion.items())
        return f"{word(self.output.name)} is {{{', '.join(parts)}}}"


def _terms_text(variable: Frame, mask: int) -> str:
    terms = variable.subset(mask)
    return word(*terms) if len(terms) == 1 else str(terms)


def _condition_text(condition: Condition, inside: str = "or") -> str:
    if isinstance(condition, Is):
        return f"{word(condition.variable.name)} is {_terms_text(*condition)}"
    connective, parts = condition
    if connective == "not" and isinstance(test := parts[0], Is):
        return f"{word(test.variable.name)} is not {_terms_text(*test)}"
    if connective == "not":
        return f"not ({_condition_text(parts[0])})"
    text = f" {connective} ".join(_condition_text(part, connective) for part in parts)
    return f"({text})" if (connective, inside) == ("or", "and") else text
