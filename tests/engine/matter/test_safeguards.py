"""A grade must never look better than the data allow."""

import pytest
from matter_definitions import WATER
from pytest import approx

import evlang

CLEAN = {"ammonia": "0.1", "permanganate": "1", "oxygen": "9", "bod": "1"}
METHODS = ["fusion", "correlation", "worst"]
GRADES = ["I", "II", "III", "IV", "V"]


@pytest.fixture
def grade(ev):
    """The answer for clean water, but for some cells."""
    ev.run(WATER)

    def graded(method="fusion", options="", **cells):
        row = CLEAN | cells
        ev.run(f"sample = {{\n| {' | '.join(row)} |\n| {' | '.join(row.values())} |\n}}")
        return ev.eval(f"infer Water from sample using {method} {options}")[1]

    return graded


@pytest.mark.parametrize("method", METHODS[:2])
def test_an_outvoted_feature_shows_in_worst_and_the_note(grade, method):
    answer = grade(method, bod="7")
    assert (answer["grade"], answer["worst"]) == ("I", "V")
    assert "bod" in answer["note"] and "oxygen" not in answer["note"]
    assert not grade(method)["note"]


@pytest.mark.parametrize("method", METHODS)
def test_beyond_names_the_feature_the_reading_and_the_domain(grade, method):
    answer = grade(method, ammonia="11")
    assert (answer["grade"], answer["worst"], answer.get("I")) == ("beyond", "beyond", None)
    assert all(part in answer["note"] for part in ("ammonia", "11", "[0, 2]"))


@pytest.mark.parametrize("reading", ["1.99", "0", "-1", "1e-320"])
def test_too_little_oxygen_is_beyond_in_the_readings_own_units(grade, reading):
    answer = grade(oxygen=reading)
    assert answer["grade"] == "beyond"
    assert "oxygen" in answer["note"] and "0.5" not in answer["note"]
    clamped = grade(options='with outside = "clamp"', oxygen=reading)
    assert (clamped["worst"], clamped["V"]) == ("beyond", approx(grade(oxygen="2")["V"]))


def test_evidence_and_correlation_are_unknown_beyond(ev, grade, notes):
    grade(ammonia="11")
    assert ev.eval("correlation(Water, sample[1]).I")[0] is None
    ev.run("both = [sample[1], extend(sample, ammonia = 1)[1]]")
    assert ev.eval("cases(best(combine evidence(Water, both)))") == [None, "I"]
    assert ev.eval("evidence(Water, sample[1])") is None
    assert "ammonia 11 is outside" in notes()[-1]


@pytest.mark.parametrize(
    ("feature", "limits", "sign"),
    [
        ("ammonia", [0.15, 0.5, 1, 1.5, 2], ">"),
        ("oxygen", [7.5, 6, 5, 3, 2], "<"),
        ("bod", [1.5, 3, 4, 6, 10], ">"),
    ],
)
@pytest.mark.parametrize("method", METHODS)
def test_on_a_limit_meets_it_and_just_past_does_not(grade, method, feature, limits, sign):
    for limit, met, next_grade in zip(limits, GRADES, [*GRADES[1:], "beyond"]):
        alone = dict.fromkeys(CLEAN, "*")
        on, past = (grade(method, **alone | {feature: f"{s}{limit}"}) for s in ("", sign))
        assert (on["grade"], on["worst"]) == (met, met)
        assert (past["grade"], past["worst"]) == (next_grade, next_grade)


def test_below_a_detection_limit_meets_that_limit(grade):
    assert grade("worst", ammonia="<0.15")["grade"] == "I"
    assert grade("worst", ammonia="<0.5")["grade"] == "II"
    assert grade("worst", oxygen=">7.5")["grade"] == "I"


def test_an_interval_is_its_midpoint_but_worst_sees_both_ends(grade):
    answer = grade(ammonia="[0.1, 1.3]")
    assert (answer["I"], answer["worst"]) == (approx(grade(ammonia="0.7")["I"]), "IV")
    assert grade(oxygen="[4, 12]")["I"] == approx(grade(oxygen="8")["I"])
    assert grade(oxygen="[4, 12]")["worst"] == "IV"
    assert grade(ammonia="[0.1, 2.1]")["grade"] == "beyond"
    assert grade(oxygen="[1, 12]")["grade"] == "beyond"


def test_rows_without_readings_do_not_stop_the_others(ev, notes):
    ev["data"] = {"site": list("pqr")} | {n: [float(x), None, None] for n, x in CLEAN.items()}
    answers = ev.eval(WATER + "infer Water from extend(data, bod = [1, *, 5]) using fusion")
    assert [(row["site"], row["grade"]) for row in answers] == [
        ("p", "I"),
        ("q", None),
        ("r", "IV"),
    ]
    assert "oxygen" in answers[3]["note"]
    assert len(notes()) == 1 and "1 of 3" in notes()[0]


def test_a_word_for_a_reading_is_an_error(grade):
    with pytest.raises(evlang.EvlangError, match=r"`trace`.*row 1.*`bod`"):
        grade(bod="trace")


def test_a_feature_without_a_column_is_an_error(ev):
    with pytest.raises(evlang.EvlangError, match=r"`ammonia`.*amonia.*rename"):
        ev.run(
            WATER + "infer Water from {amonia: 1, permanganate: 1, oxygen: 9, bod: 1} using worst"
        )


def test_a_data_column_named_like_a_result_is_kept(grade):
    answer = grade(grade="V", note="murky")
    assert (answer["grade"], answer["grade_given"], answer["note_given"]) == ("I", "V", "murky")
