"""Cases as steps in time. The last column of their key is the time, and any others name a
series."""

import numpy as np

from evlang.base.arrays import Array, runs
from evlang.base.notes import notify, quietly
from evlang.values.cases import Cases, key_columns
from evlang.values.columns import Column, Numbers, joint_codes
from evlang.values.ordering import sort_key


class Steps:
    """The cases that have an answer, series by series, each in the order of time."""

    def __init__(self, cases: Cases, lost: Array) -> None:
        *series, time = key_columns(cases.keys).values()
        when = sort_key(time) if isinstance(time, Numbers) or time.scale else time.distinct[0]
        if when.dtype.kind == "i" and time.text(0)[:1].isdecimal():
            _note_disorder(time.take(time.distinct[1]))
        which = joint_codes(series, cases.count)
        in_order = not series and (when[1:] > when[:-1]).all()
        order = np.arange(cases.count) if in_order else np.lexsort((when, which))
        self.order: Array = order[~lost[order]]
        """The position of each step among the cases."""
        lengths = np.bincount(which[self.order])
        self.places = runs(np.zeros_like(lengths), lengths)
        """How many steps of its series come before each."""
        self.of_case = np.zeros(cases.count, np.intp)
        self.of_case[self.order] = np.arange(len(self.order))


def _note_disorder(times: Column) -> None:
    with quietly():
        back = np.flatnonzero(np.diff(sort_key(times)) < 0)
    if len(back):
        notify(
            f"these times are neither numbers nor dates, so they count as they come: "
            f"`{times.text(back[0])}` "
            f"before `{times.text(back[0] + 1)}`; `sort` the table first, or use `ordered`"
        )
