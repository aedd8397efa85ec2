"""The integral against the full listing, and Mamdani's centroid against a plain grid."""

import math
import random

import fuzzy_definitions as plain
import numpy as np
import pytest
from pytest import approx

import evlang

TOLERANCE = 1e-8 * (plain.HIGH - plain.LOW)
implications = pytest.mark.parametrize("implication", ["minimum", "product"])


def infer(ev, rows, **options):
    data = {f"x{r}": list(column) for r, column in enumerate(zip(*rows))}
    return [row["z"] for row in evlang.infer(ev["R"], data, **{"points": 1000, **options})]


def activations(rng, count):
    """Ordinary ones, with zeros, all tiny, of every size at once, and none."""
    return [
        [rng.random() for _ in range(count)],
        [rng.choice([0, 1, rng.random()]) for _ in range(count)],
        [1e-200 * rng.random() for _ in range(count)],
        [10 ** rng.uniform(-12, 0) for _ in range(count)],
        [10 ** rng.uniform(-250, 0) for _ in range(count)],
        [0] * count,
    ]


def random_rules(ev, rng):
    terms = plain.random_terms(rng, 5)
    conclusions = [plain.random_masses(rng, list(terms), 3) for _ in range(rng.randint(1, 7))]
    ev.run(plain.source(terms, conclusions))
    return terms, conclusions


@implications
def test_the_integral_equals_the_listing(ev, implication):
    rng = random.Random(implication)
    for _ in range(25):
        terms, conclusions = random_rules(ev, rng)
        output, rows = plain.Output(terms), activations(rng, len(conclusions))
        expected = [output.belief(zip(row, conclusions), implication) for row in rows]
        assert infer(ev, rows, implication=implication) == approx(expected, abs=TOLERANCE)
        alone = [infer(ev, [row], implication=implication)[0] for row in rows]
        assert alone == approx(expected, abs=TOLERANCE)


@implications
def test_structure_is_the_listing(ev, implication):
    rng = random.Random(1)
    for _ in range(8):
        terms, conclusions = random_rules(ev, rng)
        row = [0.6] + [rng.choice([0, 0.3, 1]) for _ in conclusions[1:]]
        record = {f"x{r}": tau for r, tau in enumerate(row)}
        table = evlang.structure(ev["R"], record, implication=implication, points=2000).to_dict()
        expected = np.array(plain.Output(terms, 2000).listing(zip(row, conclusions), implication))
        assert np.sort(table["mass"]) == approx(np.sort(expected[:, 0]))
        assert table["mass"] @ table["centroid"] == approx(expected[:, 0] @ expected[:, 1])


@implications
@pytest.mark.parametrize("wide_mass", [0.5, 0.004])
def test_hundreds_of_rules(ev, implication, wide_mass):
    """With equal rules, only the number that choose each set matters: a binomial sum."""
    n, terms = 400, {"narrow": ("gauss", -10, 0.1), "wide": ("gauss", 60, 40)}
    masses = {("narrow",): 1 - wide_mass, ("wide",): wide_mass}
    ev.run(plain.source(terms, [masses] * n, ["x0"] * n))
    output = plain.Output(terms)
    for tau in (1, 0.3, 1e-200):
        narrow, wide = (output.clipped([name], tau, implication) for name in terms)
        expected = sum(
            math.comb(n, k)
            * wide_mass**k
            * (1 - wide_mass) ** (n - k)
            * output.centroid(k * wide + (n - k) * narrow)
            for k in range(n + 1)
        )
        assert infer(ev, [[tau]], implication=implication) == approx([expected], abs=TOLERANCE)
    with pytest.raises(evlang.LimitError):
        evlang.structure(ev["R"], {"x0": 1})


def test_a_term_that_barely_reaches_the_range(ev):
    terms = {"far": ("gauss", 110, 1.5), "near": ("triangle", 0, 10, 30)}
    conclusions = [{("far",): 0.7, ("near",): 0.3}, {("far",): 0.4, ("near",): 0.6}]
    ev.run(plain.source(terms, conclusions))
    expected = plain.Output(terms).belief(zip([0.9, 0.2], conclusions))
    assert infer(ev, [[0.9, 0.2]]) == approx([expected], abs=TOLERANCE)


@implications
@pytest.mark.parametrize("count", [1, 2, 3, 5, 7, 12, 40])
def test_mamdani(ev, count, implication):
    rng = random.Random(count)
    for points in (1000, 1501):
        terms = plain.random_terms(rng, count)
        conclusions = [{(name,): 1} for name in [*terms, *rng.choices(list(terms), k=3)]]
        ev.run(plain.source(terms, conclusions))
        output = plain.Output(terms, points)
        rows = activations(rng, len(conclusions)) + activations(rng, len(conclusions))
        expected = [output.mamdani(zip(row, conclusions), implication) for row in rows]
        for repeats in (1, 60):  # A long table may take another path.
            found = infer(
                ev, rows * repeats, using="mamdani", implication=implication, points=points
            )
            assert found == approx(expected * repeats, abs=TOLERANCE)


def test_a_long_table_gets_the_answers_of_a_short_one(ev):
    rng = random.Random(2)
    rows = activations(rng, len(random_rules(ev, rng)[1]))
    assert infer(ev, rows * 700) == approx(infer(ev, rows) * 700, abs=TOLERANCE)


def test_defuzzify_a_union_of_structures(ev):
    terms = plain.random_terms(random.Random(3), 3)
    ev.run(plain.variable("z", terms))
    found = ev.eval(
        "defuzzify(combine [mass on z {t0: 0.7, *: rest}, mass on z {t1: 1}] using disjunctive, "
        "1000)"
    )
    output = plain.Output(terms)
    pair, whole = (output.centroid(output.clipped(names)) for names in (["t0", "t1"], terms))
    assert found == approx(0.7 * pair + 0.3 * whole)


@implications
@pytest.mark.parametrize("method", ["belief", "mamdani"])
def test_default_centroids_are_within_a_ten_thousandth_of_the_range(ev, method, implication):
    """Against a million equal cells, on terms down to a fiftieth of a default cell."""
    rng = random.Random(method + implication)
    for _ in range(6):
        terms = {
            name: narrowed(term, 10 ** rng.uniform(-1.3, 0))
            for name, term in plain.random_terms(rng, 3).items()
        }
        ev.run(plain.source(terms, [{(name,): 1} for name in terms]))
        rows = [[10 ** rng.uniform(-size, 0) for _ in terms] for size in (0.3, 1, 3, 6)]
        options = {"using": method, "implication": implication}
        expected = infer(ev, rows, points=1_000_000, **options)
        assert infer(ev, rows, points=None, **options) == approx(expected, abs=1e-4 * 100)


def narrowed(term, factor):
    shape, first, *others = term
    if shape in ("triangle", "trapezoid"):
        return (
            shape,
            others[0] - (others[0] - first) * factor,
            *(others[0] + (x - others[0]) * factor for x in others),
        )
    return (
        shape,
        first,
        others[0] / factor if shape == "sigmoid" else others[0] * factor,
        *others[1:],
    )
