"""Where to draw the nodes of a graph."""

import numpy as np

from evlang.base.arrays import Array, ratio


def spread_out_graph(edges: Array) -> Array:
    """Points whose distances are near those along the edges, by stress majorisation."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import shortest_path

    count = edges.max() + 1
    wanted = shortest_path(
        coo_array((np.ones(len(edges)), edges.T), (count, count)).tocsr(), directed=False
    )
    wanted[np.isinf(wanted)] = wanted[np.isfinite(wanted)].max() + 1
    centring = np.eye(count) - 1 / count
    sizes, directions = np.linalg.eigh(-centring @ wanted**2 @ centring / 2)
    # A little noise parts nodes that are alike.
    points = directions[:, :-3:-1] * np.sqrt(abs(sizes[:-3:-1])) + np.random.default_rng(0).normal(
        0, 0.1, (count, 2)
    )
    weights = ratio(np.ones_like(wanted), wanted**2)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(100):
        pulls = ratio(weights * wanted, np.linalg.norm(points[:, None] - points, axis=2))
        points = inverse @ (pulls.sum(axis=1)[:, None] * points - pulls @ points)
    return np.asarray(points)
