"""Pictures in plain characters. They need no colour, so they can be pasted anywhere."""

from __future__ import annotations

from itertools import cycle
from operator import mul

import numpy as np

from evlang.display.plots.kinds import Bars, Chart, Lines, Panels, Ranges
from evlang.display.spelling import harmless, number
from evlang.display.text import padded
from evlang.values.columns import Labels
from evlang.values.table import Structure, Table

_WIDTH, _HEIGHT = 48, 11
_FILLS, _MARKS = "█▒▓░#=+:ox", "•x+o#*=~%@"


class Picture(Structure):
    """A chart as a value, which prints in characters."""

    kind = "a plot"

    def __init__(self, chart: Chart) -> None:
        self.chart = chart

    def source(self) -> str:
        return draw(self.chart)

    def rows(self) -> Table:
        return Table({"plot": Labels.of(self.source().split("\n"))})


def draw(chart: Chart) -> str:
    if isinstance(chart, Panels):
        return "\n\n".join(map(draw, chart.charts))
    if isinstance(chart, Ranges):
        lines = _ranges(chart)
    elif isinstance(chart, Bars):
        lines = _stacks(chart) if chart.stacked else _bars(chart)
    else:
        lines = _lines(chart)
    if not isinstance(chart, Ranges) and chart.title:
        lines.insert(0, chart.title)
    return "\n".join(line.rstrip() for line in lines)


def _names(labels: list[str]) -> list[str]:
    return padded(list(map(harmless, labels)), right=False)


def _legend(marks: str, names: list[str]) -> str:
    return "   ".join(f"{mark} {harmless(name)}" for mark, name in zip(cycle(marks), names))


def _ranges(chart: Ranges) -> list[str]:
    *names, margin = _names([*chart.labels, ""])
    lines = []
    for name, low, high, point in zip(names, chart.low, chart.high, chart.point):
        sure, possible = round(low * _WIDTH), round(high * _WIDTH)
        cells = list(("█" * sure + "░" * (possible - sure)).ljust(_WIDTH))
        if possible > sure:
            cells[min(max(round(point * _WIDTH - 0.5), sure), possible - 1)] = "●"
        lines.append(f"{name} │{''.join(cells)}│ {low:.3f} to {high:.3f}")
    return [
        *lines,
        f"{margin} 0{' ' * _WIDTH}1",
        f"{margin}  █ belief   ░ plausibility   ● pignistic",
    ]


def _bars(chart: Bars) -> list[str]:
    values = np.array(list(chart.series.values())).T
    low, high = min(0, np.nan_to_num(values).min()), max(0, np.nan_to_num(values).max())
    scale = _WIDTH / (high - low or 1)
    zero, grouped = round(-low * scale), len(chart.series) > 1
    *names, margin = _names([*chart.labels, ""])
    parts = [f" {name}" for name in _names(list(chart.series))] if grouped else [""]
    lines = []
    for name, row in zip(names, values):
        shown = [(part, value) for part, value in zip(parts, row) if value != 0 or not grouped]
        for place, (part, value) in enumerate(shown or [(parts[0], 0.0)]):
            full, eighths = divmod(round(abs(np.nan_to_num(value)) * scale * 8), 8)
            left = "█" * full if value < 0 else ""
            right = "" if value < 0 else "█" * full + " ▏▎▍▌▋▊▉"[eighths].strip()
            text = "*" if np.isnan(value) else number(value, 4)
            lines.append(
                f"{margin if place else name}{' ' * grouped}{part} "
                f"{left.rjust(zero)}│{right} {text}"
            )
    return lines


def _stacks(chart: Bars) -> list[str]:
    edges = np.rint(np.nan_to_num(np.cumsum(list(chart.series.values()), axis=0)) * _WIDTH).astype(
        int
    )
    *names, margin = _names([*chart.labels, ""])
    lines = []
    for name, row in zip(names, np.diff(edges, axis=0, prepend=0).T):
        lines.append(f"{name} │{''.join(map(mul, cycle(_FILLS), row.tolist())).ljust(_WIDTH)}│")
    return [*lines, f"{margin}  {_legend(_FILLS, list(chart.series))}"]


def _lines(chart: Lines) -> list[str]:
    width, values = _WIDTH + 12, np.array(list(chart.series.values()))
    known = ~np.isnan(values) & ~np.isnan(chart.x)
    if not known.any():
        return ["(no numbers to draw)"]
    low, high = values[known].min(), values[known].max()
    left, right = np.nanmin(chart.x), np.nanmax(chart.x)
    canvas = np.full((_HEIGHT, width), " ")
    if chart.stop is not None:
        canvas[:, round((chart.stop - left) / (right - left or 1) * (width - 1))] = "┊"
    for mark, series, here in reversed(list(zip(cycle(_MARKS), values, known))):
        if here.any():
            order = np.argsort(chart.x[here], kind="stable")
            heights = np.interp(
                np.linspace(left, right, width),
                chart.x[here][order],
                series[here][order],
                np.nan,
                np.nan,
            )
            columns = np.flatnonzero(~np.isnan(heights))
            canvas[
                np.rint((high - heights[columns]) / (high - low or 1) * (_HEIGHT - 1)).astype(int),
                columns,
            ] = mark
    ticks = padded(
        [
            f"{high:.4g}",
            *[""] * (_HEIGHT - 2),
            f"{low:.4g}" if abs(low) > 1e-4 * abs(high) else "0",
        ],
        True,
    )
    margin, first, last = " " * len(ticks[0]), f"{left:.6g}", f"{right:.6g}"
    legend = _legend(_MARKS, list(chart.series)) + (
        f"   ┊ stops at {chart.stop:g}" if chart.stop is not None else ""
    )
    return [
        *(f"{tick} │{''.join(row)}" for tick, row in zip(ticks, canvas)),
        f"{margin} └{'─' * width}",
        f"{margin}  {first}{harmless(chart.x_name).center(width - len(first + last))}{last}",
        f"{margin}  {legend}",
    ]
