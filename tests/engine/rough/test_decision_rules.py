"""`learn rules`, `learn lem2`, and voting with them."""

import random
from collections import Counter

import pytest
import table_definitions as plain
from pytest import approx
from table_definitions import KINDS, cell_similarity, declare, random_cells

import evlang


def rows(cells):
    return [dict(zip(cells, row)) for row in zip(*cells.values())]


def premise(rule):
    return {n: v for n, v in rule.items() if n not in ("d", "support") and v is not None}


def matching(terms, data, alpha=0.5):
    return {
        i
        for i, row in enumerate(data)
        if all(cell_similarity(v, row[n]) >= alpha - 1e-9 for n, v in terms.items())
    }


def spelt(rule):
    return frozenset((n, plain.ends(v)) for n, v in premise(rule).items()), rule["d"]


def certain_classes(data, alpha=0.5):
    """With lost values: the rows that have a like value wherever a row has one, if they agree."""
    classes = {i: with_values(premise(row), data, alpha) for i, row in enumerate(data)}
    return {i: own for i, own in classes.items() if len({data[j]["d"] for j in own}) == 1}


def with_values(terms, data, alpha=0.5):
    return {i for i in matching(terms, data, alpha) if all(data[i][n] is not None for n in terms)}


def samples(kind):
    """Tables with at least one certain row."""
    rng = random.Random(kind)
    for _ in range(20):
        cells = random_cells(rng, kind, rng.randint(3, 16), 4)
        if plain.region(cells):
            yield cells, rng


def check_votes(model, data, alpha=0.5):
    rules = [(rule, matching(premise(rule), rows(data), alpha)) for rule in model]
    for i, answer in enumerate(evlang.infer(model, declare(data))):
        votes = Counter()
        # A row with none of the values that the rules test gets no answer.
        known = any(data[name][i] is not None for rule, _ in rules for name in premise(rule))
        for rule, matched in rules:
            if i in matched and (known or not any(map(premise, model))):
                votes[rule["d"]] += rule["support"]
        winners = [d for d in votes if votes[d] == max(votes.values())]
        assert answer["prediction"] == (winners[0] if len(winners) == 1 else None)
        assert len(winners) == 1 or answer["note"]
        if len(winners) == 1:
            assert {d: answer[d] for d in votes} == approx(
                {d: votes[d] / votes.total() for d in votes}
            )


@pytest.mark.parametrize("alpha", [0.3, 0.5])
@pytest.mark.parametrize("kind", KINDS)
def test_a_rule_for_each_distinct_certain_row(kind, alpha):
    for cells, _ in samples(kind):
        data = rows(cells)
        expected = {spelt(data[i]): len(own) for i, own in certain_classes(data, alpha).items()}
        if expected:
            model = evlang.learn("rules", declare(cells), alpha=alpha)
            assert {spelt(rule): rule["support"] for rule in model} == expected
            assert len(model) == len(expected)
            check_votes(model, cells, alpha)


@pytest.mark.parametrize("kind", ["exact", "text"])
def test_lem2_is_a_minimal_cover_by_minimal_certain_rules(kind):
    for cells, _ in samples(kind):
        data, model = rows(cells), list(evlang.learn("lem2", declare(cells)))
        covers = [matching(premise(rule), data) for rule in model]
        assert set().union(*covers) == plain.region(cells)
        for k, (rule, cover) in enumerate(zip(model, covers)):
            assert {data[i]["d"] for i in cover} == {rule["d"]}
            assert rule["support"] == len(cover)
            assert cover - set().union(*covers[:k], *covers[k + 1 :])
            for name in premise(rule):
                wider = matching(premise(rule | {name: None}), data)
                assert {data[i]["d"] for i in wider} != {rule["d"]}


def test_lem2_with_missing_values_is_certain_and_covers_the_region():
    for cells, _ in samples("missing"):
        data, model = rows(cells), list(evlang.learn("lem2", declare(cells)))
        covers = [with_values(premise(rule), data) for rule in model]
        assert set().union(*covers) >= set(certain_classes(data))
        assert all(data[i]["d"] == rule["d"] for rule, cover in zip(model, covers) for i in cover)


@pytest.mark.parametrize("method", ["rules", "lem2"])
@pytest.mark.parametrize("kind", ["exact", "text", "missing"])
def test_new_rows_are_decided_by_vote(method, kind):
    for cells, rng in samples(kind):
        model = evlang.learn(method, declare(cells))
        check_votes(model, random_cells(rng, kind, 12, 4, decisions=0))


@pytest.mark.parametrize("method", ["rules", "lem2"])
def test_with_levels_new_rows_are_cut_where_the_training_rows_were(method):
    t = declare({"x": [0, 0.1, 0.4, 0.5, 0.6, 0.9, 1.2], "d": list("aabbbcc")})
    model = evlang.learn(method, t, levels=3)
    answers = evlang.infer(model, declare({"x": [-50, 0.29, 0.3, 0.89, 0.9, 50]}))
    assert [row["prediction"] for row in answers] == list("aabbcc")


@pytest.mark.parametrize("method", ["rules", "lem2"])
def test_with_levels_the_certain_rows_come_back(method):
    rng = random.Random(5)
    for _ in range(10):
        cells = {name: [rng.randrange(41) / 10 for _ in range(20)] for name in "xyz"}
        coarse = {name: plain.levels(column, 3) for name, column in cells.items()}
        d = {"d": [rng.choice("ab") for _ in range(20)]}
        t, certain = declare(cells | d), plain.region(coarse | d)
        answers = evlang.infer(evlang.learn(method, t, levels=3), t)
        expected = [decision if i in certain else None for i, decision in enumerate(d["d"])]
        assert [row["prediction"] for row in answers] == expected


def test_rows_without_an_answer_are_counted_once(notes):
    model = evlang.learn("rules", declare({"x": ["p", "q"], "d": ["u", "v"]}))
    assert "if x is p then d is u" in evlang.render(model)
    answers = evlang.infer(model, declare({"x": ["new", "q", None]}))
    assert [row["prediction"] for row in answers] == [None, "v", None]
    assert len(notes()) == 1 and "2 of 3" in notes()[0]


@pytest.mark.parametrize("method", ["rules", "lem2"])
def test_columns_and_classes_named_like_the_results(method):
    cells = {"support": ["p", "q"], "d": ["note", "prediction"]}
    answers = evlang.infer(evlang.learn(method, declare(cells)), declare(cells))
    assert [row["prediction"] for row in answers] == cells["d"]


def test_the_nearest_rules_decide_an_unmatched_row(ev):
    ev.run(
        "table t decision d = "
        '{x: [[0, 1], [4, 5], [9, 10]], c: ["p", "q", "q"], d: ["a", "b", "c"]}\n'
        'model = learn rules t\nnew = {x: [1.5, 3.5, 8, 7, 4.5], c: ["p", "q", "q", "q", "q"]}'
    )
    assert ev.eval('(infer model from [{x: 1.5, c: "p"}]).prediction') == [None]
    found = list(ev.eval('table new = new\ninfer model from new with unmatched = "nearest"'))
    assert [row["prediction"] for row in found] == ["a", "b", "c", None, "b"]
    assert found[0]["note"] == "no rule matches, so the nearest decide"
    assert found[4]["note"] == ""
