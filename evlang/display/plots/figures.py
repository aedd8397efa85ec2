"""Pictures as PNG, SVG and PDF files, by matplotlib."""

from __future__ import annotations

import io
import re
import threading
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from evlang.base.errors import EvlangError
from evlang.base.notes import notify
from evlang.display.plots.kinds import Bars, Chart, Graph, Heat, Lines, Look, Panels, Ranges
from evlang.display.plots.layout import spread_out_graph
from evlang.display.spelling import harmless
from evlang.files.paths import File

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#F0E442", "#555555"]
_WIDE_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Microsoft YaHei",
    "PingFang SC",
    "WenQuanYi Zen Hei",
)
_STYLE = {
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": "medium",
    "axes.titlelocation": "left",
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "evlang",
}

_settings = threading.Lock()
"""matplotlib has one set of them for all threads."""


class NoMatplotlib(EvlangError):
    """The `plot` extra is not installed."""


def save_figure(chart: Chart, look: Look, file: File) -> None:
    if file.suffix not in (".png", ".svg", ".pdf"):
        raise EvlangError(
            f"`plot` cannot tell the format of `{file.name}`", "end it in .png, .svg or .pdf"
        )
    drawing, complete = _drawn(chart, look, file.suffix[1:], {})
    with file.replacing() as temporary:
        temporary.write_bytes(drawing)
    if not complete:
        notify(f"no font here has every character in {file.name}; install Noto Sans CJK")


def inline_svg(chart: Chart, look: Look) -> str:
    """For a page. Its texts stay texts, in the browser's fonts."""
    text = _drawn(chart, look, "svg", {"svg.fonttype": "none"})[0].decode()
    text = re.sub(r"(?s)<metadata>.*?</metadata>|<style.*?</style>", "", text[text.index("<svg") :])
    return re.sub(r"(font(?:-family)?: [^;\"]*'DejaVu Sans'[^;\"]*)", r"\1, sans-serif", text)


def _drawn(
    chart: Chart, look: Look, format: str, settings: Mapping[str, str]
) -> tuple[bytes, bool]:
    """The file, and whether the fonts had every character."""
    try:
        import matplotlib
        from matplotlib.figure import Figure
        from matplotlib.font_manager import get_font_names
        from matplotlib.rcsetup import cycler
    except ImportError:
        raise NoMatplotlib(
            "drawing to a file needs matplotlib",
            'run `pip install matplotlib`, or in a clone `pip install ".[plot]"`',
        ) from None
    panels = chart.charts if isinstance(chart, Panels) else [chart]
    fonts = ["DejaVu Sans", *(name for name in _WIDE_FONTS if name in get_font_names())]
    lines = cycler(linestyle=["-", "--", ":"]) * cycler(color=_COLOURS)
    style: Any = {**_STYLE, **settings, "font.family": fonts, "axes.prop_cycle": lines}
    with _settings, matplotlib.rc_context(style), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = Figure(figsize=look.size or (7, sum(map(_height, panels))), layout="constrained")
        for panel, (axes,) in zip(panels, figure.subplots(len(panels), squeeze=False)):
            _draw(
                axes,
                panel
                if panel is chart
                else replace(
                    panel, x_name=chart.x_name or panel.x_name, y_name=chart.y_name or panel.y_name
                ),
            )
        if isinstance(chart, Panels) and chart.title:
            figure.suptitle(harmless(chart.title))
        figure.savefig(drawing := io.BytesIO(), format=format, dpi=look.dpi)
    return drawing.getvalue(), not any("missing from font" in str(w.message) for w in caught)


def _draw(axes: Axes, chart: Chart) -> None:
    if isinstance(chart, Ranges):
        _ranges(axes, chart)
    elif isinstance(chart, Bars):
        _bars(axes, chart)
    elif isinstance(chart, Lines):
        _lines(axes, chart)
    elif isinstance(chart, Heat):
        _heat(axes, chart)
    elif isinstance(chart, Graph):
        _graph(axes, chart)
    axes.set(
        title=harmless(chart.title), xlabel=harmless(chart.x_name), ylabel=harmless(chart.y_name)
    )


def _height(chart: Chart) -> float:
    if isinstance(chart, Graph):
        return min(12, 3 + len(chart.links) / 4)
    if isinstance(chart, Bars):
        return min(
            14, 1.1 + len(chart.labels) * (0.3 if chart.stacked else 0.2 + 0.09 * len(chart.series))
        )
    return 1.3 + 0.4 * len(chart.labels) if isinstance(chart, Ranges) else 3


def _legend(axes: Axes, handles: Sequence[Any], names: list[str]) -> None:
    axes.legend(handles, list(map(harmless, names)), loc="upper left", bbox_to_anchor=(1.01, 1))


def _categories(axes: Axes, labels: list[str]) -> None:
    axes.set_yticks(range(len(labels)), list(map(harmless, labels)))
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def _ranges(axes: Axes, chart: Ranges) -> None:
    rows = np.arange(len(chart.labels))
    belief = axes.barh(rows, chart.low - chart.span[0], 0.55, chart.span[0], color=_COLOURS[0])
    doubt = axes.barh(rows, chart.high - chart.low, 0.55, chart.low, color="#b3d5e8")
    (point,) = axes.plot(chart.point, rows, "o", color=_COLOURS[4], clip_on=False)
    _categories(axes, chart.labels)
    axes.set_xlim(*chart.span)
    _legend(
        axes, [belief, doubt, point], [chart.legend[0], f"up to {chart.legend[1]}", chart.legend[2]]
    )


def _bars(axes: Axes, chart: Bars) -> None:
    rows, count, handles = np.arange(len(chart.labels)), len(chart.series), []
    left = np.zeros(len(rows))
    for place, values in enumerate(map(np.nan_to_num, chart.series.values())):
        style: dict[str, Any] = {
            "color": _COLOURS[place % len(_COLOURS)],
            "hatch": (None, "///", "...")[place // len(_COLOURS) % 3],
        }
        if chart.stacked:
            handles.append(axes.barh(rows, values, 0.7, left, **style))
            left = left + values
        else:
            handles.append(
                axes.barh(
                    rows + (place - (count - 1) / 2) * 0.76 / count,
                    values,
                    0.76 / count,
                    **style,
                )
            )
    _categories(axes, chart.labels)
    if chart.stacked:
        axes.set_xlim(0, 1)
    if count > 1:
        for row in () if chart.stacked else rows[1:]:
            axes.axhline(row - 0.5, color="#bbbbbb", linewidth=0.6)
        _legend(axes, handles, list(chart.series))
    else:
        (values,) = chart.series.values()
        axes.bar_label(
            handles[0],
            ["*" if np.isnan(v) else f"{v:.4g}" for v in values],
            padding=3,
            fontsize="small",
        )
        axes.margins(x=0.1)


def _lines(axes: Axes, chart: Lines) -> None:
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

    names, handles = list(chart.series), []
    for place, (x, y) in enumerate(chart.series.values()):
        # A point between two gaps would not show without a marker.
        gaps = np.isnan(np.pad(y, 1, constant_values=np.nan))
        marked = np.full(len(x), len(x) <= 25) | (gaps[:-2] & gaps[2:])
        shift = 0.06 * (place - (len(names) - 1) / 2) if chart.levels and len(names) < 8 else 0
        when = x.astype("datetime64[ms]") if chart.over_time else x
        style = "steps-mid" if chart.levels else "default"
        handles += axes.plot(
            when, y + shift, marker="o", markersize=4, markevery=marked, drawstyle=style
        )
    if chart.stop is not None:
        handles.append(axes.axvline(chart.stop, color="#555555", linestyle=":"))
        names.append(f"stops at {chart.stop:g}")
    if chart.over_time:
        axes.xaxis.set_major_locator(locator := AutoDateLocator())  # type: ignore[no-untyped-call]
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    elif (
        len(xs := np.unique(np.concatenate([x for x, _ in chart.series.values()]))) <= 12
        and not (xs % 1).any()
    ):
        axes.set_xticks(xs)
    if chart.levels:
        axes.set_yticks(range(len(chart.levels)), list(map(harmless, chart.levels)))
    axes.grid()
    if names != [chart.y_name]:
        _legend(axes, handles, names)


def _heat(axes: Axes, chart: Heat) -> None:
    """Cells are equally large, however the values of a sweep are spaced."""
    cells = axes.imshow(chart.values, origin="lower", aspect="auto", interpolation="nearest")
    axes.figure.colorbar(cells, ax=axes, label=harmless(chart.name))
    for values, set_ticks in ((chart.x, axes.set_xticks), (chart.y, axes.set_yticks)):
        places = np.arange(0, len(values), -(-len(values) // 11))
        set_ticks(places, [f"{value:.4g}" for value in values[places]])


def _graph(axes: Axes, chart: Graph) -> None:
    names = list(dict.fromkeys(chain.from_iterable(chart.links)))
    edges = np.array(
        [
            (names.index(name), link)
            for link, group in enumerate(chart.links, len(names))
            for name in group
        ]
    )
    places, size = spread_out_graph(edges), 9 if len(names) <= 20 else 5
    axes.plot(*places[edges].T, "-", color="#999999", linewidth=1)
    boxes = [("round", "#b3d5e8")] * len(names) + [("square", "#f7e0ad")] * len(chart.links)
    for (x, y), text, (shape, colour) in zip(
        places, [*names, *map(", ".join, chart.links.values())], boxes
    ):
        box = {"boxstyle": shape, "facecolor": colour, "edgecolor": "none"}
        axes.text(x, y, harmless(text), ha="center", va="center", fontsize=size, bbox=box)
    axes.margins(0.1)
    axes.set_axis_off()
