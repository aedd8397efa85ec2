"""The methods of `modify`, and of `weight` on sources."""

from fractions import Fraction
from math import exp
from random import Random

import evidence_definitions as plain
import pytest
from engine.evidence.exact_masses import assert_mass, mass_of, masses_of, random_mass

import evlang

every_size = pytest.mark.parametrize("size", [2, 4, 7, 64, 200])


def some_sources(size, count=4):
    rng = Random(size)
    return [random_mass(rng, size, 5) for _ in range(count)]


def assert_sources(found, expected):
    for mass, m in zip(found, expected, strict=True):
        assert_mass(mass, m)


def weights_of(sources):
    return list(evlang.weights(sources).values())


@pytest.mark.parametrize("size", [1, 2, 3, 7])
@pytest.mark.parametrize("count", [None, 5])
@pytest.mark.parametrize("every", [False, True])
def test_base(size, count, every):
    whole = 2**size - 1
    sources = some_sources(size)
    if size == 3:
        sources.append(random_mass(Random(0), size, 0, range(1, 8)))
    options = {"all": every} | ({"count": count} if count else {})
    found = evlang.modify("base", masses_of(sources, size), **options)
    assert_sources(found, plain.base(sources, whole, count, every))


def test_base_does_not_count_a_set_written_with_no_mass():
    written = masses_of([{1: 1, 2: 0, 3: 0}, {2: 1}], 2)
    assert_sources(evlang.modify("base", written), plain.base([{1: 1}, {2: 1}], 3))


def test_base_refuses_a_wide_frame():
    with pytest.raises(evlang.LimitError, match="hypotheses"):
        evlang.modify("base", masses_of(some_sources(200), 200))


@every_size
def test_discount(size):
    sources, rates = some_sources(size), [0, 0.25, 0.9, 1]
    found = evlang.modify("discount", masses_of(sources, size), rate=rates)
    expected = [plain.discount(m, 2**size - 1, Fraction(r)) for m, r in zip(sources, rates)]
    assert_sources(found, expected)


@every_size
@pytest.mark.parametrize("trust", [0, 0.25, 1])
def test_contextual(size, trust):
    sources, last = some_sources(size), size - 1
    found = evlang.modify(
        "contextual", masses_of(sources, size), reliability={"h0": 0.5, f"h{last}": trust}
    )
    by_set = {1: Fraction(1, 2), 1 << last: Fraction(trust)}
    assert_sources(found, [plain.contextual(m, 2**size - 1, by_set) for m in sources])


@every_size
@pytest.mark.parametrize("keep", [1, 2, 3, 99])
def test_summarize(size, keep):
    sources = some_sources(size)
    found = evlang.modify("summarize", masses_of(sources, size), keep=keep)
    assert_sources(found, [plain.summarize(m, keep) for m in sources])


def test_summarize_breaks_ties_whatever_the_order_written():
    entries = [(1 << i, 0.25) for i in (0, 3, 5, 8)]
    one, other = (mass_of(dict(order), 9) for order in (entries, entries[::-1]))
    found = [evlang.modify("summarize", m, keep=3).to_dict() for m in (one, other)]
    assert found[0] == found[1]


def test_modify_keeps_a_lone_mass_and_the_names_and_weights_of_sources(ev):
    ev.run("frame F = {a, b}\nsources s = {x: mass {a: 1}, y: mass {b: 1}}")
    assert isinstance(ev.eval("modify base s.x"), evlang.Mass)
    ev.run("t = s |> weight given with values = {y: 3, x: 1}")
    ev.run("t = t |> modify discount with rate = {y: 0.5, x: 0}")
    assert ev.eval("weights(t)") == {"x": 0.25, "y": 0.75}
    assert ev.eval("[t.x.a, t.y.b]") == [1, 0.5]


@every_size
@pytest.mark.parametrize("method", ["deng", "jousselme", "divergence"])
def test_weights_meet_their_definition(size, method):
    sources = some_sources(size, 5)
    found = weights_of(evlang.weight(method, masses_of(sources, size)))
    assert found == pytest.approx(plain.source_weights(sources, 2**size - 1, method), abs=1e-12)


def test_deng_weights_in_bits():
    sources = some_sources(4)
    volumes = [exp(plain.entropy(m, 15)) for m in sources]
    found = weights_of(evlang.weight("deng", masses_of(sources, 4), base=2))
    assert found == pytest.approx([volume / sum(volumes) for volume in volumes], abs=1e-12)


def test_deng_weights_where_the_volume_would_overflow():
    whole = 2**2000 - 1
    found = weights_of(evlang.weight("deng", masses_of([{whole: 1}, {whole >> 1: 1}], 2000)))
    assert found == pytest.approx([2 / 3, 1 / 3], abs=1e-12)


@pytest.mark.parametrize("method", ["jousselme", "divergence", "equal"])
@pytest.mark.parametrize(
    "sources",
    [[{1: 0.3, 7: 0.7}] * 3, [{1: 1}, {2: 1}, {4: 1}], [{1: 1}]],
    ids=["all the same", "all opposed", "only one"],
)
def test_sources_with_nothing_to_choose_between_them_weigh_the_same(method, sources):
    found = weights_of(evlang.weight(method, masses_of(sources, 3)))
    assert found == pytest.approx([1 / len(sources)] * len(sources))


def test_weighting_again_multiplies():
    once = evlang.weight("given", masses_of(some_sources(3, 3), 3), values=[1, 2, 3])
    assert weights_of(evlang.weight("given", once, values=[4, 1, 0])) == pytest.approx(
        [2 / 3, 1 / 3, 0]
    )


@pytest.mark.parametrize("values", ["[1e300, 1e300]", "[1e-320, 1e-320]"])
def test_only_the_proportions_of_given_weights_count(ev, values):
    ev.run("frame F = {a, b}\nsources s = {x: mass {a: 1}, y: mass {b: 1}}")
    assert ev.eval(f"weights(weight given s with values = {values})") == {"x": 0.5, "y": 0.5}


def test_a_source_of_weight_zero_cannot_make_a_rule_defined(ev):
    ev.run("frame F = {a, b}\ns = [mass {a: 1}, mass {b: 0.5, *: 0.5}]")
    with pytest.raises(evlang.EvlangError, match="dogmatic"):
        ev.run("combine (weight given s with values = [1, 0]) using cautious")


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("modify discount s with rate = 1.5", "from 0 to 1, not 1.5"),
        ("modify discount s with rate = -0.1", "from 0 to 1, not -0.1"),
        ("modify discount s with rate = *", r"`\*`"),
        ('modify discount s with rate = "high"', "numbers, not text"),
        ("modify discount s with rate = [0.1]", "1 item for 2 sources"),
        ("modify discount s with rate = {x: 0.1}", "nothing for the source `y`"),
        ("modify discount s", "rate"),
        ("modify contextual s with reliability = {c: 0.5}", "unknown hypothesis `c`"),
        ("modify contextual s with reliability = {a: 2}", "from 0 to 1"),
        ("modify summarize s with keep = 0", "keep"),
        ("modify base s with count = 0", "count"),
        ("weight deng s with base = 1", "above 1"),
        ("weight given s with values = [0, 0]", "all zero"),
        ("weight given s with values = [1, -1]", "negative"),
        ("weight given s with values = {x: 1, z: 1}", "unknown source `z`"),
        ("combine [weight equal s, s]", "weighted sources cannot be joined"),
    ],
)
def test_mistakes(ev, expression, message):
    ev.run("frame F = {a, b}\nsources s = {x: mass {a: 1}, y: mass {b: 1}}")
    with pytest.raises(evlang.EvlangError, match=message):
        ev.run(expression)
