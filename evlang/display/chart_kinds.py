"""The four kinds of picture, as data."""

from __future__ import annotations

from dataclasses import dataclass

from evlang.engine.arrays import Array
from evlang.engine.columns import Labels
from evlang.engine.tables.table import Table
from evlang.engine.values import Value


class Chart(Value):
    kind = "a plot"

    def source(self) -> str:
        from evlang.display.terminal_plots import draw

        return draw(self)

    def rows(self) -> Table:
        return Table({"plot": Labels.of(self.source().split("\n"))})


@dataclass(repr=False)
class Ranges(Chart):
    """For each hypothesis, a range from belief to plausibility, with its pignistic probability."""

    labels: list[str]
    low: Array
    high: Array
    point: Array


@dataclass(repr=False)
class Bars(Chart):
    title: str
    labels: list[str]
    series: dict[str, Array]
    stacked: bool
    axis: str


@dataclass(repr=False)
class Lines(Chart):
    title: str
    x_name: str
    y_name: str
    x: Array
    series: dict[str, Array]
    stop: float | None = None


@dataclass(repr=False)
class Panels(Chart):
    charts: list[Chart]
