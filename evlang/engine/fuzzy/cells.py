"""Where to cut an output's range, so that centroids are right however narrow a term is."""

from collections.abc import Sequence

import numpy as np

from evlang.base.arrays import Array

EVEN_CELLS = 1000


def cell_edges(terms: Sequence[tuple[str, Sequence[float]]], low: float, high: float) -> Array:
    """Equal cells, and finer ones wherever one of these shapes changes too fast for them."""
    width, edges = (high - low) / EVEN_CELLS, [np.linspace(low, high, EVEN_CELLS + 1)]
    for shape, parameters in terms:
        if shape in ("triangle", "trapezoid"):
            edges.append(np.array(parameters))
        for points in _fine_points(shape, parameters, high - low, 256 if len(terms) <= 100 else 24):
            close = abs(np.diff(points)) < width
            edges += [points[:-1][close], points[1:][close]]
    return np.unique(np.concatenate(edges).clip(low, high))


def _fine_points(shape: str, parameters: Sequence[float], span: float, count: int) -> list[Array]:
    """Runs of points that resolve a shape, also where a tiny activation cuts it off."""
    centre, size = parameters[:2]
    if shape == "gauss":  # on a lattice, so that neighbouring terms share their points
        step = 2.0 ** np.floor(np.log2(size / 24))
        reach = int(39 * size / step) if size / 24 < span / EVEN_CELLS else 0
        return [(np.rint(centre / step) + np.arange(-reach, reach + 1)) * step]
    if shape == "sigmoid":
        return [centre + np.r_[-750:-40:0.25, -40:40:0.05] / size]
    if shape == "bell":
        tails = np.arange(-12, np.log(max(span / size, 1)) + 1, 0.01)
        shoulders = np.arange(-12, 40, 0.05) / (2 * max(parameters[2], 1))
        return [centre + side * size * np.exp(t) for t in (tails, shoulders) for side in (-1, 1)]
    if parameters[-1] - parameters[0] >= span / 2:
        return []
    crowded_at_ends = (1 - np.cos(np.linspace(0, np.pi, count + 1))) / 2
    return [a + (b - a) * crowded_at_ends for a, b in (parameters[:2], parameters[-2:])]
