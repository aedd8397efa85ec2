"""The four kinds of picture, as data."""

from __future__ import annotations

from dataclasses import dataclass

from evlang.base.arrays import Array


@dataclass(frozen=True)
class Ranges:
    """For each hypothesis, a range from belief to plausibility, with its pignistic probability."""

    labels: list[str]
    low: Array
    high: Array
    point: Array


@dataclass(frozen=True)
class Bars:
    title: str
    labels: list[str]
    series: dict[str, Array]
    stacked: bool
    axis: str


@dataclass(frozen=True)
class Lines:
    title: str
    x_name: str
    y_name: str
    x: Array
    series: dict[str, Array]
    stop: float | None = None


@dataclass(frozen=True)
class Panels:
    charts: list[Chart]


Chart = Ranges | Bars | Lines | Panels
