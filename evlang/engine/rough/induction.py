"""Decision rules from a table, and the vote that applies them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from copy import copy

import numpy as np

from evlang.base import working
from evlang.base.arrays import Array, first_seen, leaders, ratio, slices
from evlang.base.errors import EvlangError
from evlang.engine.models import (
    Model,
    Remarks,
    answers,
    classes_of,
    codes_in,
    decide,
    input_columns,
    shown_row,
    support_columns,
)
from evlang.engine.rough.discretization import apply_cuts
from evlang.engine.rough.roughsets import RoughTable
from evlang.engine.rough.similarity import Attribute, Relation, partition
from evlang.values.columns import Column, Intervals, Labels, Numbers, joined, numeric
from evlang.values.joins import free_name
from evlang.values.labels import label_source, label_text
from evlang.values.table import Table


class DecisionRules(Table, Model):
    """A row for each rule: its conditions (`*` where it has none), decision and support."""

    kind = "decision rules"

    def __init__(
        self, rough: RoughTable, conditions: dict[str, Column], rows: Array, support: Array
    ):
        self.frame, decisions = classes_of(rough.table, "learn")
        self.alpha, self.cuts = rough.alpha, rough.cuts
        self.tests = {name: c for name, c in conditions.items() if not c.missing().all()}
        self.outcomes, self.support = decisions[rows], support.astype(float)
        decision = str(rough.table.decision)
        shown = {name: self._in_own_units(name, column) for name, column in self.tests.items()}
        shown[decision] = rough.table.columns[decision].take(rows)
        super().__init__(
            shown | {free_name("support", shown): Numbers(self.support)}, decision=decision
        )

    def take(self, index: Array) -> DecisionRules:
        """Some of the rules, which are still a model."""
        some = copy(self)
        Table.__init__(some, super().take(index).columns, decision=self.decision)
        some.tests = {name: column.take(index) for name, column in self.tests.items()}
        some.outcomes, some.support = self.outcomes[index], self.support[index]
        return some

    def _in_own_units(self, name: str, levels: Column) -> Column:
        if name not in self.cuts:
            return levels
        edges = np.array([np.nan, *self.cuts[name], np.nan, np.nan])
        index = np.nan_to_num(levels.to_numpy(), nan=-1).astype(int)
        return numeric(edges[index - 1], edges[index])

    def source(self) -> str:
        lines = []
        for rule, support in zip(self.take(np.arange(min(len(self), 60))), self.support):
            tests = [
                f"{label_source(name)} is {_rounded(rule[name])}"
                for name in self.tests
                if rule[name] is not None
            ]
            outcome = f"{label_source(self.decision)} is {label_source(rule[str(self.decision)])}"
            lines.append(
                f"if {' and '.join(tests) or 'true'} then {outcome}  # support {support:.0f}"
            )
        if len(self) > len(lines):
            lines.append(f"… {len(self):,} rules")
        return "\n".join(lines) or "no rules: no row's class has a single decision"

    def infer(self, data: Table, nearest: bool = False) -> Table:
        read = input_columns(data, self.tests, "condition")
        inputs = Table(
            {
                name: data.usable(c) if isinstance(self.tests[name], Labels) else data.measured(c)
                for name, c in zip(self.tests, read)
            },
            data.origin,
        )
        inputs = apply_cuts(
            inputs, {name: c for name, c in self.cuts.items() if name in self.tests}
        )
        rules, count = len(self), len(data)
        both = [self._beside(name, inputs) for name in self.tests]
        relation = Relation(both, rules + count, self.alpha)
        ballots = np.zeros((rules, self.frame.size))
        ballots[np.arange(rules), self.outcomes] = self.support
        if relation.loose and (
            rules <= 200 or not relation.has_few_completions(np.arange(rules + count))
        ):
            codes, firsts = first_seen(partition(both, rules + count)[rules:])
            matches = relation.matches(rules + firsts, np.arange(rules))
            votes = np.concatenate([match @ ballots for match in matches])[codes].T
        else:
            votes = 1.0 * relation.class_totals(np.pad(ballots.T, ((0, 0), (0, count))))[:, rules:]
        if (work := working.listener.get()) and count:
            row = np.array([rules + shown_row(work, data)])
            work.show(
                "Matching rules",
                Table.take(self, np.flatnonzero(next(relation.matches(row, np.arange(rules))))),
            )
        remarks, silent = Remarks(count), votes.sum(axis=0) == 0
        if nearest and rules and silent.any():
            votes[:, silent] = _nearest_votes(
                both, self.tests, ballots, rules + np.flatnonzero(silent)
            )
        remarks.add(silent, "no rule matches" + ", so the nearest decide" * nearest)
        silent = votes.sum(axis=0) == 0
        blank = np.full(count, bool(read))
        for name in read:
            blank &= data.columns[name].missing()
            remarks.add(data.columns[name].missing(), f"no value for {name}")
        shares = ratio(votes, votes.sum(axis=0))
        prediction = decide(self.frame, shares, silent | blank, remarks)
        supports = support_columns(self.frame, shares, silent | blank)
        return answers(data, read, {"prediction": prediction}, supports, remarks)

    def _beside(self, name: str, inputs: Table) -> Attribute:
        """The rules' cells of one column, followed by the data's."""
        own = self.tests[name]
        if isinstance(own, Labels):
            known = list(dict.fromkeys(label_text(cell) for cell in own if cell is not None))
            codes = joined(
                [Numbers(codes_in(column, known)) for column in (own, inputs.columns[name])]
            )
            return Attribute(codes.masked(codes.to_numpy() == -1))
        Attribute.of(inputs, name)
        low, high = map(np.concatenate, zip(Table({name: own}).ends(name), inputs.ends(name)))
        return Attribute(numeric(low, high))


def _rounded(cell: object) -> str:
    if isinstance(cell, list):
        return label_text([end and float(f"{end:.10g}") for end in cell])
    return label_source(cell)


def _nearest_votes(
    both: list[Attribute], tests: Mapping[str, Column], ballots: Array, rows: Array
) -> Array:
    """The votes of the rules that each row misses least.

    A label misses by 1 if it differs. A number or interval misses by the mean distance of the
    ends, as a share of the span of the rules' values.
    """
    rules, votes = len(ballots), []
    for some in slices(len(rows), rules):
        misses = np.zeros((some.stop - some.start, rules))
        for attribute, test in zip(both, tests.values()):
            low, high = attribute.ends
            known = ~attribute.missing[rows[some], None] & ~attribute.missing[:rules]
            own = [np.where(attribute.missing, 0, end) for end in (low, high)]
            apart = sum(abs(end[rows[some], None] - end[:rules]) for end in own) / 2
            given = ~attribute.missing[:rules]
            span = high[:rules][given].max(initial=-np.inf) - low[:rules][given].min(initial=np.inf)
            misses += known * (
                apart > 0 if isinstance(test, Labels) or not span > 0 else apart / span
            )
        votes.append(leaders(-misses.T).T @ ballots)
    return np.concatenate(votes).T


def certain_rules(rough: RoughTable) -> DecisionRules:
    """A rule for each distinct row whose class has one decision. The class is its support."""
    firsts = first_seen(partition(list(rough.attributes.values()), rough.count))[1]
    rows = firsts[rough.region[firsts]]
    conditions = {name: rough.attributes[name].column.take(rows) for name in rough.names}
    return DecisionRules(rough, conditions, rows, rough.class_sizes[rows])


def lem2(rough: RoughTable) -> DecisionRules:
    """Grzymała-Busse's LEM2: a minimal cover of each decision's lower approximation."""
    for name, attribute in rough.attributes.items():
        if isinstance(attribute.column, Intervals):
            raise EvlangError(
                f"`learn lem2` needs single values, but column `{name}` holds intervals",
                "use `learn rules`, or add `with levels = 3`",
            )
    decisions, firsts = rough.decision.column.distinct
    blocks = _Blocks(rough)
    rules = [
        (tests, first, size)
        for code, first in enumerate(firsts)
        for tests, size in blocks.cover(decisions == code, rough.region)
    ]
    conditions = {}
    for place, name in enumerate(rough.names):
        rows = np.array([tests.get(place, -1) for tests, _, _ in rules], np.intp)
        conditions[name] = rough.table.columns[name].take(np.maximum(rows, 0)).masked(rows < 0)
    rows, sizes = (np.array([rule[part] for rule in rules], np.intp) for part in (1, 2))
    return DecisionRules(rough, conditions, rows, sizes)


class _Blocks:
    """Every (column, value) pair as one number; 0 stands for a missing value, which fits none."""

    def __init__(self, rough: RoughTable) -> None:
        self.pairs = np.zeros((len(rough.names), rough.count), np.intp)
        self.example, self.column = [0], [0]
        for place, attribute in enumerate(rough.attributes.values()):
            codes, firsts = attribute.column.distinct
            self.pairs[place] = np.where(attribute.column.missing(), 0, codes + len(self.example))
            self.example += firsts.tolist()
            self.column += [place] * len(firsts)
        self.sizes = np.bincount(self.pairs.ravel(), minlength=len(self.example))

    def fitting(self, rows: Array, pairs: list[int]) -> Array:
        for pair in pairs:
            cells = self.pairs[self.column[pair], rows]
            rows = rows[cells == pair]
        return rows

    def cover(self, concept: Array, region: Array) -> Iterator[tuple[dict[int, int], int]]:
        """Rules, as {column: a row with the value}, and how many rows each covers."""
        everyone, goal = np.arange(len(concept)), concept & region
        rules: list[tuple[list[int], Array]] = []
        uncovered = goal.copy()
        while uncovered.any():
            pairs = self._grow(np.flatnonzero(uncovered), everyone, concept)
            for pair in list(pairs):
                shorter = [other for other in pairs if other != pair]
                if shorter and concept[self.fitting(everyone, shorter)].all():
                    pairs = shorter
            rules.append((pairs, self.fitting(everyone, pairs)))
            uncovered[rules[-1][1]] = False
        times = np.bincount(
            np.concatenate([everyone[:0], *(rows for _, rows in rules)]), minlength=len(goal)
        )
        for pairs, rows in rules:
            if (times[rows[goal[rows]]] > 1).all():
                times[rows] -= 1
            else:
                yield {self.column[pair]: self.example[pair] for pair in pairs}, len(rows)

    def _grow(self, wanted: Array, covered: Array, concept: Array) -> list[int]:
        pairs: list[int] = []
        while not pairs or not concept[covered].all():
            gains = np.bincount(self.pairs[:, wanted].ravel(), minlength=len(self.sizes))
            gains[[0, *pairs]] = 0
            if not gains.any():
                break
            best = np.flatnonzero(gains == gains.max())
            pairs.append(int(best[np.argmin(self.sizes[best])]))
            wanted, covered = self.fitting(wanted, pairs[-1:]), self.fitting(covered, pairs[-1:])
        return pairs
