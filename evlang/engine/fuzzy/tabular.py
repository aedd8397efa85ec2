"""Rules as a table: a column for each input, `weight`, and the output or a column for each term."""

from collections.abc import Collection, Mapping

import numpy as np

from evlang.base.errors import EvlangError, suggest, unknown
from evlang.base.notes import notify
from evlang.engine.evidence import sets as bits
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import in_reading_order
from evlang.engine.evidence.tabular import sources_from_table, spelt_set
from evlang.engine.fuzzy.rules import Is, Join, Rule, Rules, conjuncts
from evlang.values.columns import Column, Labels, Numbers
from evlang.values.joins import free_name
from evlang.values.labels import folded, label_text, match
from evlang.values.table import Table


def rules_from_table(
    table: Table, output: Frame, variables: Mapping[str, Frame], name: str
) -> Rules:
    if not len(table):
        raise EvlangError("there are no rules: the table has no rows")
    others = [n for n, v in variables.items() if v is not output]
    weight, concluded = match("weight", table.columns), match(str(output.name), table.columns)
    inputs = {
        column: variables[own]
        for column in table.columns
        if (own := match(column, others)) and (column != weight or not _has_numbers(table, column))
    }
    rest = [column for column in table.columns if column not in (*inputs, concluded)]
    masks = {
        c: mask for c in rest if (mask := _conclusion_mask(output, c, inputs)) and not concluded
    }
    weight = match("weight_", rest) or (weight if weight not in (*inputs, *masks) else None)
    for column in rest:
        if column not in (*masks, weight) and folded(column) not in _REMARKS:
            raise EvlangError(
                f"column `{column}` is no declared variable, and no term of `{output.name}`",
                suggest(column, [*others, *output.names, "weight"]),
            )
    if not inputs or not (masks or concluded):
        raise EvlangError(
            f"a table of rules needs a column for an input, "
            f"and one for `{output.name}` or for each of its terms"
        )
    tests = [
        [_terms(table, row, column, variable) for column, variable in inputs.items()]
        for row in range(len(table))
    ]
    conclusions = (
        [{_terms(table, row, concluded, output).terms: 1.0} for row in range(len(table))]
        if concluded
        else _beliefs(table, output, masks)
    )
    weights = np.nan_to_num(table.midpoints(weight), nan=1) if weight else np.ones(len(table))
    rules = []
    for row, (cells, conclusion, share) in enumerate(zip(tests, conclusions, weights.tolist())):
        if not 0 <= share <= 1:
            raise EvlangError(
                f"the weight in {table.row_name(row)} must lie from 0 to 1",
                "divide all weights by the largest",
            )
        if not (given := tuple(test for test in cells if test.terms)) or 0 in conclusion:
            raise EvlangError(
                f"the rule in {table.row_name(row)} tests no input, or concludes nothing"
            )
        rules.append(Rule(Join("and", given), conclusion, share))
    return Rules(output, rules, name)


_REMARKS = ("rule", "id", "no", "no.", "#", "note", "comment", "column_1")


def _has_numbers(table: Table, name: str) -> bool:
    return isinstance(column := table.columns[name], Numbers) and not column.missing().all()


def _conclusion_mask(output: Frame, column: str, inputs: Collection[str]) -> int | None:
    """A term whose name is taken by an input's column has `_` after it."""
    return spelt_set(output, column) or (
        spelt_set(output, column[:-1]) if column[:-1] in inputs else None
    )


def _terms(table: Table, row: int, column: str, variable: Frame) -> Is:
    """An empty cell gives no terms."""
    if (cell := table.columns[column][row]) is None:
        return Is(variable, 0)
    if (mask := spelt_set(variable, label_text(cell))) is None:
        raise unknown("term", label_text(cell), variable.names, f"in {table.cell(row, column)}")
    return Is(variable, mask)


def _beliefs(table: Table, output: Frame, masks: Mapping[str, int]) -> list[dict[int, float]]:
    """What a row leaves is unassigned."""
    sources = sources_from_table(
        output,
        Table({output.spell(m): table.columns[c] for c, m in masks.items()}, table.origin),
        incomplete=True,
    )
    conclusions: list[dict[int, float]] = [{} for _ in range(len(table))]
    rows, focal, codes, values = in_reading_order(sources.masses)
    for row, code, value in zip(rows.tolist(), codes.tolist(), values.tolist()):
        conclusions[row][focal[code]] = value
    return conclusions


def table_of_rules(model: Rules) -> Table:
    tests = [conjuncts(rule.condition) for rule in model.rules]
    if None in tests or any(mask < 0 for rule in model.rules for mask in rule.conclusion):
        raise EvlangError(
            "rules with `or`, `not` or two tests of one input do not fit in a table",
            "save them as .ev",
        )
    if len(set((model.input_weights or {}).values())) > 1:
        notify(
            "a table of rules holds neither the variables nor the inputs' weights; a .ev file does"
        )
    columns: dict[str, Column] = {
        name: Labels.of(
            [_cell(variable, own[name]) if own and name in own else None for own in tests]
        )
        for name, variable in model.inputs.items()
    }
    output, masses = model.output, model.conclusions
    beliefs = {
        free_name(output.spell(mask), columns): Numbers(masses.of(mask))
        for mask in dict.fromkeys([*output.bits.values(), *bits.decode(masses.focal())])
    }
    return Table(
        {**columns, free_name("weight", [*columns, *beliefs]): Numbers(model.weights), **beliefs}
    )


def _cell(variable: Frame, mask: int) -> str:
    return variable.spell(mask) if mask != variable.whole else str(variable.subset(mask))
