"""What a workload is, and the kinds of target."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from report import figure, megabytes
from timing import Measurement, Trial


class Target(NamedTuple):
    text: str
    judge: Callable[[Measurement, Measurement], tuple[str, bool | None]]
    """From our measurement and the rival's: the figure, and whether it meets the target."""


NO_TARGET = Target("", lambda own, rival: ("", None))


def faster(times: float | None) -> Target:
    def judge(own, rival):
        ratio = rival.seconds / own.seconds
        return f"{figure(ratio)}×", times and ratio >= times

    return Target(f"{times}×" if times else "", judge)


def as_long(times: float | None) -> Target:
    def judge(own, rival):
        ratio = own.seconds / rival.seconds
        return f"{figure(ratio)}× as long", times and ratio <= times

    return Target(f"at most {times}× as long" if times else "", judge)


def memory_growth(times: float) -> Target:
    def judge(own, rival):
        added = f"adds {megabytes(own.added_bytes)} against {megabytes(rival.added_bytes)}"
        # Below a megabyte, the figure is the allocator's noise.
        return added, own.added_bytes <= times * max(rival.added_bytes, 1e6)

    return Target(f"at most {times}× the memory", judge)


def peak_under(count: float) -> Target:
    return Target(f"peak under {megabytes(count)}", lambda own, _: ("", own.peak_bytes < count))


class Rival(NamedTuple):
    title: str
    side: Callable[..., Trial]
    environment: str | None = None
    inputs: Callable[[], tuple] | None = None
    """Only where evlang is set against itself at another size."""


def agree(answer, expected) -> bool:
    """A baseline that works on a sample gives only the first rows."""
    answer, expected = np.asarray(answer)[: len(expected)], np.asarray(expected)
    return answer.shape == expected.shape and np.allclose(answer, expected, rtol=1e-8, atol=1e-12)


class Workload(NamedTuple):
    name: str
    title: str
    inputs: Callable[[], tuple]
    ours: Callable[..., Trial]
    rival: Rival | None
    target: Target
    expected: Callable[[Any], Any] | None = lambda rivals_answer: rivals_answer
    """Our answer, or its first rows. None where there is nothing to compare."""
    agree: Callable[[Any, Any], bool] = agree
    remark: Callable[[Any, Any], str] | None = None
    """From the two answers, where they are errors to set side by side."""
