"""Evidential k nearest neighbours, and the estimators for scikit-learn."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import check_grad
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.utils.estimator_checks import check_estimator

import evlang
from evlang.sklearn import EvidentialKNN, FusionClassifier


def blobs(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    classes = np.arange(rows) % 3
    points = rng.normal(classes[:, None], 1.5, (rows, columns)) * np.arange(1, columns + 1) + 1e4
    return (
        points,
        classes,
        evlang.table({**{f"x{i}": x for i, x in enumerate(points.T)}, "d": classes}, decision="d"),
    )


@pytest.mark.parametrize("columns", [2, 9])
def test_the_definition(columns):
    (points, classes, table), (new, _, data) = blobs(300, columns), blobs(20, columns, 1)
    points, new = ((x - points.mean(axis=0)) / points.std(axis=0, ddof=1) for x in (points, new))
    sharpness = np.array([1 / pdist(points[classes == c]).mean() for c in range(3)])
    found = evlang.combine(evlang.evidence(evlang.learn("knn", table, tune=False), data)).to_numpy()
    for squares, mass in zip(cdist(new, points, "sqeuclidean"), found):
        doubts = np.ones(3)
        for i in squares.argsort()[:5]:
            doubts[classes[i]] *= 1 - 0.95 * np.exp(-sharpness[classes[i]] * squares[i])
        expected = np.append((1 - doubts) / doubts, 1)
        assert mass[[1, 2, 4, 7]] == approx(expected / expected.sum(), abs=1e-11)


def test_tuning_follows_the_true_gradient_down():
    table = blobs(90, 2)[2]
    plain, tuned = (evlang.learn("knn", table, tune=tune) for tune in (False, True))
    start, rows = np.log(plain.sharpness), plain.left_out()
    assert (
        check_grad(lambda g: plain.error(g, *rows)[0], lambda g: plain.error(g, *rows)[1], start)
        < 1e-6
    )
    assert plain.error(np.log(tuned.sharpness), *rows)[0] < plain.error(start, *rows)[0]


def test_missing_far_and_repeated_rows(ev):
    ev.run(
        "table t decision d = "
        '{x: [1, 1, 1, 1, 5, 6], c: [2, 2, 2, 2, 2, 2], d: ["a", "a", "a", "a", "b", "b"]}'
    )
    found = ev.eval(
        "infer (learn knn t with k = 2) from [{x: 1, c: 9}, {x: *, c: 2}, {x: 1e9, c: 2}]"
    )
    assert [row["prediction"] for row in found] == ["a", None, None]
    assert [row["note"][:8] for row in found] == ["", "no readi", "far from"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model",
    [EvidentialKNN(), FusionClassifier([LogisticRegression(), ("bayes", GaussianNB())])],
    ids=["knn", "fusion"],
)
def test_estimators(model):
    assert all(result["status"] in ("passed", "skipped") for result in check_estimator(model))
    samples, classes = load_wine(return_X_y=True)
    assert cross_val_score(model, samples, classes).mean() > 0.93
    assert model.fit(samples, classes).predict_mass(samples[:2]).to_numpy().sum(axis=1) == approx(
        [1, 1]
    )
