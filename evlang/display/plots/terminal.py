"""Pictures in plain characters. They need no colour, so they can be pasted anywhere."""

from __future__ import annotations

from itertools import cycle
from operator import mul

import numpy as np

from evlang.display.plots.kinds import Bars, Chart, Graph, Heat, Lines, Look, Panels, Ranges
from evlang.display.spelling import harmless, number
from evlang.display.text import padded
from evlang.values.columns import Labels
from evlang.values.labels import width
from evlang.values.table import Structure, Table

_WIDTH, _HEIGHT = 48, 11
_FILLS, _MARKS = "█▒▓░#=+:ox", "•x+o#*=~%@"


class Picture(Structure):
    """A chart as a value, which prints in characters."""

    kind = "a plot"

    def __init__(self, chart: Chart, look: Look) -> None:
        self.chart, self.look = chart, look

    def source(self) -> str:
        return draw(self.chart)

    def rows(self) -> Table:
        return Table({"plot": Labels.of(self.source().split("\n"))})


def draw(chart: Chart) -> str:
    lines = [harmless(chart.title)] if chart.title else []
    if isinstance(chart, Panels):
        return "\n\n".join([*lines, *map(draw, chart.charts)])
    if isinstance(chart, Ranges):
        lines += _ranges(chart)
    elif isinstance(chart, Bars):
        lines += _stacks(chart) if chart.stacked else _bars(chart)
    elif isinstance(chart, Lines):
        lines += _lines(chart)
    elif isinstance(chart, Graph):
        names = _names(
            [f"line{'s' * (len(own) > 1)} {', '.join(own)}" for own in chart.links.values()]
        )
        lines += [
            f"{name} │ {harmless(' ─ '.join(group))}" for name, group in zip(names, chart.links)
        ]
    elif isinstance(chart, Heat):
        lines += _heat(chart)
    return "\n".join(line.rstrip() for line in lines)


def _names(labels: list[str]) -> list[str]:
    return padded(list(map(harmless, labels)), right=False)


def _legend(marks: str, names: list[str]) -> str:
    return "   ".join(f"{mark} {harmless(name)}" for mark, name in zip(cycle(marks), names))


def _ranges(chart: Ranges) -> list[str]:
    *names, margin = _names([*chart.labels, ""])
    lines = []
    for name, low, high, point in zip(names, chart.low, chart.high, chart.point):
        start, end, middle = (
            (x - chart.span[0]) / np.ptp(chart.span) * _WIDTH for x in (low, high, point)
        )
        sure, possible = round(start), round(end)
        cells = list(("█" * sure + "░" * (possible - sure)).ljust(_WIDTH))
        if possible > sure:
            cells[min(max(round(middle - 0.5), sure), possible - 1)] = "●"
        lines.append(f"{name} │{''.join(cells)}│ {low:.3f} to {high:.3f}")
    return [
        *lines,
        f"{margin} {chart.span[0]:<{_WIDTH + 1}.4g}{chart.span[1]:.4g}",
        f"{margin}  {_legend('█░●', list(chart.legend))}",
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
    size, height = _WIDTH + 12, len(chart.levels) if 1 < len(chart.levels) <= 20 else _HEIGHT
    points = [(x[~np.isnan(y)], y[~np.isnan(y)]) for x, y in chart.series.values()]
    xs, ys = (np.concatenate(part) for part in zip(*points))
    if not len(xs):
        return ["(no numbers to draw)"]
    low, high = (0, len(chart.levels) - 1) if chart.levels else (ys.min(), ys.max())
    left, right = xs.min(), xs.max()
    canvas = np.full((height, size), " ")
    if chart.stop is not None:
        canvas[:, round((chart.stop - left) / (right - left or 1) * (size - 1))] = "┊"
    for mark, (x, y) in reversed(list(zip(cycle(_MARKS), points))):
        if len(x) and not chart.levels and len(x) <= size:  # join them up
            even = np.linspace(left, right, size)
            x, y = (
                np.append(own, more)
                for own, more in ((x, even), (y, np.interp(even, x, y, np.nan, np.nan)))
            )
            x, y = x[~np.isnan(y)], y[~np.isnan(y)]
        rows = np.rint((high - y) / (high - low or 1) * (height - 1)).astype(int)
        canvas[rows, np.rint((x - left) / (right - left or 1) * (size - 1)).astype(int)] = mark
    ends = [f"{high:.4g}", f"{low:.4g}" if abs(low) > 1e-4 * abs(high) else "0"]
    ticks = [*reversed(chart.levels)] or ends
    ticks = ticks if len(ticks) == height else [ticks[0], *[""] * (height - 2), ticks[-1]]
    first, last = (_moment(end) if chart.over_time else f"{end:.6g}" for end in (left, right))
    legend = _legend(_MARKS, list(chart.series))
    if chart.stop is not None:
        legend += f"   ┊ stops at {chart.stop:g}"
    if chart.y_name and chart.y_name not in chart.series:
        legend += f"   ({harmless(chart.y_name)})"
    return _framed(ticks, list(map("".join, canvas)), (first, chart.x_name, last), legend)


def _moment(milliseconds: float) -> str:
    return (
        str(np.datetime64(int(milliseconds), "ms").astype("datetime64[m]"))
        .replace("T", " ")
        .removesuffix(" 00:00")
    )


def _framed(
    ticks: list[str], rows: list[str], axis: tuple[str, str, str], legend: str
) -> list[str]:
    ticks, (first, name, last) = padded(list(map(harmless, ticks)), True), axis
    margin, size = " " * width(ticks[0]), len(rows[0])
    return [
        *(f"{tick} │{row}" for tick, row in zip(ticks, rows)),
        f"{margin} └{'─' * size}",
        f"{margin}  {first}{f' {harmless(name)} '.center(size - len(first + last))}{last}",
        f"{margin}  {legend}",
    ]


def _heat(chart: Heat) -> list[str]:
    """Where cells share a character, it shows the greatest of them."""
    rows, columns = (
        np.unique(np.linspace(0, n, most, endpoint=False).astype(int))
        for n, most in zip(chart.values.shape, (20, 60))
    )
    values = np.fmax.reduceat(np.fmax.reduceat(chart.values, rows, axis=0), columns, axis=1)[::-1]
    low, high = np.fmin.reduce(chart.values, None), np.fmax.reduce(chart.values, None)
    shades = np.nan_to_num(np.rint((values - low) / (high - low or 1) * 4), nan=-1).astype(int)
    cells = ["".join("·░▒▓█ "[shade] * (60 // len(columns)) for shade in row) for row in shades]
    legend = (
        f"{harmless(chart.name)}: · {low:.4g} to █ {high:.4g}   ({harmless(chart.y_name)} upward)"
    )
    axis = (f"{chart.x[0]:.6g}", chart.x_name, f"{chart.x[-1]:.6g}")
    return _framed([f"{y:.6g}" for y in chart.y[rows][::-1]], cells, axis, legend)
