"""The shipped examples: listing, finding and copying them."""

from __future__ import annotations

import shutil
from importlib.resources import files
from pathlib import Path

from evlang.base.errors import EvlangError, suggest
from evlang.frontends.job import WrongCall

FOLDER = Path(str(files("evlang.examples")))


def scripts() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*.ev"))}


def find(name: str) -> Path:
    if (name := name.removesuffix(".ev")) not in scripts():
        raise WrongCall(f"there is no example `{name}`", suggest(name, scripts()))
    return scripts()[name]


def listing() -> str:
    """Each example's first line says what it is."""
    size = max(map(len, scripts()))
    lines = [
        f"{name:{size}}  {path.read_text('utf-8').splitlines()[0].lstrip('# ')}"
        for name, path in scripts().items()
    ]
    return "\n".join(
        [*lines, "", "Run one with `evlang examples NAME`; get them all with `--copy DIR`.\n"]
    )


def copy(target: Path) -> str:
    pairs = [
        (path, target / path.relative_to(FOLDER))
        for path in [*scripts().values(), *FOLDER.glob("data/*")]
    ]
    for source, destination in pairs:
        if destination.exists() and destination.read_bytes() != source.read_bytes():
            raise EvlangError(
                f"`{destination}` exists and differs, so nothing was copied",
                "choose another folder",
            )
    for source, destination in pairs:
        destination.parent.mkdir(parents=True, exist_ok=True)
        if not destination.exists():
            shutil.copyfile(source, destination)
    return f"Copied {len(scripts())} examples and their data to {target}\n"
