"""What is read off masses: measures, rankings and the comparison of rules."""

import json
import math
from fractions import Fraction
from random import Random

import evidence_definitions as plain
import pytest
from engine.evidence.exact_masses import (
    assert_mass,
    frame_of,
    labels,
    mass_of,
    masses_of,
    random_mass,
    random_set,
)

import evlang

every_size = pytest.mark.parametrize("size", [1, 3, 5, 6, 10, 64, 130])


def close(expected):
    return pytest.approx(expected, rel=1e-13, abs=1e-12)


def rows(value):
    return json.loads(evlang.render(value, "json"))


@every_size
@pytest.mark.parametrize("empty", [[], [0]])
def test_measures_of_a_set(size, empty):
    rng = Random(size)
    m = random_mass(rng, size, 8, empty)
    mass = mass_of(m, size)
    for subset in [0, 2**size - 1, *m, *(random_set(rng, size) for _ in range(5))]:
        assert mass[labels(subset)] == close(m.get(subset, 0))
        for name in ("belief", "plausibility", "commonality"):
            found = getattr(evlang, name)(mass, list(labels(subset)))
            assert found == close(getattr(plain, name)(m, subset))


@pytest.mark.parametrize("name", ["belief", "plausibility", "commonality"])
@pytest.mark.parametrize("size", [3, 70])
def test_measures_without_a_set_give_a_table(name, size):
    m = random_mass(Random(size), size, 5)
    table = rows(getattr(evlang, name)(mass_of(m, size)))
    found = {frame_of(size).mask(row["set"]): row[name] for row in table}
    listed = range(1, 8) if size == 3 else {*m, *plain.singles(2**size - 1)}
    assert found == close({subset: getattr(plain, name)(m, subset) for subset in listed})


@every_size
def test_measures_of_each_hypothesis(size):
    m, whole = random_mass(Random(size), size, 8), 2**size - 1
    mass = mass_of(m, size)
    for found, expected in [
        (evlang.pignistic(mass), plain.pignistic(m, whole)),
        (evlang.contour(mass), plain.contour(m, whole)),
        (evlang.dsmp(mass), plain.dsmp(m, whole, Fraction(1, 1000))),
        (evlang.dsmp(mass, epsilon=0.5), plain.dsmp(m, whole, Fraction(1, 2))),
    ]:
        assert tuple(found) == labels(whole)
        assert list(found.values()) == close(expected)


def test_dsmp_without_epsilon_shares_evenly_where_no_member_has_mass():
    found = evlang.dsmp(mass_of({1: 0.2, 3: 0.2, 6: 0.6}, 3), epsilon=0)
    assert list(found.values()) == close([0.4, 0.3, 0.3])


def test_mass_on_the_empty_set_supports_no_hypothesis():
    found = evlang.pignistic(mass_of({0: 0.6, 1: 0.2, 3: 0.2}, 2))
    assert list(found.values()) == close([0.75, 0.25])
    for decide in (evlang.pignistic, evlang.dsmp, evlang.best, evlang.rank):
        with pytest.raises(evlang.EvlangError, match="empty set"):
            decide(mass_of({0: 1}, 2))


@every_size
@pytest.mark.parametrize("kind", ["deng", "nonspecificity", "pignistic", "jirousek_shenoy"])
def test_entropy(size, kind):
    m = random_mass(Random(size), size, 8)
    assert evlang.entropy(mass_of(m, size), kind=kind) == close(plain.entropy(m, 2**size - 1, kind))
    assert repr(evlang.entropy(mass_of({1: 1}, size), kind=kind)) in ("0", "0.0")


def test_deng_entropy_where_the_number_of_subsets_would_overflow():
    assert evlang.entropy(mass_of({2**4000 - 1: 1}, 4000)) == close(4000)


@every_size
@pytest.mark.parametrize("empty", [[], [0]])
def test_distance_and_conflict(size, empty):
    rng = Random(size)
    for _ in range(4):
        sources = [random_mass(rng, size, 5, empty) for _ in range(3)]
        a, b, _ = masses = masses_of(sources, size)
        assert evlang.distance(a, b) == close(plain.distance(*sources[:2]))
        assert evlang.distance(a, a) == 0
        assert evlang.conflict(masses) == close(plain.smets(sources, None).get(0, 0))


def test_conflict_at_its_extremes():
    assert evlang.conflict(masses_of([{1: 1}, {2: 1}], 3)) == 1
    slight = masses_of([{1: 1e-5, 7: 1 - 1e-5}, {2: 1e-5, 7: 1 - 1e-5}], 3)
    assert evlang.conflict(slight) == pytest.approx(1e-10, abs=1e-14)


@every_size
def test_condition(size):
    rng = Random(size)
    for _ in range(8):
        m, subset = random_mass(rng, size), random_set(rng, size)
        if expected := plain.condition(m, subset):
            assert_mass(evlang.condition(mass_of(m, size), list(labels(subset))), expected)
        else:
            with pytest.raises(evlang.EvlangError, match="rules out"):
                evlang.condition(mass_of(m, size), list(labels(subset)))


def test_focal_lists_the_sets_of_all_sources_small_ones_first():
    found = evlang.focal(masses_of([{7: 0.5, 6: 0.5, 2: 0}, {4: 0.5, 3: 0.5}], 3))
    assert list(map(tuple, found)) == list(map(labels, [4, 3, 6, 7]))


@pytest.mark.parametrize("size", [3, 6, 70])
@pytest.mark.parametrize("method", ["pignistic", "belief", "plausibility"])
def test_rank(size, method):
    m, whole = random_mass(Random(size), size, 6), 2**size - 1
    exact = {
        "pignistic": plain.pignistic(m, whole),
        "belief": [m.get(x, 0) for x in plain.singles(whole)],
        "plausibility": plain.contour(m, whole),
    }
    scores = exact[method]
    assert rows(evlang.rank(mass_of(m, size), using=method)) == [
        {
            "hypothesis": f"h{i}",
            "score": close(scores[i]),
            "belief": close(exact["belief"][i]),
            "plausibility": close(exact["plausibility"][i]),
            "rank": 1 + sum(score > scores[i] for score in scores),
        }
        for i in sorted(range(size), key=lambda i: -scores[i])
    ]


def test_rounding_does_not_break_a_tie():
    tied = mass_of({1: 0.1 + 0.2, 2: 0.3, 7: 0.4}, 3)
    assert [row["rank"] for row in rows(evlang.rank(tied))] == [1, 1, 3]
    assert evlang.best(tied) == evlang.best(evlang.rank(tied)) == {"h0", "h1"}
    assert evlang.best(mass_of({1: 0.5 - 1e-10, 2: 0.5 + 1e-10}, 3)) == "h1"


def test_compare_has_a_row_for_each_rule_and_pipeline():
    rng = Random(6)
    sources = [random_mass(rng, 3, 3, [7]) for _ in range(3)]

    def weighted(some, method):
        weights = list(map(Fraction, plain.source_weights(some, 7, method)))
        return plain.dempster([plain.mean(some, 7, weights)] * 3, 7)

    expected = {name: rule(sources, 7) for name, rule in plain.RULES.items() if name != "bold"}
    expected["ni"] = weighted(plain.base(sources, 7), "deng")
    expected["deng_yong"] = weighted(sources, "jousselme")
    by_divergence = plain.source_weights(sources, 7, "divergence")
    in_bits = [w ** (1 / math.log(2)) for w in plain.source_weights(sources, 7, "deng")]
    both = [Fraction(a * b) for a, b in zip(by_divergence, in_bits)]
    expected["xiao"] = plain.dempster(
        [plain.mean(sources, 7, [w / sum(both) for w in both])] * 3, 7
    )
    expected["mine"] = sources[0]
    masses = masses_of(sources, 3)
    table = {row["rule"]: row for row in rows(evlang.compare(masses, mine=masses[0]))}
    assert set(table) == {*expected, "bold"}
    for name, m in expected.items():
        found = [table[name][frame_of(3).spell(subset)] for subset in range(8)]
        assert found == close([m.get(subset, 0) for subset in range(8)])
        scores = plain.pignistic(m, 7)
        assert table[name]["best"] == f"h{scores.index(max(scores))}"


def test_compare_gives_a_note_where_a_rule_has_no_answer(notes):
    table = {row["rule"]: row for row in rows(evlang.compare(masses_of([{1: 1}, {2: 1}], 2)))}
    for rule, cause in [("dempster", "total conflict"), ("cautious", "dogmatic")]:
        assert table[rule]["h0"] is table[rule]["best"] is None
        assert cause in table[rule]["note"]
    assert table["pcr6"]["h0"] == 0.5
    assert table["pcr6"]["best"] == ["h0", "h1"]
    assert notes() == []


def test_compare_shows_the_mass_of_smets_rule_in_total_conflict():
    table = {row["rule"]: row for row in rows(evlang.compare(masses_of([{1: 1}, {2: 1}], 2)))}
    assert table["smets"].get("{}") == 1
    assert table["smets"]["best"] is None


def test_compare_goes_on_past_a_rule_that_meets_a_limit():
    table = rows(evlang.compare(masses_of([{1: 0.6, 2**30 - 1: 0.4}] * 2, 30)))
    by_rule = {row["rule"]: row for row in table}
    assert "limit" in by_rule["ni"]["note"]
    assert by_rule["dempster"]["h0"] == close(0.84)
