"""Cases as steps in time. The last column of their key is the time, and any others name a
series."""

import numpy as np

from evlang.base.arrays import Array, runs
from evlang.values.cases import Cases, key_columns
from evlang.values.columns import Numbers, joint_codes
from evlang.values.ordering import sort_key


class Steps:
    """The cases that have an answer, series by series, each in the order of time."""

    def __init__(self, cases: Cases, lost: Array) -> None:
        *series, time = key_columns(cases.keys).values()
        when = sort_key(time) if isinstance(time, Numbers) or time.scale else time.distinct[0]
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
