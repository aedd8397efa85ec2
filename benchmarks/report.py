"""Figures and tables as Markdown."""

import os
import platform
import re
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{figure(seconds)} s"
    return f"{figure(seconds * 1e3)} ms" if seconds >= 1e-3 else f"{figure(seconds * 1e6)} µs"


def megabytes(count: float) -> str:
    return f"{count / 1e6:,.0f} MB"


def line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def heading(*titles: str) -> str:
    return line(titles) + "\n" + line("---" for _ in titles)


def platform_summary() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    packages = ", ".join(f"{n} {version(n)}" for n in ("evlang", "numpy", "polars", "lark"))
    return (
        f"Python {platform.python_version()}, {packages}. "
        f"{platform.system()}, {model[1] if model else platform.machine()}, "
        f"one thread of {os.cpu_count()} cores, {memory / 2**30:.0f} GiB."
    )
