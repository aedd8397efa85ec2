"""Belief rule bases: RIMER (Yang, Liu, Wang, Sii and Wang 2006)."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from evlang.base import working
from evlang.base.arrays import CACHE, Array, ratio, slices
from evlang.base.working import Working
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.decision import expected_bounds
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.layout import Block
from evlang.engine.evidence.measures import singletons
from evlang.engine.evidence.reasoning import reasoned
from evlang.engine.evidence.storage import Masses
from evlang.engine.fuzzy.firing import RuleIndex, by_side, is_indexed, term_places
from evlang.engine.fuzzy.inference import Inference
from evlang.engine.fuzzy.rules import Rules
from evlang.engine.fuzzy.terms import Fuzzy
from evlang.engine.models import answers, between_values, decide, shown_row, support_columns
from evlang.values.columns import Column, Numbers
from evlang.values.joins import with_results
from evlang.values.table import Table


@lru_cache(maxsize=4)
def _index(model: Rules, inputs: tuple[str, ...]) -> tuple[Array, RuleIndex, Array]:
    """The rules that are looked up, their index, and the other rules."""
    rules, terms = term_places(model, inputs)
    return (
        np.array(rules, np.intp),
        RuleIndex(terms, [model.inputs[name] for name in inputs]),
        np.setdiff1d(np.arange(len(model.rules)), rules),
    )


def placed(variable: Frame, values: Array) -> tuple[Array, Array]:
    """The term at or below each value, and the share of the one above."""
    if isinstance(variable, Fuzzy) and variable.points is not None:
        return between_values(np.sort(variable.points), values)
    return np.maximum(values, 0), np.zeros(len(values))


class Rimer:
    def __init__(
        self, model: Rules, data: Table, clamp: bool, input_weights: Mapping[str, float] | None
    ) -> None:
        self.model, self.data, self.inference = model, data, Inference(model, data, True, clamp)
        weights = input_weights or dict.fromkeys(model.inputs, 1)
        self.powers = {name: weight / max(weights.values()) for name, weight in weights.items()}
        self.inputs = tuple(
            name for name, v in model.inputs.items() if is_indexed(v) and self.powers[name]
        )
        self.indexed, self.index, self.others = _index(model, self.inputs)

    def fired(self, rows: slice) -> tuple[Array, Array]:
        """Rules and their activations, with a column for each row, which sum to 1 or are all 0."""
        count, parts = rows.stop - rows.start, []
        if len(self.indexed):
            positions = [
                placed(self.model.inputs[name], self.inference.values[name][rows])
                for name in self.inputs
            ]
            found = self.index.candidates(
                np.array([lower for lower, _ in positions]).reshape(-1, count)
            )
            strengths = np.append(self.model.weights[self.indexed], 0).take(found)
            for place, (name, (lower, share)) in enumerate(zip(self.inputs, positions)):
                power = self.powers[name]
                strengths *= by_side(
                    self.index.sides(place, found, lower), (1 - share) ** power, share**power, 0, 1
                )
            parts.append((self.indexed.take(found), strengths))
        if len(self.others):
            strengths = self.inference.activations(
                rows, [self.model.rules[i] for i in self.others], self.powers
            )
            parts.append((np.broadcast_to(self.others[:, None], strengths.shape), strengths))
        rules, strengths = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts))
        if len(rules) > 8 and 2 * (most := max(1, np.count_nonzero(strengths, axis=0).max())) < len(
            rules
        ):
            kept = np.argsort(strengths == 0, axis=0, kind="stable")[:most]
            rules, strengths = (np.take_along_axis(part, kept, 0) for part in (rules, strengths))
        return rules, ratio(strengths, strengths.sum(axis=0))

    def _combined(self, rows: slice) -> Masses:
        rules, weights = self.fired(rows)
        return reasoned(
            Block(self.model.conclusions.take(rules.ravel()), len(rules)),
            weights.ravel(),
            weights.ravel(),
        )

    def answers(self) -> Table:
        output, count, remarks = self.model.output, len(self.data), self.inference.remarks
        beliefs = np.zeros((output.size, count))
        unassigned = np.zeros(count)
        bounds = np.zeros((2, count))
        cost = (self.index.width + len(self.others)) * (output.size + 2)
        for rows in slices(count, cost, max(2 * CACHE, 64 * cost)) if count else ():
            masses = self._combined(rows)
            beliefs[:, rows], unassigned[rows] = (
                singletons(masses),
                masses.where(bits.cardinality(masses.sets) > 1),
            )
            if isinstance(output, Fuzzy) and output.points is not None:
                bounds[:, rows] = expected_bounds(masses, output.points)
        if (work := working.listener.get()) and count:
            self._explain(work, shown_row(work, self.data))
        silent = ~beliefs.any(axis=0) & (unassigned == 0)
        remarks.add(silent & ~self.inference.failed, "no rule fires")
        lost = silent | self.inference.failed
        figures = {"unassigned": unassigned}
        if isinstance(output, Fuzzy):
            figures |= {"least": bounds[0], "most": bounds[1]}
            answer: Column = Numbers(bounds[0] / 2 + bounds[1] / 2, computed=True).masked(lost)
        else:
            answer = decide(output, beliefs, lost, remarks)
        more = {
            name: Numbers(values, computed=True).masked(lost) for name, values in figures.items()
        }
        results, supports = {str(output.name): answer}, support_columns(output, beliefs, lost)
        return answers(self.data, self.inference.read, results, supports, remarks, more=more)

    def _explain(self, work: Working, row: int) -> None:
        rules, weights = (part[:, 0] for part in self.fired(slice(row, row + 1)))
        order = np.flatnonzero(weights * ~self.inference.failed[row])
        order = order[np.argsort(rules[order])]
        figures = {"activation": Numbers(weights[order], computed=True)}
        work.show(
            "The rules that fire", with_results(self.model.rows().take(rules[order]), figures)
        )
