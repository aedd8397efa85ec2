"""Random batches of cases, and the check that a batch gives what each case gives alone."""

import json
import re

import pytest
from hypothesis import strategies as st

import evlang
from evlang.base.notes import noting, quietly
from evlang.display.describe import as_table
from evlang.frontends.topics import SAMPLES
from evlang.language.scope import Scope
from evlang.values.carriers import cases_of, failures_in

SETS = ["a", "b", "c", "a,b", "b,c", "*"]
NAMES = ["radar", "camera", "sonar"]
_amounts = st.lists(st.sampled_from([0, 0, 0, 1, 2, 5]), min_size=6, max_size=6).filter(any)
_case = st.lists(
    st.tuples(st.sampled_from(NAMES), _amounts),
    min_size=1,
    max_size=3,
    unique_by=lambda source: source[0],
)
ORDINARY = [("radar", [5, 1, 0, 2, 0, 1]), ("camera", [1, 2, 1, 0, 1, 2])]
CONFLICTING = [("radar", [1, 0, 0, 0, 0, 0]), ("camera", [0, 1, 0, 0, 0, 0])]

batches = st.lists(_case, min_size=1, max_size=3).flatmap(
    lambda cases: st.permutations([*cases, ORDINARY, CONFLICTING])
)
"""Cases with one to three sources in any order. One of them is always in total conflict."""

_SAMPLES = evlang.Interpreter()
_SAMPLES.run(SAMPLES)


def interpreter(cases, keyed):
    """With the reference's sample values, and the cases as `s`."""
    ev = evlang.Interpreter()
    ev.scope = Scope(_SAMPLES.scope)
    rows = [
        {"id": f"k{key}", "source": name, **dict(zip(SETS, amounts))}
        for key, case in enumerate(cases)
        for name, amounts in case
    ]
    ev["s"] = ev["F"].sources(evlang.table(rows), normalized=True, case="id" if keyed else None)
    return ev


def outcome(ev, expression):
    """The value, or the error; and the notes."""
    notes = []
    with noting(notes.append):
        try:
            ev.run(f"result = {expression}")
        except evlang.EvlangError as error:
            return error, notes
    return ev.scope["result"], notes


def rounded(text):
    """A text may spell numbers whose last bits differ."""
    return re.sub(r"\d\.\d{9,}", lambda found: f"{float(found[0]):.9g}", str(text))


def leaves(value, path=()):
    if isinstance(value, str):
        return {path: rounded(value)}
    if not isinstance(value, list | dict):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {path: "[]"} | {
        p: x for k, v in items for p, x in leaves(v, (*path, rounded(k))).items()
    }


def data(value):
    return leaves(json.loads(evlang.render(value, "json")))


def printed(value):
    """The rows that a file would hold, less the cells that a wider table would add."""
    rows = as_table(value)
    return [{n: c for n, c in row.items() if c not in (None, "", 0)} for row in rows]


def check(cases, expression):
    batch, notes = outcome(interpreter(cases, keyed=True), expression)
    singles = [outcome(interpreter([case], keyed=False), expression)[0] for case in cases]
    errors = [single for single in singles if isinstance(single, evlang.EvlangError)]
    if isinstance(batch, evlang.EvlangError):
        assert len(errors) == len(cases), f"the batch stops: {batch}"
        return
    axis = cases_of(batch)
    failures = axis and failures_in(batch, axis)
    for position, single in enumerate(singles):
        if isinstance(single, evlang.EvlangError):
            assert failures and failures.failed[position], f"case {position} has an answer"
            assert rounded(failures.error(position).message) == rounded(single.message)
            continue
        assert not (failures and failures.failed[position]), failures.error(position)
        with quietly():
            own = evlang.case(batch, f"k{position}") if axis else batch
        assert data(own) == pytest.approx(data(single), abs=1e-11)
    if axis:
        _check_rows(batch, singles)
    unanswered = [note for note in notes if " cases ha" in note]
    assert [note.split()[0] for note in unanswered] == ([str(len(errors))] if errors else [])


def _check_rows(batch, singles):
    if as_table(batch) is None:  # it prints as several tables
        return
    rows = printed(batch)
    for position, single in enumerate(singles):
        own = [dict(row) for row in rows if row["case"] == f"k{position}"]
        for row in own:
            del row["case"]
        if isinstance(single, evlang.EvlangError):
            assert own and rounded(own[0].get("note", own[0].get("note_"))) == rounded(
                single.message
            )
        elif isinstance(single, dict) and len(as_table(single) or ()) > 1 == len(own):
            assert list(own[0])[: len(single)] == list(single)  # each list stands in one cell
        elif isinstance(single, evlang.Table | evlang.Sources | dict) and as_table(single):
            expected = data(printed(single))
            assert data(own) == pytest.approx(expected, abs=1e-11)
        elif not isinstance(single, list | evlang.Table):
            assert own
