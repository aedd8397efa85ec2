"""Data as evidence on a network's variables: values, sets, masses and `*`."""

import math
from collections.abc import Callable, Collection

import numpy as np

from evlang.base.errors import EvlangError, nearest, suggest
from evlang.engine.evidence.frame import Frame, common_frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.storage import Masses, from_matrix, stack, to_matrix
from evlang.engine.evidence.tabular import spelt_set
from evlang.engine.networks.network import Network
from evlang.engine.networks.worlds import Evidence, Family
from evlang.values.columns import Column, Interval
from evlang.values.labels import folded
from evlang.values.value import Value, is_number


def observed_columns(network: Network, columns: Collection[str]) -> dict[str, str]:
    """The column of each variable that has one. Any other column that looks like a slip is
    refused."""
    by_name = {folded(column): column for column in columns}
    found = {
        name: column
        for name in network.frames
        if (column := name if name in columns else by_name.get(folded(name)))
    }
    found = {
        name: column
        for name, column in found.items()
        if column == name or column not in network.frames
    }
    unobserved = [name for name in network.frames if name not in found]
    for column in columns:
        if column not in found.values() and (not found or nearest(column, unobserved)):
            hint = suggest(column, unobserved)
            raise EvlangError(
                f"no line of the network mentions `{column}`",
                f"{hint} If it is no variable, `drop` it" if found else hint,
            )
    return found


def observation(
    network: Network, name: str, cells: Column | Mass, where: Callable[[int], str]
) -> Evidence:
    """`where` names a row's cell, for an error."""
    frame, masses = network.frames[name], []
    if isinstance(cells, Mass):
        common_frame([frame, cells.frame])
        whole = cells.masses
    else:
        codes, firsts = cells.distinct
        for row, cell in zip(firsts.tolist(), cells.take(firsts)):
            try:
                masses.append(_masses(frame, cell))
            except EvlangError as error:
                raise EvlangError(error.message + where(row), error.hint) from None
        whole = stack(masses)
    focal = whole.focal()
    values = to_matrix(whole, focal)
    values = values if isinstance(cells, Mass) else values.take(codes, axis=1)
    return Evidence(Family((network.variables[name],), focal), values, f"the observation of {name}")


def _masses(frame: Frame, cell: Value) -> Masses:
    if isinstance(cell, Mass):
        common_frame([frame, cell.frame])
        return cell.masses
    if isinstance(cell, Interval) and all(map(is_number, frame.hypotheses)):
        low, high = np.array(cell, float)
        cell = [
            value for value in frame.hypotheses if not (float(value) < low or float(value) > high)
        ]
    if isinstance(cell, bool):
        cell = next(
            (w for w in (("false", "no", "0"), ("true", "yes", "1"))[cell] if w in frame.bits), cell
        )
    if is_number(cell):  # as `==` does, allow for rounding
        cell = next(
            (v for v in frame.hypotheses if is_number(v) and v % 1 and math.isclose(v, cell)), cell
        )
    mask = spelt_set(frame, cell) if isinstance(cell, str) else None
    if not (mask := mask or frame.mask(cell)):
        raise EvlangError(f"the observation allows no value of `{frame.name}`")
    return from_matrix(frame.size, [mask], np.ones((1, 1)))
