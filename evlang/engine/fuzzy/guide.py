"""Made-up rows between scarce real ones, on a smooth surface through them.

A rule base with more parameters than rows can meet every row and swing freely between them.
Trained on these rows too, it cannot.
"""

from collections.abc import Sequence

import numpy as np

from evlang.base.arrays import Array

_MOST_REAL, _MOST_MADE = 1000, 2000


def with_guide(
    inputs: Sequence[Array], targets: Array, parameters: int, seed: int
) -> tuple[list[Array], Array]:
    """Inputs of floats go from 0 to 1, and those of whole numbers are classes."""
    from scipy.spatial.distance import cdist

    rows, rng = targets.shape[1], np.random.default_rng(seed)
    count = min(5 * parameters - rows, _MOST_MADE)
    if count <= 0 or not 3 < rows <= _MOST_REAL or all(x.dtype.kind == "i" for x in inputs):
        return list(inputs), targets
    real = _coordinates(inputs, inputs)
    squares = cdist(real, real, "sqeuclidean")
    spacing = np.sqrt(np.median(np.where(squares > 0, squares, 1).min(axis=0)) / len(inputs))
    near = np.arange(count) % rows
    made = [
        x[near]
        if x.dtype.kind == "i"
        else 1 - abs(1 - abs(x[near] + rng.normal(0, spacing, count)))
        for x in inputs
    ]
    mean = targets.mean(axis=1, keepdims=True)
    width, weights = _kernel_ridge(squares, (targets - mean).T)
    values = np.exp(-cdist(_coordinates(made, inputs), real, "sqeuclidean") / width) @ weights
    return [np.append(x, more) for x, more in zip(inputs, made)], np.hstack(
        [targets, values.T + mean]
    )


def _coordinates(inputs: Sequence[Array], like: Sequence[Array]) -> Array:
    """A class is a corner of its own."""
    return np.column_stack(
        [np.eye(own.max() + 1)[x] if x.dtype.kind == "i" else x for x, own in zip(inputs, like)]
    )


def _kernel_ridge(squares: Array, targets: Array) -> tuple[float, Array]:
    """The Gaussian kernel's width and the rows' weights, with the least leave-one-out error."""
    fits = []
    for width in squares.mean() * np.array([0.1, 0.4, 1.5, 6]):
        sizes, directions = np.linalg.eigh(np.exp(-squares / width))
        along = directions.T @ targets
        for ridge in 10.0 ** np.arange(-8, 1.5):
            inverse = 1 / (abs(sizes) + ridge)
            weights = directions @ (inverse[:, None] * along)
            fits.append((np.square(weights.T / (directions**2 @ inverse)).sum(), width, weights))
    return min(fits, key=lambda fit: fit[0])[1:]
