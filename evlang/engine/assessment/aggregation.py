"""An assessment applied to a table: beliefs go up the tree, by the classic ER algorithm."""

from collections.abc import Callable, Mapping

import numpy as np

from evlang.base import working
from evlang.base.arrays import TIE, Array, ranked, slices
from evlang.base.notes import quietly
from evlang.engine.assessment.beliefs import judged, measured
from evlang.engine.assessment.hierarchy import Assessment, Node
from evlang.engine.evidence.decision import expected_bounds
from evlang.engine.evidence.layout import Block, Layout
from evlang.engine.evidence.reasoning import reasoned
from evlang.engine.evidence.sources import Sources
from evlang.engine.evidence.storage import Singles
from evlang.engine.models import Remarks, answers, decide, input_columns, shown_row, support_columns
from evlang.values.cases import Cases
from evlang.values.columns import Column, Intervals, Labels, Numbers
from evlang.values.joins import free_name
from evlang.values.labels import number_text
from evlang.values.table import Table


class Aggregation:
    def __init__(self, model: Assessment, data: Table, top: int | None) -> None:
        self.model, self.data, self.top, self.branch = model, data, top, model.branch(top)
        leaves = [row for row, _ in self.branch if row not in model.children]
        self.read = input_columns(data, [model.attributes[row].name for row in leaves], "attribute")
        self.remarks = Remarks(len(data))
        self._leaves = {
            row: self._leaf(model.attributes[row], name) for row, name in zip(leaves, self.read)
        }

    def _leaf(self, attribute: Node, name: str) -> Callable[[slice], Array]:
        if (values := attribute.values) is None:
            beliefs, codes = judged(self.model.frame, self.data, name)
            return lambda rows: beliefs.take(codes[rows], axis=1)
        readings = self.data.readings(name)
        if isinstance(cells := self.data.measured(name), Intervals):
            ranged = (cells.low != cells.high) & ~cells.missing()
            self.remarks.add(ranged, f"{attribute.name} is an interval, and counts as one number")
        for end, past in ((values.min(), np.less), (values.max(), np.greater)):
            self.remarks.add(
                past(readings, end),
                f"{attribute.name} is past {number_text(end)}, and counts as that",
            )
        return lambda rows: measured(values, readings[rows])

    def beliefs(self, rows: slice) -> dict[int | None, Array]:
        """Of every attribute of the branch, and of its top."""
        found: dict[int | None, Array] = {row: leaf(rows) for row, leaf in self._leaves.items()}
        for parent in [*(row for row, _ in reversed(self.branch)), self.top]:
            if parent not in found:
                block, weights = self._children(parent, found)
                found[parent] = reasoned(block, weights, weights).values
        return found

    def _children(
        self, parent: int | None, beliefs: Mapping[int | None, Array]
    ) -> tuple[Block, Array]:
        members = self.model.children[parent]
        masses = Singles(
            self.model.frame.size, np.concatenate([beliefs[row] for row in members], axis=1)
        )
        weights = np.array([self.model.attributes[row].weight for row in members])
        return Block(masses, len(members)), weights.repeat(masses.count // len(members))

    def evidence(self, cases: Cases | None) -> Sources:
        """The attributes just under the top, as weighted sources."""
        count = len(self.data)
        block, weights = self._children(self.top, self.beliefs(slice(0, count)))
        names = [self.model.attributes[row].name for row in self.model.children[self.top]]
        labels = Labels(np.arange(len(names)).repeat(count), names)
        return Sources(
            self.model.frame,
            block.masses,
            Layout(np.full(count, len(names))),
            cases,
            labels,
            weights,
        )

    def answers(self) -> Table:
        frame, utilities, count = self.model.frame, self.model.utilities, len(self.data)
        values = np.zeros((frame.size + 2, count))
        for rows in slices(count, len(values) * min(len(self.branch), 8)) if count else ():
            values[:, rows] = self.beliefs(rows)[self.top]
        if (work := working.listener.get()) and count:
            work.show("The beliefs at each attribute", self._tree(shown_row(work, self.data)))
        beliefs, unassigned = values[1:-1], values[-1]
        least, most = expected_bounds(Singles(frame.size, values), utilities)
        self.remarks.add(blank := np.asarray(~beliefs.any(axis=0)), "nothing is assessed")
        grade = decide(frame, beliefs, blank, self.remarks)
        middle, tie = least / 2 + most / 2, TIE * abs(utilities).max()
        order, _, ranks = ranked(middle, tie)
        unsure = _overlapping(least[order], most[order], tie)
        places = np.empty_like(order)
        places[order] = np.arange(count)
        self.remarks.add(unsure[places], "its utility overlaps another's, so its rank is not sure")
        figures = {"unassigned": unassigned, "least": least, "most": most, "utility": middle}
        more = {name: Numbers(row, computed=True) for name, row in figures.items()} | {
            "rank": Numbers(ranks[places])
        }
        supports = support_columns(frame, beliefs, np.zeros(count, bool))
        with quietly():  # a row without a grade still has a utility and a rank
            return answers(
                self.data,
                self.read,
                {"grade": grade},
                supports,
                self.remarks,
                None,
                more,
                ("least", "most", "utility"),
            )

    def _tree(self, row: int) -> Table:
        beliefs, attributes = self.beliefs(slice(row, row + 1)), self.model.attributes
        nodes: list[tuple[int | None, int]] = [(None, 0), *self.branch][self.top is not None :]
        names = [
            "  " * depth + ("overall" if node is None else attributes[node].name)
            for node, depth in nodes
        ]
        weights = np.array(
            [
                attributes[node].weight if node is not None and depth else np.nan
                for node, depth in nodes
            ]
        )
        columns: dict[str, Column] = {
            "attribute": Labels.of(names),
            "weight": Numbers(weights, computed=True),
        }
        for name, values in zip(
            [*self.model.frame.names, "unassigned"],
            np.hstack([beliefs[node] for node, _ in nodes])[1:],
        ):
            columns[free_name(name, columns)] = Numbers(values, computed=True)
        return Table(columns)


def _overlapping(least: Array, most: Array, tie: float) -> Array:
    """Of intervals in falling order, those that reach past the end of another."""
    above = np.append(np.inf, np.minimum.accumulate(least))[:-1]
    below = np.append(np.maximum.accumulate(most[::-1])[::-1], -np.inf)[1:]
    return np.asarray((most > above + tie) | (least < below - tie))
