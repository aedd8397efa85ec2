"""Fuzzy rules whose conclusions are masses on the terms of one output."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from evlang.base.arrays import Array
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.storage import Masses, as_singles, from_matrix
from evlang.engine.fuzzy.terms import Fuzzy, word
from evlang.engine.models import Model
from evlang.values.columns import Labels, Numbers, counting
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
    """The mass of each focal set of output terms. `~mask` is the negation of a set of shapes."""
    weight: float = 1.0


def tests_in(condition: Condition) -> Iterator[Is]:
    if isinstance(condition, Is):
        yield condition
    else:
        for part in condition.parts:
            yield from tests_in(part)


def conjuncts(condition: Condition) -> dict[str, int] | None:
    """Each input's terms, if the condition only joins tests of different inputs by `and`."""
    if isinstance(condition, Is):
        return {str(condition.variable.name): condition.terms}
    parts = [conjuncts(part) for part in condition.parts]
    found = {name: terms for part in parts for name, terms in (part or {}).items()}
    plain = condition.connective == "and" and None not in parts
    return found if plain and len(found) == sum(len(part or ()) for part in parts) else None


def activation(
    condition: Condition,
    degree: Callable[[Is], Array],
    by_product: bool,
    powers: Mapping[str, float] | None = None,
) -> Array:
    """`powers` raise the degree of each test of an input, `is not` included."""
    if isinstance(condition, Is):
        return (
            degree(condition) ** powers[str(condition.variable.name)]
            if powers
            else degree(condition)
        )
    if powers and condition.connective == "not" and isinstance(test := condition.parts[0], Is):
        return np.asarray((1 - degree(test)) ** powers[str(test.variable.name)])
    parts = [activation(part, degree, by_product, powers) for part in condition.parts]
    if condition.connective == "not":
        return 1 - parts[0]
    if condition.connective == "and":
        return reduce(np.multiply if by_product else np.minimum, parts)
    return reduce((lambda a, b: a + b - a * b) if by_product else np.maximum, parts)


class Rules(Model):
    kind = "fuzzy rules"

    def __init__(
        self,
        output: Frame,
        rules: Sequence[Rule],
        name: str = "model",
        input_weights: Mapping[str, float] | None = None,
    ) -> None:
        self.output, self.rules, self.name, self.input_weights = output, rules, name, input_weights
        tests = (test for rule in rules for test in tests_in(rule.condition))
        self.inputs = {str(test.variable.name): test.variable for test in tests}

    @property
    def is_rule_base(self) -> bool:
        """Whether it concludes points, or classes from referential values."""
        variables = [self.output] if isinstance(self.output, Fuzzy) else self.inputs.values()
        return any(isinstance(v, Fuzzy) and v.points is not None for v in variables)

    @cached_property
    def weights(self) -> Array:
        return np.array([rule.weight for rule in self.rules])

    @cached_property
    def conclusions(self) -> Masses:
        """A row for each rule."""
        masks = list(dict.fromkeys(mask for rule in self.rules for mask in rule.conclusion))
        values = np.array([[rule.conclusion.get(mask, 0) for rule in self.rules] for mask in masks])
        return as_singles(self.output.size, masks, values) or from_matrix(
            self.output.size, masks, values
        )

    def rows(self) -> Table:
        columns = {
            "rule": counting(len(self.rules)),
            "if": Labels.of([_condition_text(rule.condition) for rule in self.rules]),
            "then": Labels.of(
                [self._conclusion_text(rule, "{:.4g}".format) for rule in self.rules]
            ),
        }
        return Table(
            columns | ({"weight": Numbers(self.weights)} if (self.weights != 1).any() else {})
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
            weight = f" with weight = {number_text(rule.weight)}" * (rule.weight != 1)
            lines.append(f"  if {_condition_text(rule.condition)} then {conclusion}{weight}")
        weights = ", ".join(
            f"{word(n)}: {number_text(w)}" for n, w in (self.input_weights or {}).items()
        )
        return "\n".join([*lines, "}" + (weights and f" with weights = {{{weights}}}")])

    def _conclusion_text(self, rule: Rule, number: Callable[[float], str]) -> str:
        if len(rule.conclusion) == 1:
            (mask,) = rule.conclusion
            return _condition_text(
                Is(self.output, mask) if mask > 0 else Join("not", (Is(self.output, ~mask),))
            )
        parts = (
            f"{'*' if s == self.output.whole else _terms_text(self.output, s)}: {number(m)}"
            for s, m in rule.conclusion.items()
        )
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
