"""The engine's alternative routes to one result, each against the plain definition."""

from fractions import Fraction
from random import Random

import evidence_definitions as plain
import numpy as np
import pytest
from engine.evidence.exact_masses import (
    array_of,
    assert_mass,
    focal_masses,
    frame_of,
    masses_of,
    on_sets,
    random_mass,
    random_set,
    sources_for,
)

import evlang
from evlang.engine.evidence import conjunction, lattice, redistribution, sets


def stored(sources, form):
    return sources.with_masses(getattr(sources.masses, form)())


def spy_on(monkeypatch, module, name):
    """A list that grows with each call, to show that a test takes the route that it names."""
    calls, original = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *a, **k: calls.append(a) or original(*a, **k))
    return calls


@pytest.mark.parametrize("rule", plain.RULES)
@pytest.mark.parametrize("form", ["dense", "sparse"])
def test_either_storage_gives_the_same_fusion(rule, form):
    rng, size = Random(4), 7
    cases = [sources_for(rule, rng, size, 3, focal=4) for _ in range(6)]
    sources = frame_of(size).sources(np.array([array_of(case, size) for case in cases]))
    fused = evlang.combine(stored(sources, form), using=rule)
    for key, case in enumerate(cases, 1):
        assert_mass(evlang.case(fused, key), plain.RULES[rule](case, 2**size - 1))


@pytest.mark.parametrize(
    "expression",
    [
        "combine modify base s",
        "combine modify discount s with rate = [0, 0.3, 1]",
        "combine modify contextual s with reliability = {h0: 0.3, h6: 0.8}",
        "combine (modify summarize s with keep = 2) using smets",
        "combine weight deng s",
        "combine weight jousselme s",
        "combine weight divergence s",
        "conflict(s)",
        "distance(s[1], s[2])",
        "entropy(s[1]) + dsmp(s[2]).h0 + pignistic(s[3]).h6 + contour(s[1]).h3",
        "belief(s[1], {h0, h3}) + plausibility(s[2], {h6}) + commonality(s[3], {h0, h2})",
        "condition(s[1], {h0, h2, h6})",
    ],
)
def test_either_storage_gives_the_same_values(ev, expression):
    rng, results = Random(5), []
    array = [array_of([random_mass(rng, 7, 4, [127]) for _ in "abc"], 7) for _ in range(8)]
    for form in ("dense", "sparse"):
        ev["s"] = stored(frame_of(7).sources(np.array(array)), form)
        results.append(ev.eval(expression).to_numpy())
    assert abs(results[0] - results[1]).max() <= 1e-12


@pytest.mark.parametrize("size", [3, 64, 130])
@pytest.mark.parametrize("mix", [None, 0, 2**62], ids=["hashed", "one hash", "four hashes"])
def test_grouping_is_exact_even_when_hashes_collide(monkeypatch, size, mix):
    if mix is not None:
        monkeypatch.setattr(sets, "_MIX", np.uint64(mix))
    rng = Random(size)
    pool = [random_set(rng, size) for _ in range(30)]
    for row_count, length in [(1, 1), (1, 200), (5, 400)]:
        entries = [(rng.randrange(row_count), rng.choice(pool)) for _ in range(length)]
        rows, masks = zip(*entries)
        order, starts = sets.group(np.array(rows), sets.encode(masks, size))
        groups = [{entries[i] for i in part} for part in np.split(order, starts[1:])]
        assert sorted(order) == list(range(length))
        assert [len(group) for group in groups] == [1] * len(set(entries))
        assert [rows[i] for i in order] == sorted(rows)


@pytest.mark.parametrize("size", [3, 64, 130])
def test_sets_as_words_and_their_reading_order(size):
    rng = Random(size)
    masks = list({0, *(random_set(rng, size) for _ in range(40))})
    words = sets.encode(masks, size)
    assert sets.decode(sets.from_members(sets.members(words, size))) == masks
    assert sets.cardinality(words).tolist() == [mask.bit_count() for mask in masks]
    expected = sorted(masks, key=lambda mask: (mask.bit_count(), plain.singles(mask)))
    assert [masks[i] for i in sets.reading_order(words)] == expected


def check_transforms(family, masks, rows):
    values = np.random.default_rng(0).integers(-9, 9, (len(masks), rows)).astype(float)
    inside = np.array([[a & b == a for b in masks] for a in masks], float)
    assert (family.transform("above", values) == inside @ values).all()
    assert (family.transform("below", values) == inside.T @ values).all()
    assert (family.transform("mobius", inside @ values) == values).all()
    assert (family.empty_row() @ inside @ values == values[0]).all()


@pytest.mark.parametrize("size", [1, 5, 6, 9])
@pytest.mark.parametrize("rows", [1, 3])
def test_transforms_on_the_power_set(size, rows):
    check_transforms(lattice.PowerSet(size), range(2**size), rows)


@pytest.mark.parametrize("size", [12, 200])
def test_the_closure_holds_just_the_intersections(size):
    rng = Random(size)
    m = on_sets(rng, [rng.getrandbits(size) for _ in range(6)])
    expected = {0, *plain.smets([{a: 1, 2**size - 1: 1} for a in m], None)}
    masses = masses_of([m], size)[0].masses
    family = lattice.closure(masses, len(expected))
    assert family.masks == sorted(expected)
    assert lattice.closure(masses, len(expected) - 1) is None
    check_transforms(family, family.masks, 2)


@pytest.mark.parametrize("size", [12, 200])
@pytest.mark.parametrize("rule", ["dempster", "smets", "yager"])
def test_many_sources_combine_on_the_closure(monkeypatch, size, rule):
    rng, whole = Random(size), 2**size - 1
    pool = [random_set(rng, size) for _ in range(7)]
    sources = [on_sets(rng, [*rng.sample(pool, 2), whole]) for _ in range(20)]
    calls = spy_on(monkeypatch, conjunction, "_on_lattice")
    fused = evlang.combine(masses_of(sources, size), using=rule)
    assert isinstance(calls[0][1], lattice.Closure)
    assert_mass(fused, plain.RULES[rule](sources, whole))


@pytest.mark.parametrize(("tiny", "route"), [(1e-5, "dense_product"), (1e-150, "sparse_product")])
def test_cases_in_which_too_much_cancels_are_done_again(monkeypatch, tiny, route):
    """Two sources that agree only on one large set, between two ordinary cases."""
    size, rng, tiny = 14, Random(0), Fraction(tiny)
    shared = 2**size - 4
    hard = [{1: 1 - tiny, shared: tiny}, {2: 1 - tiny, shared: tiny / 3, shared - 4: tiny * 2 / 3}]
    easy = [[on_sets(rng, [1, 3, 6]), on_sets(rng, [2, 3, 7])] for _ in range(2)]
    cases = [easy[0], hard, easy[1]]
    sources = frame_of(size).sources(np.array([array_of(case, size) for case in cases]))
    calls = spy_on(monkeypatch, conjunction, route)
    fused = evlang.combine(stored(sources, "dense"))
    assert [block.cases for block, *_ in calls] == [1]
    for key, case in enumerate(cases, 1):
        assert_mass(evlang.case(fused, key), plain.dempster(case, None))


@pytest.mark.parametrize("size", [3, 9, 70])
@pytest.mark.parametrize("count", [2, 3, 5])
def test_pcr6_by_integral_and_by_listing(monkeypatch, size, count):
    rng = Random(size + count)
    sources = sources_for("pcr6", rng, size, count)
    routes = [
        lambda block, _: redistribution._by_integral(block, lattice.smallest_lattice(block.masses)),
        lambda block, _: redistribution._by_listing(block, np.prod([*map(len, sources)]), False),
    ]
    for route in routes:
        monkeypatch.setattr(redistribution, "_returns", route)
        fused = evlang.combine(masses_of(sources, size), using="pcr6")
        assert_mass(fused, plain.pcr6(sources, None))


@pytest.mark.parametrize("size", [9, 10, 13])
@pytest.mark.parametrize("empty", [[], [0]])
def test_distance_on_dense_masses_of_many_hypotheses(size, empty):
    rng = Random(size)
    m1, m2 = random_mass(rng, size, 30, empty), random_mass(rng, size, 30)
    nudged = plain.mean([m1, m2], None, [10**7, 1])
    sources = stored(frame_of(size).sources(array_of([m1, m2, nudged], size)), "dense")
    a, b, near = sources
    assert evlang.distance(a, b) == pytest.approx(plain.distance(m1, m2), abs=1e-12)
    assert evlang.distance(a, near) == pytest.approx(plain.distance(m1, nudged), abs=1e-12)
    assert evlang.distance(a, a) == 0


def test_a_batch_larger_than_one_block():
    rng = np.random.default_rng(0)
    array = np.pad(rng.dirichlet(np.ones(7), (40_000, 3)), ((0, 0), (0, 0), (1, 0)))

    def fuse(rows):
        return evlang.combine(evlang.weight("jousselme", frame_of(3).sources(rows)))

    fused = fuse(array)
    for position in [0, 39_999, *rng.integers(40_000, size=20).tolist()]:
        assert_mass(evlang.case(fused, position + 1), focal_masses(fuse(array[position])))
