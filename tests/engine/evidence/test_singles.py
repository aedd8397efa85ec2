"""The storage for probabilities gives what the others give."""

import numpy as np
import pytest
from pytest import approx

import evlang
from evlang.library import OPERATORS

FRAME = evlang.Frame("abcd")
PROBABILITIES = np.random.default_rng(1).dirichlet(np.ones(4), (6, 3))
PROBABILITIES[0] = np.eye(4)[:3]


def both(rate):
    dense = np.zeros((6, 3, 16))
    dense[..., [1, 2, 4, 8]] = PROBABILITIES
    return (
        evlang.modify("discount", s, rate=rate)
        for s in (FRAME.probabilities(PROBABILITIES), FRAME.sources(dense))
    )


@pytest.mark.parametrize("rate", [0, 0.2, 1e-200])
@pytest.mark.parametrize(
    "rule",
    [name for name in OPERATORS["combine"].names if name not in ("bold", "cautious")]
    + ["cautious"],
)
def test_every_rule(rule, rate):
    if rule == "cautious" and rate != 0.2:
        rate = 0.01
    ours, theirs = (evlang.combine(s, using=rule).to_numpy() for s in both(rate))
    assert ours == approx(theirs, abs=1e-12, nan_ok=True)


@pytest.mark.parametrize(
    "job",
    [
        lambda s: evlang.distance(s[1], s[2]),
        lambda s: evlang.divergence(s[1], s[2]),
        lambda s: evlang.entropy(s[1]),
        lambda s: evlang.pignistic(s[1]),
        lambda s: evlang.belief(s[1], ["a", "b"]),
        lambda s: evlang.conflict(s),
        lambda s: evlang.combine(evlang.weight("jousselme", s)),
        lambda s: evlang.combine(evlang.modify("base", s)),
        lambda s: evlang.modify("contextual", s, reliability={"a": 0.5}),
    ],
)
def test_other_jobs(job):
    ours, theirs = (job(s).to_numpy() for s in both(0.1))
    assert ours == approx(theirs, abs=1e-12)


def test_many_classes_and_sources_whose_product_underflows():
    array = np.random.default_rng(2).dirichlet(np.ones(4096), (2, 300))
    found = evlang.pignistic(
        evlang.combine(evlang.Frame(range(4096)).probabilities(array))
    ).to_numpy()
    logs = np.log(array).sum(axis=1)
    shares = np.exp(logs - logs.max(axis=1, keepdims=True))
    assert found == approx(shares / shares.sum(axis=1, keepdims=True), abs=1e-11)


def test_rates_for_each_sample_and_source():
    rates = np.random.default_rng(3).random((6, 2))
    sources = FRAME.probabilities(PROBABILITIES[:, :2], keys=list("pqrstu"))
    assert evlang.modify("discount", sources, rate=rates).to_numpy()[..., -1] == approx(rates)
    assert evlang.pignistic(sources[1]).to_pandas().case.tolist() == list("pqrstu")
    with pytest.raises(evlang.EvlangError, match="a row for each of 6 cases"):
        evlang.modify("discount", sources, rate=rates.T)


@pytest.mark.parametrize(
    ("array", "words"),
    [
        ([[0.5, 0.6, 0, 0]], "sample 1 sum to 1.1"),
        ([[1, 0]], "4 classes"),
        ([[np.nan] * 4], "missing"),
    ],
)
def test_bad_probabilities(array, words):
    with pytest.raises(evlang.EvlangError, match=words):
        FRAME.probabilities(array)


def test_discounts_have_the_least_squared_error():
    sources, truth = FRAME.probabilities(PROBABILITIES), np.array([0, 1, 2, 0, 3, 1])
    rates = np.linspace(0, 1, 2001)[:, None, None, None]
    errors = np.square((1 - rates) * PROBABILITIES + rates / 4 - np.eye(4)[truth, None]).sum(
        axis=(1, 3)
    )
    found = evlang.discounts(sources, np.array(list("abcd"))[truth]).to_numpy()
    assert found == approx(errors.argmin(axis=0) / 2000, abs=5e-4)


@pytest.mark.parametrize("sources", [2, 3, 4])
def test_dubois_and_prade_in_closed_form(sources):
    frame, array = (
        evlang.Frame(range(7)),
        np.random.default_rng(4).dirichlet(np.ones(7), (5, sources)),
    )
    dense = np.zeros((5, sources, 128))
    dense[..., 2 ** np.arange(7)] = array
    ours, theirs = (
        evlang.combine(
            evlang.modify("discount", s, rate=[0.2, 0, 0.1, 0][:sources]), using="dubois_prade"
        )
        for s in (frame.probabilities(array), frame.sources(dense))
    )
    assert ours.to_numpy() == approx(theirs.to_numpy(), abs=1e-13)
    assert evlang.pignistic(ours).to_numpy() == approx(
        evlang.pignistic(theirs).to_numpy(), abs=1e-13
    )


@pytest.mark.parametrize("rule", ["dubois_prade", "disjunctive"])
def test_a_union_for_every_three_of_many_classes_is_refused(rule):
    sources = evlang.Frame(range(100)).probabilities(np.full((1000, 3, 100), 0.01))
    with pytest.raises(evlang.LimitError, match="pcr6"):
        evlang.combine(sources, using=rule)


def test_small_sets_on_a_wide_frame_share_their_mass_among_their_members():
    m = evlang.Frame(range(200)).mass({(0, 70): 0.4, (70, 199): 0.2, 70: 0.3, 199: 0.1})
    plain, by_own = evlang.pignistic(m).to_numpy(), evlang.dsmp(m, 0).to_numpy()
    assert plain[[0, 70, 199]] == approx([0.2, 0.6, 0.2])
    assert by_own[[0, 70, 199]] == approx([0, 0.85, 0.15])


def test_two_lone_masses_give_what_the_named_rule_gives():
    a, b = map(FRAME.mass, np.random.default_rng(5).dirichlet(np.ones(16), 2))
    assert evlang.combine(a, b).to_numpy() == approx(
        evlang.combine(a, b, using="dempster").to_numpy(), abs=1e-15
    )
