"""The kinds of picture, as data."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evlang.base.arrays import Array


class Look(NamedTuple):
    """How a picture is drawn to a file."""

    size: tuple[float, float] | None = None
    dpi: int = 150


@dataclass(frozen=True, kw_only=True)
class Chart:
    title: str = ""
    x_name: str = ""
    y_name: str = ""


@dataclass(frozen=True)
class Ranges(Chart):
    """For each label, a range with a point in it, such as belief to plausibility."""

    labels: list[str]
    low: Array
    high: Array
    point: Array
    legend: tuple[str, str, str] = ("belief", "plausibility", "pignistic")
    span: tuple[float, float] = (0, 1)


@dataclass(frozen=True)
class Bars(Chart):
    labels: list[str]
    series: dict[str, Array]
    stacked: bool = False


@dataclass(frozen=True)
class Lines(Chart):
    series: dict[str, tuple[Array, Array]]
    """The points of each line, from left to right."""
    over_time: bool = False
    """Whether x is in milliseconds since 1970."""
    levels: Sequence[str] = ()
    """The labels that the heights 0, 1, … stand for, if they do."""
    stop: float | None = None


@dataclass(frozen=True)
class Heat(Chart):
    """`values[y, x]` on a grid."""

    x: Array
    y: Array
    values: Array
    name: str


@dataclass(frozen=True)
class Graph(Chart):
    """Variables, and the lines of a network that are about each group of them."""

    links: dict[tuple[str, ...], list[str]]


@dataclass(frozen=True)
class Panels(Chart):
    charts: list[Chart]
