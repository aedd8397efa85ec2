"""Fuzzy rules applied to a table (He, Fang and Guo 2004, after Yager and Filev)."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import prod

import numpy as np

from evlang.base import limits, working
from evlang.base.arrays import CACHE, Array, slices
from evlang.base.errors import EvlangError
from evlang.engine.evidence.decision import class_probabilities
from evlang.engine.evidence.layout import Block
from evlang.engine.fuzzy.centroids import Conclusions
from evlang.engine.fuzzy.rules import Is, Rule, Rules, activation
from evlang.engine.fuzzy.terms import Fuzzy
from evlang.engine.models import (
    Remarks,
    answers,
    codes_in,
    decide,
    input_columns,
    shown_row,
    support_columns,
)
from evlang.values.columns import Labels, Numbers
from evlang.values.joins import with_results
from evlang.values.table import Table


class Inference:
    """The rules' inputs, read from a table."""

    def __init__(self, model: Rules, data: Table, by_product: bool, clamp: bool) -> None:
        self.model, self.data, self.by_product = model, data, by_product
        self.read = input_columns(data, model.inputs, "input")
        self.remarks, self.failed = Remarks(len(data)), np.zeros(len(data), bool)
        self.values: dict[str, Array] = {}
        for (name, variable), source in zip(model.inputs.items(), self.read):
            column = data.columns[source]
            if isinstance(variable, Fuzzy):
                (low, high), middle = data.ends(source), data.midpoints(source)
                missing, domain = np.isnan(middle), variable.range_text
                outside = (low < variable.low) | (high > variable.high)
                values = np.where(missing, variable.low, middle).clip(variable.low, variable.high)
            else:
                values, domain = codes_in(column, variable.names), variable.source()
                missing, outside = values == -1, values == -2
            self.remarks.add(missing & column.missing(), f"no value for {name}")
            self.remarks.add(missing & ~column.missing(), f"{name} has an unknown end")
            self.remarks.add_outside(outside, column, name, domain)
            self.failed |= missing | (outside & (not clamp or not isinstance(variable, Fuzzy)))
            self.values[name] = values

    def activations(
        self,
        rows: slice,
        rules: Sequence[Rule] | None = None,
        powers: Mapping[str, float] | None = None,
    ) -> Array:
        """Of these rules, or of all, times their weights."""
        known: dict[tuple[str, int], Array] = {}

        def degree(test: Is) -> Array:
            variable, mask = test
            key = (str(variable.name), mask)
            if key not in known:
                values = self.values[key[0]][rows]
                if isinstance(variable, Fuzzy):
                    known[key] = variable.membership(mask, values)
                else:
                    known[key] = np.array([mask >> i & 1 for i in range(variable.size)], float)[
                        np.maximum(values, 0)
                    ]
            return known[key]

        rules = self.model.rules if rules is None else rules
        found = np.array(
            [activation(rule.condition, degree, self.by_product, powers) for rule in rules]
        )
        weights = np.array([rule.weight for rule in rules])
        return found if (weights == 1).all() else found * weights[:, None]

    def _over_rows(self, formula: Callable[[Array], Array], cost: int) -> Array:
        """The formula on the activations of every row. `cost` is its numbers for each rule."""
        count, rules = len(self.data), len(self.model.rules)
        results, fired = [], np.zeros(count, bool)
        for rows in slices(count, rules, max(4 * CACHE, 1000 * rules)):
            activations = self.activations(rows)
            fired[rows] = activations.any(axis=0)
            results += [
                formula(activations[:, some])
                for some in slices(rows.stop - rows.start, rules * cost, 4 * CACHE)
            ]
        if (work := working.listener.get()) and count:
            row = shown_row(work, self.data)
            shown = Numbers(self.activations(slice(row, row + 1))[:, 0], computed=True)
            figures = {"activation": shown.masked(self.failed[row : row + 1])}
            work.show("Rule activations", with_results(self.model.rows(), figures))
        self.remarks.add(~fired & ~self.failed, "no rule fires")
        self.failed |= ~fired
        return np.concatenate(results, axis=-1)

    def numbers(self, output: Fuzzy, formula: Callable[[Array], Array], cost: int) -> Table:
        values = Numbers(output.at(self._over_rows(formula, cost)), computed=True)
        return answers(
            self.data, self.read, {output.name: values.masked(self.failed)}, {}, self.remarks
        )

    def classes(self) -> Table:
        """Each conclusion discounted to its rule's activation, then Dempster's rule."""
        output, stated = self.model.output, self.model.conclusions

        def probabilities(activations: Array) -> Array:
            width, count = activations.shape
            if not count:
                return np.zeros((output.size, 0))
            masses = stated.take(np.arange(width).repeat(count)).scaled(activations.ravel())
            return class_probabilities(
                Block(masses.plus_at(output.whole, 1 - activations.ravel()), width)
            )

        supports = self._over_rows(probabilities, min(2**output.size, 32))
        clash = ~supports.any(axis=0) & ~self.failed
        self.remarks.add(clash, "the rules are in total conflict")
        answer = decide(output, supports, self.failed | clash, self.remarks)
        columns = support_columns(output, supports, self.failed | clash)
        return answers(self.data, self.read, {str(output.name): answer}, columns, self.remarks)

    def structure(self, output: Fuzzy, conclusions: Conclusions) -> Table:
        """Every choice of one set from each rule that fires, for the first row."""
        activations = self.activations(slice(0, 1))
        fired = np.flatnonzero(activations[:, 0]).tolist()
        if self.failed[0] or not len(fired):
            raise EvlangError(
                f"there is no structure: {self.remarks.column()[0] or 'no rule fires'}"
            )
        stated = [self.model.rules[rule].conclusion for rule in fired]
        count = min(prod(map(len, stated)), 10**18)
        limits.require(
            count,
            limits.STRUCTURE,
            "focal elements",
            "`infer` gives the answer without listing them",
        )
        both = conclusions.areas_and_moments(activations)[..., 0]
        sums, masses = np.zeros((2, 1)), np.ones(1)
        for rule, conclusion in zip(fired, stated):
            sums = (sums[:, :, None] + both[:, None, : len(conclusion), rule]).reshape(2, -1)
            masses = np.outer(masses, list(conclusion.values())).ravel()
        terms = product(*([output.spell(mask) for mask in conclusion] for conclusion in stated))
        return Table(
            {
                "terms": Labels.of(list(map(", ".join, terms))),
                "mass": Numbers(masses, computed=True),
                "centroid": Numbers(output.at(sums[1] / sums[0]), computed=True),
            }
        )
