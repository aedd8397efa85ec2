"""Figures computed by pymcdm 1.4.0 and scikit-criteria 0.10, to ten places.

Both tools gave each figure, except where a comment names one.
"""

import pytest
from pytest import approx
from table_definitions import declare

import evlang

PHONES = {
    "id": [1, 2, 3, 4, 5, 6],
    "price": [250, 200, 300, 275, 225, 260],
    "memory": [16, 16, 32, 32, 24, 8],
    "camera": [12, 8, 16, 8, 14, 10],
    "bulk": [5, 3, 4, 4.5, 2, 3.5],
}


@pytest.fixture
def phones():
    return declare(PHONES, "key id cost {price, bulk}")


@pytest.mark.parametrize(
    ("method", "options", "expected"),
    [
        ("entropy", {"scale": "none"}, [0.0488304063, 0.5302754292, 0.198979042, 0.2219151224]),
        # scikit-criteria, on the rescaled table.
        ("entropy", {}, [0.2027992198, 0.2026044931, 0.3614101609, 0.2331861262]),
        ("critic", {}, [0.2586952686, 0.289882915, 0.2615395154, 0.189882301]),
    ],
)
def test_weights(phones, method, options, expected):
    found = evlang.weights(evlang.weight(method, phones, **options))
    assert list(found.values()) == approx(expected, abs=1e-9)


def test_ahp(ev, phones):
    ev["phones"] = phones
    found = ev.eval("""weights(weight ahp phones with pairs = {
      | criterion | price | memory | camera | bulk |
      | price     | 1     | 3      | 5      | 7    |
      | memory    |       | 1      | 2      | 4    |
      | camera    |       |        | 1      | 3    |
      | bulk      |       |        |        | 1    |
    })""")
    expected = [0.5780795236, 0.2282489473, 0.1336249053, 0.0600466238]  # pymcdm
    assert list(found.values()) == approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("method", "options", "expected"),
    [
        ("sum", {}, [0.4, 0.5666666667, 0.5333333333, 0.4166666667, 0.75, 0.26]),
        (
            "topsis",
            {},
            [0.3747774319, 0.4394149206, 0.672558121, 0.6206633309, 0.7004367978, 0.1923218312],
        ),
        (
            "topsis",
            {"scale": "minmax"},
            [0.4364916731, 0.5945707133, 0.4717142764, 0.461124719, 0.7288076206, 0.2962981838],
        ),
        ("vikor", {}, [0.5238095238, 0.3537414966, 0.7210884354, 0.6734693878, 0, 0.8333333333]),
        # pymcdm.
        (
            "vikor",
            {"v": 0.2},
            [0.4095238095, 0.3414965986, 0.8884353741, 0.6693877551, 0, 0.7333333333],
        ),
    ],
)
def test_scores(phones, method, options, expected):
    weighted = evlang.weight("given", phones, values=[0.4, 0.3, 0.2, 0.1])
    ranking = evlang.rank(weighted, using=method, **options)
    if method == "vikor":  # The tools give Q, for which less is better.
        expected = [1 - q for q in expected]
    assert [ranking[key]["score"] for key in PHONES["id"]] == approx(expected, abs=1e-9)
