"""The nearest of some points to each of many others."""

from functools import cached_property
from typing import Any

import numpy as np

from evlang.base.arrays import Array, slices


class Search:
    def __init__(self, points: Array) -> None:
        self.points = points

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.points)

    def nearest(self, queries: Array, k: int) -> tuple[Array, Array]:
        """Positions and squared distances, each with shape (k, queries), the nearest first."""
        count, columns = self.points.shape
        if columns >= 8 and 32 * k <= count <= 50 * 2 ** min(columns, 20):
            found = np.concatenate(
                [self._by_products(queries[some], k) for some in slices(len(queries), count, 2**18)]
            )
        else:
            found = self._tree.query(queries, range(1, k + 1))[1]
        squares = np.concatenate(
            [
                np.square(self.points[found[some]] - queries[some, None]).sum(axis=2)
                for some in slices(len(queries), k * columns)
            ]
        )
        order = np.lexsort((found, squares))
        return np.take_along_axis(found, order, 1).T, np.take_along_axis(squares, order, 1).T

    @cached_property
    def _padded(self) -> tuple[Array, Array]:
        """Rows (−2p, |p|²) about the centre, so that a product with (x, 1) orders the distances."""
        centre = self.points.mean(axis=0)
        points = self.points - centre
        rows = np.zeros((-(-len(self.points) // 16) * 16, len(centre) + 1))
        rows[:, -1] = 1e300
        rows[: len(points)] = np.column_stack([-2 * points, np.square(points).sum(axis=1)])
        return centre, rows.T.copy()

    def _by_products(self, queries: Array, k: int) -> Array:
        """With many columns a tree prunes little. The points are dealt into groups of 16, and the k
        nearest must lie in the k groups whose own nearest is nearest."""
        centre, points = self._padded
        scores = (np.column_stack([queries - centre, np.ones(len(queries))]) @ points).reshape(
            len(queries), 16, -1
        )
        groups = scores.min(axis=1).argpartition(k - 1, axis=1)[:, None, :k]
        members = (np.arange(16)[:, None] * scores.shape[2] + groups).reshape(len(queries), -1)
        own = np.take_along_axis(scores.reshape(len(queries), -1), members, 1)
        return np.take_along_axis(members, own.argpartition(k - 1, axis=1)[:, :k], 1)
