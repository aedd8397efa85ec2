"""Weights for a table's criteria."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from evlang.base.arrays import Array, ratio, slices
from evlang.base.errors import EvlangError
from evlang.engine.decision.criteria import Criteria
from evlang.engine.decision.selection import options_of
from evlang.values.labels import label_text, match
from evlang.values.table import Table
from evlang.values.value import is_number

# Saaty's random consistency index for 3, 4, … 15 criteria.
_RANDOM_INDEX = (0.58, 0.90, 1.12, 1.24, 1.32, 1.41, 1.45, 1.49, 1.51, 1.48, 1.56, 1.57, 1.59)


def weighted(table: Table, names: list[str], weights: Array) -> Table:
    """The table with these weights, times any that it has, rescaled to sum 1."""
    if table.weights:
        weights = weights * [table.weights.get(name, 1 / len(table.weights)) for name in names]
    if not weights.sum() > 0:
        raise EvlangError("the weights are all zero")
    shares = dict(zip(names, (weights / weights.sum()).tolist()))
    return replace(table.with_columns(table.columns), weights=shares)


def spread_out(table: Table) -> Criteria:
    """The criteria of a table whose weights are to come from how its rows differ."""
    if len(table := options_of(table)) < 2:
        raise EvlangError(
            f"weights from data need at least 2 rows, and the table has {len(table)}",
            "use `weight equal` or `weight given`",
        )
    criteria = Criteria(table)
    if not criteria.varies.any():
        raise EvlangError(
            "every criterion is constant, so the data give no weights",
            "use `weight equal` or `weight given`",
        )
    return criteria


def divergences(criteria: Criteria, rescale: bool) -> Array:
    """1 − e, where e = −Σ f ln f / ln n and f = r / Σr.

    With g = n·f that is Σ (g ln g − (g − 1)) / (n ln n), which does not cancel where e is near 1.
    """
    for name, values, low in zip(criteria.names, criteria.values, criteria.low):
        if not rescale and low < 0:
            raise EvlangError(
                f"the value in {criteria.table.cell(int(values.argmin()), name)}, is negative",
                'raw values must not be; leave out `scale = "none"`',
            )
    count, nats = criteria.count, np.zeros(len(criteria.names))
    for place in np.flatnonzero(criteria.varies).tolist():
        values, zero = criteria.values[place], criteria.worst[place] * rescale
        mean = (values - zero).mean() if rescale else values.mean()
        for rows in slices(count, 2):
            g = (values[rows] - zero) / mean
            nats[place] += g @ np.log(g + 1e-300) - (g - 1).sum()
    return np.asarray(np.maximum(nats, 0) / (count * np.log(count)))


def critic(criteria: Criteria) -> tuple[Array, Array]:
    """Each criterion's σ, and Σ (1 − correlation) with the others (Diakoulaki et al. 1995)."""
    mean = sum(block.sum(axis=1, keepdims=True) for block in criteria.rescaled()) / criteria.count
    products = np.sum([(r - mean) @ (r - mean).T for r in criteria.rescaled()], axis=0)
    sigma = np.sqrt(np.diag(products) / (criteria.count - 1)) * criteria.varies
    correlation = ratio(products / (criteria.count - 1), np.outer(sigma, sigma), 1.0)
    contrast = (1 - correlation).sum(axis=1)
    # Criteria that all agree perfectly have no contrast to share, and so count alike.
    return sigma, contrast if contrast.max() > 1e-9 else np.ones(len(sigma))


def ahp(names: list[str], pairs: Table) -> tuple[Array, float]:
    """The principal eigenvector of the comparisons, and Saaty's consistency ratio."""
    matrix, size = _comparisons(names, pairs), len(names)
    values, vectors = np.linalg.eig(matrix)
    principal = int(np.argmax(values.real))
    index = _RANDOM_INDEX[min(max(size - 3, 0), len(_RANDOM_INDEX) - 1)]
    excess = max(0.0, float(values[principal].real) - size)
    return abs(vectors[:, principal].real), excess / (size - 1) / index if size > 2 else 0.0


def _comparisons(names: list[str], pairs: Table) -> Array:
    first = pairs.key or next(iter(pairs.columns), "")
    labelled = bool(first) and match(first, names) is None
    headers = [name for name in pairs.columns if not (labelled and name == first)]
    rows = list(map(label_text, pairs.columns[first])) if labelled else headers
    for side, labels in (("row", rows), ("column", headers)):
        if len(labels) != len(pairs) or sorted(match(x, names) or "" for x in labels) != sorted(
            names
        ):
            raise EvlangError(f"`pairs` needs one {side} for each criterion: {', '.join(names)}")
    matrix = np.full((len(names), len(names)), np.nan)
    np.fill_diagonal(matrix, 1)
    for header in headers:
        for row, (label, cell) in enumerate(zip(rows, pairs.columns[header])):
            if cell is not None:
                i, j = (names.index(match(x, names) or "") for x in (label, header))
                matrix[i, j] = _judgement(cell, pairs.cell(row, header))
    matrix = np.where(np.isnan(matrix), 1 / matrix.T, matrix)
    for i, j in np.argwhere(abs(matrix * matrix.T - 1) > 0.05).tolist():  # 0.33 may stand for 1/3
        raise EvlangError(
            f"the comparisons of `{names[i]}` and `{names[j]}` are not reciprocal",
            "write one of the two and leave the other empty",
        )
    return _completed(names, matrix)


def _completed(names: list[str], matrix: Array) -> Array:
    """A missing comparison is the ratio of the weights that fit the others best, in logarithms."""
    known = ~np.isnan(matrix)
    reached = known[0]
    for _ in names:
        reached = known[reached].any(axis=0)
    if not reached.all():
        raise EvlangError(
            f"no chain of comparisons leads from `{names[0]}` to `{names[reached.argmin()]}`",
            "compare two criteria across the gap",
        )
    laplacian = np.diag(known.sum(axis=1)) - known + 1
    logs = np.linalg.solve(laplacian, np.nansum(np.log(matrix), axis=1))
    return np.where(known, matrix, np.exp(logs[:, None] - logs))


def _judgement(cell: object, where: str) -> float:
    text = label_text(cell)
    parts = re.fullmatch(r"(\d+(?:\.\d+)?)(?:\s*/\s*([1-9]\d*(?:\.\d+)?))?", text)
    value = (
        float(text) if is_number(cell) else float(parts[1]) / float(parts[2] or 1) if parts else 0
    )
    if value <= 0:
        raise EvlangError(f"`{text}` in {where}, is not a positive number or a fraction like 1/3")
    return value
