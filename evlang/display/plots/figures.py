"""Pictures as PNG, SVG and PDF files, by matplotlib."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from evlang.base.errors import EvlangError
from evlang.base.notes import notify
from evlang.display.plots.kinds import Bars, Chart, Lines, Panels, Ranges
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
}

_settings = threading.Lock()
"""matplotlib has one set of them for all threads."""


def save_figure(chart: Chart, file: File) -> None:
    if file.suffix not in (".png", ".svg", ".pdf"):
        raise EvlangError(
            f"`plot` cannot tell the format of `{file.name}`", "end it in .png, .svg or .pdf"
        )
    try:
        import matplotlib
        from matplotlib.figure import Figure
        from matplotlib.font_manager import get_font_names
        from matplotlib.rcsetup import cycler
    except ImportError:
        raise EvlangError(
            "drawing to a file needs matplotlib",
            'run `pip install matplotlib`, or in a clone `pip install ".[plot]"`',
        ) from None
    panels = chart.charts if isinstance(chart, Panels) else [chart]
    fonts = ["DejaVu Sans", *(name for name in _WIDE_FONTS if name in get_font_names())]
    style: Any = _STYLE | {
        "font.family": fonts,
        "axes.prop_cycle": cycler(color=_COLOURS),
    }
    with _settings, matplotlib.rc_context(style), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = Figure(figsize=(7, sum(map(_height, panels))), layout="constrained")
        for panel, (axes,) in zip(panels, figure.subplots(len(panels), squeeze=False)):
            _draw(axes, panel)
        with file.replacing() as temporary:
            figure.savefig(temporary, format=file.suffix[1:], dpi=150)
    if any("missing from font" in str(warning.message) for warning in caught):
        notify(f"no font here has every character in {file.name}; install Noto Sans CJK")


def _draw(axes: Axes, chart: Chart) -> None:
    if isinstance(chart, Ranges):
        _ranges(axes, chart)
    elif isinstance(chart, Bars):
        _bars(axes, chart)
    elif isinstance(chart, Lines):
        _lines(axes, chart)


def _height(chart: Chart) -> float:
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
    belief = axes.barh(rows, chart.low, 0.55, color=_COLOURS[0])
    doubt = axes.barh(rows, chart.high - chart.low, 0.55, chart.low, color="#b3d5e8")
    (point,) = axes.plot(chart.point, rows, "o", color=_COLOURS[4], clip_on=False)
    _categories(axes, chart.labels)
    axes.set_xlim(0, 1)
    _legend(axes, [belief, doubt, point], ["belief", "up to plausibility", "pignistic"])


def _bars(axes: Axes, chart: Bars) -> None:
    rows, count, handles = np.arange(len(chart.labels)), len(chart.series), []
    left = np.zeros(len(rows))
    for place, values in enumerate(map(np.nan_to_num, chart.series.values())):
        hatch = "///" if place // len(_COLOURS) % 2 else None
        if chart.stacked:
            handles.append(axes.barh(rows, values, 0.7, left, hatch=hatch))
            left = left + values
        else:
            handles.append(
                axes.barh(
                    rows + (place - (count - 1) / 2) * 0.76 / count,
                    values,
                    0.76 / count,
                    hatch=hatch,
                )
            )
    _categories(axes, chart.labels)
    axes.set(title=harmless(chart.title), xlabel=harmless(chart.axis))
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
    marker = "o" if len(chart.x) <= 25 else None
    names = list(chart.series)
    handles = [
        axes.plot(chart.x, values, marker=marker, markersize=4)[0]
        for values in chart.series.values()
    ]
    if chart.stop is not None:
        handles.append(axes.axvline(chart.stop, color="#555555", linestyle=":"))
        names.append(f"stops at {chart.stop:g}")
    if len(chart.x) <= 12 and (chart.x == np.rint(chart.x)).all():
        axes.set_xticks(chart.x)
    axes.set(title=harmless(chart.title), xlabel=harmless(chart.x_name), ylabel=chart.y_name)
    axes.grid()
    _legend(axes, handles, names)
