"""`track`, `window` and `previous`, against their definitions."""

import random
import re
from collections import defaultdict
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import evlang
from evlang.engine.evidence.sampling import random_masses
from evlang.engine.evidence.tracking import step_by_step, tracked


def exact_track(steps, whole, forget):
    past, results = {whole: Fraction(1)}, []
    for step in steps:
        faded = defaultdict(Fraction, {a: m * (1 - forget) for a, m in past.items()})
        faded[whole] += forget
        joint = defaultdict(Fraction)
        for (a, x), (b, y) in product(faded.items(), step.items()):
            if a & b and x * y:
                joint[a & b] += x * y
        past = {a: m / sum(joint.values()) for a, m in joint.items()} or past
        results.append(past if joint else None)
    return results


@pytest.mark.parametrize("forget", [Fraction(0), Fraction(1, 4), Fraction(1)])
@pytest.mark.parametrize("size", [2, 3, 7])
def test_track_on_interleaved_series(ev, size, forget):
    rng, rows, expected = random.Random(size), [], {}
    for name in "pqr":
        steps = []
        for hour in range(rng.randint(1, 25)):
            sets = rng.sample(range(2**size), rng.choice([1, 2, 2]))
            steps.append(
                dict(zip(sets, [Fraction(3, 8), Fraction(5, 8)] if sets[1:] else [Fraction(1)]))
            )
            spelt = {
                mask: "{" + ",".join(f"h{i}" for i in range(size) if mask >> i & 1) + "}"
                for mask in sets
            }
            rows += [
                {"who": name, "hour": hour, "set": spelt[a], "mass": float(m)}
                for a, m in steps[-1].items()
            ]
        expected |= {
            (name, hour): m for hour, m in enumerate(exact_track(steps, 2**size - 1, forget))
        }
    rng.shuffle(rows)
    ev["rows"] = rows
    ev.run(
        f"frame F = {{{', '.join(f'h{i}' for i in range(size))}}}\nsources s case {{who, hour}} = "
        f"rows"
    )
    for key, found in zip(
        ev.eval("cases(case(s))"), ev.eval(f"cases(track(s[1], {float(forget)}))")
    ):
        wanted = expected[key["who"], key["hour"]]
        assert (found is None) == (wanted is None)
        masses = {} if found is None else {a: m for a, m in enumerate(found.to_numpy()) if m}
        assert masses == approx(wanted or {}, abs=1e-12)


def test_a_hypothesis_comes_back_after_thousands_of_steps():
    array = np.array([[0, 0.9, 0.1, 0]] * 3000 + [[0, 0.1, 0.9, 0]] * 3001)
    assert evlang.track(evlang.Frame("ab").mass(array)).to_numpy()[-2:, 2] == approx(
        [0.5, 0.9], abs=1e-11
    )


def test_the_composed_steps_equal_the_single_ones():
    masses, places = random_masses(3, 700, None, 1), np.r_[0:400, 0:300]
    assert tracked(masses, places, 0.01).values == approx(
        step_by_step(masses, places, 0.01).values, abs=1e-13
    )


LOG = """
frame F = {a, b}
sources s case day = {
  | day       | a   | b   |
  | 2021/10/1 | 0.4 | 0.6 |
  | 2021/9/1  | 0.9 | 0.1 |
  | 2021/9/15 | 1   | 0   |
  | 2021/9/15 | 0   | 1   |
  | 2021/11/1 | 0.5 | 0.5 |
}
m = combine s
"""


def test_dates_go_by_time_and_a_failed_step_is_passed_over(ev):
    ev.run(LOG)
    assert ev.eval("cases(previous(m.a))") == [0.9, None, None, 0.4]
    assert ev.eval("cases(previous(m).a)") == [0.9, None, None, 0.4]
    assert ev.eval("cases(window(m.a, 2))") == [[0.9, 0.4], [0.9], None, [0.4, 0.5]]
    assert ev.eval("cases(len(window(s, 2)))") == [3, 1, 3, 2]
    assert ev.eval("cases(track(m).a)") == approx([6 / 7, 0.9, None, 6 / 7])


def test_keys_of_several_columns_save_join_and_look_up(ev):
    ev.run(
        "frame F = {a, b}\nt = "
        '{pump: ["P", "P", "Q"], hour: [1, 2, 1], a: [0.1, 0.2, 0.3], b: [0.9, 0.8, 0.7]}\n'
        'sources s case {pump, hour} = t\nsave(s, "s.csv")\nsources back case {hour, pump} = '
        'sort(read("s.csv"), "b")'
    )
    assert ev.eval("cases(s == back)") == [True] * 3
    assert ev.eval("table t = t\ncases(t[case(back)].a)") == [0.3, 0.2, 0.1]
    assert ev.eval("cases(case(s, {pump: case(s).pump, hour: 1})[1].a)") == [0.1, 0.1, 0.3]
    with pytest.raises(evlang.EvlangError, match=re.escape("unknown case `{pump: Q, hour: 2}`")):
        ev.run('case(s, {pump: "Q", hour: 2})')


def test_a_failed_step_is_saved_and_read_back(ev):
    ev.run(LOG + 'save(m, "m.csv")\nsources back case case = read("m.csv")')
    assert ev.eval("cases(back[1].a)") == [0.4, 0.9, None, 0.5]


def test_times_across_a_change_of_the_clocks_and_keys_of_several_columns(notes):
    times = ["2024-10-27T02:30:00+01:00", "2024-10-27T02:30:00+02:00", "2024-10-27T01:00:00+02:00"]
    frame, array = evlang.Frame("ab"), [[0.3, 0.7], [0.2, 0.8], [0.1, 0.9]]
    for keys in (times, pd.MultiIndex.from_arrays([["p"] * 3, [3, 2, 1]])):
        assert evlang.cases(evlang.previous(frame.probabilities(array, keys=keys)["a"])) == [
            0.2,
            0.1,
            None,
        ]
    evlang.previous(frame.probabilities(array, keys=["9:00", "10:00", "8:00"]))
    assert "`10:00` before `8:00`" in notes()[0]
