"""Every combination rule against its definition, and its laws."""

from fractions import Fraction
from random import Random

import evidence_definitions as plain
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
    sources_for,
)

import evlang

every_rule = pytest.mark.parametrize("rule", plain.RULES)


def check(rule, operand, expected):
    if expected:
        assert_mass(evlang.combine(operand, using=rule), expected)
    else:
        with pytest.raises(evlang.EvlangError, match="total conflict"):
            evlang.combine(operand, using=rule)


@every_rule
@pytest.mark.parametrize("size", [1, 2, 3, 5, 6, 9, 21, 63, 64, 65, 200])
def test_rule_meets_its_definition(rule, size):
    rng = Random(size)
    for count in (2, 2, 3, 4):
        sources = sources_for(rule, rng, size, count)
        check(rule, masses_of(sources, size), plain.RULES[rule](sources, 2**size - 1))


@every_rule
@pytest.mark.parametrize(("size", "count"), [(3, 3), (4, 2)])
def test_rule_on_masses_with_every_set(rule, size, count):
    rng = Random(size)
    sources = [on_sets(rng, range(rule != "bold", 2**size)) for _ in range(count)]
    operand = frame_of(size).sources(array_of(sources, size))
    check(rule, operand, plain.RULES[rule](sources, 2**size - 1))


@pytest.mark.parametrize("rule", [rule for rule in plain.RULES if rule != "er"])
@pytest.mark.parametrize("size", [3, 7, 70])
def test_rule_on_masses_with_some_on_the_empty_set(rule, size):
    rng, whole = Random(size), 2**size - 1
    for count in (2, 3, 4):
        sources = [random_mass(rng, size, 2, [0, whole]) for _ in range(count)]
        check(rule, masses_of(sources, size), plain.RULES[rule](sources, whole))


@every_rule
@pytest.mark.parametrize("size", [3, 7, 70])
def test_weighted_sources_count_as_copies_of_their_average(rule, size):
    rng, whole = Random(size), 2**size - 1
    for count in (2, 3):
        sources = sources_for(rule, rng, size, count, focal=2)
        weights = [rng.randint(1, 9) for _ in sources]
        if rule == "er":
            expected = plain.er(sources, whole, weights)
        else:
            expected = plain.RULES[rule]([plain.mean(sources, whole, weights)] * count, whole)
        check(rule, evlang.weight("given", masses_of(sources, size), values=weights), expected)


@pytest.mark.parametrize("size", [3, 5, 6, 63, 64])
def test_er_with_reliabilities(size):
    rng = Random(size)
    for _ in range(6):
        sources = sources_for("er", rng, size, 3)
        weights = [rng.randint(1, 9) for _ in sources]
        trust = [Fraction(rng.randint(0, 9), 10) for _ in sources]
        weighted = evlang.weight("given", masses_of(sources, size), values=weights)
        fused = evlang.combine(weighted, using="er", reliability=list(map(float, trust)))
        assert_mass(fused, plain.er(sources, 2**size - 1, weights, trust))


def test_er_on_wholly_reliable_sources_is_dempsters_rule():
    sources = [random_mass(Random(seed), 4, 3, [15]) for seed in range(3)]
    fused = evlang.combine(masses_of(sources, 4), using="er", reliability=1)
    assert_mass(fused, plain.dempster(sources, 15))


@every_rule
@pytest.mark.parametrize("size", [4, 8, 100])
def test_order_never_matters(rule, size):
    rng = Random(size)
    sources = [random_mass(rng, size, 2, [2**size - 1, *[0] * (rule == "bold")]) for _ in range(5)]
    masses = masses_of(sources, size)
    first = focal_masses(evlang.combine(masses, using=rule))
    for _ in range(2):
        rng.shuffle(masses)
        assert_mass(evlang.combine(masses, using=rule), first)


@pytest.mark.parametrize("rule", ["cautious", "bold", "mean"])
@pytest.mark.parametrize("size", [3, 8, 100])
def test_idempotent_rules(rule, size):
    for m in sources_for(rule, Random(size), size, 5, focal=5):
        assert_mass(evlang.combine([mass_of(m, size)] * 3, using=rule), m)


@pytest.mark.parametrize("rule", ["dempster", "smets", "disjunctive", "cautious", "bold"])
def test_associative_rules(rule):
    rng = Random(1)
    for _ in range(5):
        a, b, c = masses_of([random_mass(rng, 4, 3, [0, 15]) for _ in range(3)], 4)
        stepwise = evlang.combine(evlang.combine(a, b, using=rule), c, using=rule)
        assert_mass(stepwise, focal_masses(evlang.combine(a, b, c, using=rule)))


@pytest.mark.parametrize("rule", ["dempster", "smets", "yager"])
@pytest.mark.parametrize("size", [3, 8, 100])
def test_a_vacuous_source_changes_nothing(rule, size):
    rng, whole = Random(size), 2**size - 1
    sources = [random_mass(rng, size, 3, [whole]) for _ in range(3)]
    check(rule, masses_of([*sources, {whole: 1}], size), plain.RULES[rule](sources, whole))


@pytest.mark.parametrize("rule", ["dubois_prade", "pcr5", "pcr6"])
def test_a_vacuous_source_leaves_one_other_alone(rule):
    m = random_mass(Random(2), 4, 6)
    check(rule, masses_of([m, {15: 1}], 4), m)


def test_a_vacuous_source_leaves_a_separable_mass_alone_under_cautious():
    m = plain.dempster([on_sets(Random(a), [a, 15]) for a in (3, 6, 14)], 15)
    check("cautious", masses_of([m, {15: 1}], 4), m)


def test_a_vacuous_source_absorbs_the_others_under_disjunctive():
    check("disjunctive", masses_of([random_mass(Random(3), 4), {15: 1}], 4), {15: 1})


@pytest.mark.parametrize(
    ("rule", "cause", "cure"),
    [("cautious", "dogmatic", "modify discount"), ("bold", "nothing on `{}`", "disjunctive")],
)
def test_an_undefined_rule_says_why_and_suggests_the_cure(rule, cause, cure):
    with pytest.raises(evlang.EvlangError) as caught:
        evlang.combine(masses_of([{1: 0.5, 2: 0.5}, {0: 0.1, 1: 0.4, 7: 0.5}], 3), using=rule)
    assert cause in caught.value.message
    assert cure in caught.value.hint


def test_pcr5_on_too_many_choices_suggests_pcr6():
    with pytest.raises(evlang.LimitError, match="pcr6"):
        evlang.combine(masses_of([{1: 0.5, 2: 0.3, 7: 0.2}] * 100, 3), using="pcr5")


def test_operands_that_cannot_be_combined():
    m = mass_of({1: 1}, 2)
    with pytest.raises(evlang.EvlangError, match="different frames"):
        evlang.combine(m, mass_of({1: 1}, 3))
    with pytest.raises(evlang.EvlangError, match="did you mean `yager`"):
        evlang.combine(m, m, using="yagr")
    with pytest.raises(evlang.EvlangError, match="empty"):
        evlang.combine([])
    with pytest.raises(evlang.EvlangError, match="mass"):
        evlang.combine(m)
    with pytest.raises(evlang.EvlangError, match="from 0 to 1"):
        evlang.combine(m, m, using="er", reliability=[0.5, 1.5])
