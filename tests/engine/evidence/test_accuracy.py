"""Accuracy where floating point makes it hard: many sources, tiny masses, wide frames."""

import decimal
from decimal import Decimal, localcontext
from fractions import Fraction
from math import comb
from random import Random

import evidence_definitions as plain
import numpy as np
import pytest
from engine.evidence.exact_masses import (
    array_of,
    assert_mass,
    focal_masses,
    frame_of,
    mass_of,
    masses_of,
    on_sets,
    random_mass,
)

import evlang


def exactly(m):
    """The very numbers that evlang is given."""
    return {subset: Fraction(float(mass)) for subset, mass in m.items()}


def dempster_of_copies(copies, size):
    """Dempster's rule on (mass, how many) pairs, from commonalities to 60 digits."""
    with localcontext(prec=60, Emin=-(10**9)):
        sets = range(1, 2**size)
        q = dict.fromkeys(sets, Decimal(1))
        for m, count in copies:
            for a in sets:
                q[a] *= Decimal(plain.commonality({b: Decimal(float(m[b])) for b in m}, a)) ** count
        m = {a: sum((-1) ** (a ^ b).bit_count() * q[b] for b in sets if a & b == a) for a in sets}
        return {a: mass / sum(m.values()) for a, mass in m.items() if mass}


@pytest.mark.parametrize("size", [2, 3, 8, 300])
def test_five_hundred_against_five_hundred(size):
    whole = 2**size - 1
    a, b = masses_of([{1: 0.8, whole: 0.2}, {2: 0.8, whole: 0.2}], size)
    for sources in ([a] * 500 + [b] * 500, [b, a] * 500):
        assert_mass(evlang.combine(sources), {1: 0.5, 2: 0.5, whole: 0})


@pytest.mark.parametrize("size", [3, 6])
def test_a_hundred_thousand_sources_in_any_order(size):
    whole = 2**size - 1
    a, b = {1: 0.8, whole: 0.2}, {2: 0.8, whole: 0.2}
    array = np.repeat(array_of([a, b], size), [50_001, 49_999], axis=0)
    for rows in (array, np.random.default_rng(0).permutation(array)):
        fused = evlang.combine(frame_of(size).sources(rows))
        assert_mass(fused, {1: 25 / 26, 2: 1 / 26, whole: 0}, within=1e-9)


def test_a_hundred_thousand_weak_sources():
    rng = Random(0)
    kinds = [plain.discount(on_sets(rng, range(1, 7)), 7, Fraction(99_998, 10**5)) for _ in "abcd"]
    fused = evlang.combine(frame_of(3).sources(np.repeat(array_of(kinds, 3), 25_000, axis=0)))
    assert_mass(fused, dempster_of_copies([(m, 25_000) for m in kinds], 3), within=1e-9)


@pytest.mark.parametrize("count", [50, 200, 1000])
def test_many_ordinary_sources(count):
    rng = Random(count)
    sources = [plain.discount(random_mass(rng, 4), 15, Fraction(9, 10)) for _ in range(count)]
    fused = evlang.combine(frame_of(4).sources(array_of(sources, 4)))
    assert_mass(fused, dempster_of_copies([(m, 1) for m in sources], 4))


@pytest.mark.parametrize(("count", "within"), [(1000, 1e-12), (100_000, 1e-9)])
@pytest.mark.parametrize("doubt", [0.2, 0.9999])
def test_many_weighted_sources(count, within, doubt):
    kinds = [{a: 1 - doubt, 7: doubt} for a in (1, 2, 6, 5)]
    weights = [1, 1.0001, 2, 2]
    sources = frame_of(3).sources(np.tile(array_of(kinds, 3), (count // 4, 1)))
    fused = evlang.combine(evlang.weight("given", sources, values=weights * (count // 4)))
    average = plain.mean(list(map(exactly, kinds)), 7, list(map(Fraction, weights)))
    assert_mass(fused, dempster_of_copies([(average, count)], 3), within)


@pytest.mark.parametrize("size", [3, 8, 300])
@pytest.mark.parametrize("tiny", [0.01, 1e-17, 1e-200, 5e-324])
def test_zadehs_example(size, tiny):
    doctors = masses_of([{1: 1 - tiny, 4: tiny}, {2: 1 - tiny, 4: tiny}], size)
    assert focal_masses(evlang.combine(doctors)) == {4: 1}
    assert focal_masses(evlang.combine(doctors * 20)) == {4: 1}


@pytest.mark.parametrize("size", [4, 8, 70])
def test_total_conflict_exactly_when_no_choice_intersects(size):
    rng, outcomes = Random(size), set()
    for _ in range(40):
        sources = []
        for _ in range(rng.choice([2, 3, 6, 18])):
            first, *others = random_mass(rng, size, rng.choice([2, 4]))
            rare = {a: Fraction(10.0 ** -rng.choice([20, 100, 200, 300])) for a in others}
            sources.append({first: Fraction(1), **rare})
        possible = plain.dempster([dict.fromkeys(m, 1) for m in sources], None)
        outcomes.add(bool(possible))
        if not possible:
            with pytest.raises(evlang.EvlangError, match=r"total conflict.*modify base"):
                evlang.combine(masses_of(sources, size))
        elif len(sources) < 18:
            assert_mass(evlang.combine(masses_of(sources, size)), plain.dempster(sources, None))
        else:
            fused = focal_masses(evlang.combine(masses_of(sources, size)))
            assert set(fused) <= set(possible)
            assert sum(fused.values()) == pytest.approx(1, abs=1e-12)
    assert outcomes == {True, False}


@pytest.mark.parametrize("rule", plain.RULES)
@pytest.mark.parametrize("size", [4, 30])
def test_masses_of_very_different_sizes(rule, size):
    rng, whole = Random(size), 2**size - 1
    for _ in range(10):
        sources = []
        for _ in range(3):
            m = random_mass(rng, size, 3, [whole, *[0] * (rule == "bold")])
            m = {a: mass / 10 ** rng.choice([0, 0, 3, 8, 14, 40]) for a, mass in m.items()}
            sources.append({a: mass / sum(m.values()) for a, mass in m.items()})
        fused = evlang.combine(masses_of(sources, size), using=rule)
        assert_mass(fused, plain.RULES[rule](sources, whole))


@pytest.mark.parametrize("size", [3, 8, 300])
def test_small_masses_are_not_pruned(size):
    whole = 2**size - 1
    fused = evlang.combine(masses_of([{1: 0.9, whole: 0.1}] * 100, size))
    assert fused["*"] == pytest.approx(1e-100, rel=1e-9, abs=0)


@pytest.mark.parametrize("rule", ["smets", "yager", "dubois_prade", "pcr5", "pcr6"])
@pytest.mark.parametrize("size", [4, 8, 70])
def test_sources_that_agree_have_no_conflict_at_all(rule, size):
    rng = Random(size)
    for _ in range(8):
        sources = [on_sets(rng, {a | 1 for a in random_mass(rng, size)}) for _ in range(6)]
        masses = masses_of(sources, size)
        assert evlang.conflict(masses) == 0
        assert_mass(evlang.combine(masses, using=rule), plain.smets(sources, None))


@pytest.mark.parametrize("size", [10, 12, 14])
@pytest.mark.parametrize("spread", [1e-2, 1e-6, 1e-10])
def test_nearly_vacuous_masses_on_every_set(size, spread):
    """Each source spreads a little evenly over all 2ⁿ sets, so that the result has a closed form:
    k random sets intersect in A with probability p^|A| (1 − p)^(n − |A|), where p = 2⁻ᵏ."""
    count, sizes = 3, np.bitwise_count(np.arange(2**size)).astype(int)
    array = np.full((count, 2**size), spread / 2**size)
    array[:, -1] += 1 - spread
    expected = np.zeros(2**size)
    for k in range(count + 1):
        chance = comb(count, k) * spread**k * (1 - spread) ** (count - k)
        expected += chance * 0.5 ** (k * sizes) * (1 - 0.5**k) ** (size - sizes)
    sources = frame_of(size).sources(array)
    assert abs(evlang.combine(sources, using="smets").to_numpy() - expected).max() <= 1e-12
    expected[0] = 0
    assert abs(evlang.combine(sources).to_numpy() - expected / expected.sum()).max() <= 1e-12


@pytest.mark.parametrize("size", [10, 14])
@pytest.mark.parametrize("spread", [1e-3, 1e-6])
def test_cautious_is_idempotent_on_nearly_vacuous_masses(size, spread):
    m = np.append(0, np.random.default_rng(0).dirichlet(np.ones(2**size - 1))) * spread
    m[-1] += 1 - spread
    fused = evlang.combine(frame_of(size).sources([m, m]), using="cautious")
    assert abs(fused.to_numpy() - m).max() <= 1e-12


def test_hundreds_of_hypotheses_each_with_its_own_source():
    size, whole, rng = 400, 2**400 - 1, Random(0)
    doubts = [Fraction(rng.randint(1, 99), 100) for _ in range(size)]
    sources = [{1 << i: 1 - doubt, whole: doubt} for i, doubt in enumerate(doubts)]
    odds = {1 << i: (1 - doubt) / doubt for i, doubt in enumerate(doubts)}
    assert_mass(evlang.combine(masses_of(sources, size)), plain.normalized({**odds, whole: 1}))


def pcr6_of_copies(groups, whole):
    """PCR6 on two groups of equal simple sources, by counting how many of each commit."""
    (a, x, n), (b, y, k) = groups
    pairs = []
    for i in range(n + 1):
        for j in range(k + 1):
            mass = comb(n, i) * comb(k, j) * x**i * (1 - x) ** (n - i) * y**j * (1 - y) ** (k - j)
            claims = {a: i * x, b: j * y, whole: (n - i) * (1 - x) + (k - j) * (1 - y)}
            if not (i and j):
                claims = {a if i else b if j else whole: 1}
            pairs += [(s, Fraction(mass * c / sum(claims.values()))) for s, c in claims.items()]
    return plain.gathered(pairs)


@pytest.mark.parametrize("size", [3, 8, 300])
@pytest.mark.parametrize(("x", "y"), [(0.8, 0.6), (0.01, 0.02), (0.999, 1e-6)])
def test_pcr6_with_a_hundred_sources(size, x, y):
    whole = 2**size - 1
    a, b = mass_of({1: x, whole: 1 - x}, size), mass_of({6: y, whole: 1 - y}, size)
    fused = evlang.combine([a] * 60 + [b] * 40, using="pcr6")
    assert_mass(fused, pcr6_of_copies([(1, x, 60), (6, y, 40)], whole))


def test_pcr6_keeps_all_the_mass_of_a_hundred_different_sources():
    rng = np.random.default_rng(0)
    array = np.pad(rng.dirichlet(np.ones(15), 100), ((0, 0), (1, 0)))
    fused, shuffled = (
        evlang.combine(frame_of(4).sources(rows), using="pcr6").to_numpy()
        for rows in (array, rng.permutation(array))
    )
    assert fused[0] == 0
    assert fused.sum() == pytest.approx(1, abs=1e-12)
    assert abs(fused - shuffled).max() <= 1e-12


@pytest.mark.parametrize("rule", [rule for rule in plain.RULES if rule not in ("pcr5", "bold")])
def test_other_rules_on_two_thousand_sources(rule):
    a, b = {1: 0.8, 7: 0.2}, {2: 0.8, 7: 0.2}
    sources = frame_of(3).sources(np.repeat(array_of([a, b], 3), 1000, axis=0))
    fused = evlang.combine(sources, using=rule).to_numpy()
    assert fused.min() >= 0
    assert fused.sum() == pytest.approx(1, abs=1e-9)
    assert fused[1] == pytest.approx(fused[2], abs=1e-9)
    assert not fused[4:7].any()


@pytest.mark.parametrize("size", [6, 8])
def test_cautious_on_many_uneven_masses(size):
    rng = np.random.default_rng(size)
    sources = 10 ** rng.uniform(-7, 0, (2, 2**size))
    sources[:, 0] = 0
    sources /= sources.sum(axis=1, keepdims=True)
    found = evlang.combine(frame_of(size).sources(sources), using="cautious").to_numpy()
    assert abs(found - cautious_in_decimals(sources, size)).max() <= 1e-12


def cautious_in_decimals(sources, size):
    def over_supersets(values, sign):
        values = list(values)
        for bit in range(size):
            for mask in range(2**size):
                if not mask >> bit & 1:
                    values[mask] += sign * values[mask | 1 << bit]
        return values

    with decimal.localcontext(prec=60):
        commonalities = (over_supersets(map(decimal.Decimal, m), 1) for m in sources)
        log_weights = [over_supersets((-x.ln() for x in q), -1) for q in commonalities]
        least = [*map(min, *log_weights)]
        least[-1] = decimal.Decimal(0)
        masses = over_supersets(((-x).exp() for x in over_supersets(least, 1)), -1)
        return np.array([0, *(mass / sum(masses[1:]) for mass in masses[1:])], float)
