"""One run of a script, as the command line describes it."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from evlang.base.errors import EvlangError
from evlang.files.paths import File
from evlang.language.scripts import Script

Pairs = tuple[tuple[str, str], ...]


class WrongCall(EvlangError):
    """A mistake on the command line, not in the script or its data."""


class Job(NamedTuple):
    file: File
    text: str
    settings: Pairs = ()
    data: Pairs = ()
    folder: Path = Path()
    """Where the command line's paths count from."""
    format: str = "text"
    digits: int = 4

    def script(self) -> Script:
        script = Script.of(self.text, self.file.name, self.file.path.parent)._replace(
            path=self.file.path.resolve()
        )
        names = [name for name, _ in self.settings + self.data]
        try:
            for name in names:
                if names.count(name) > 1:
                    raise EvlangError(f"`{name}` is given twice on the command line")
            for name, expression in self.settings:
                script = script.setting(name, expression, self.folder)
            for name, file in self.data:
                script = script.reading(name, file, self.folder)
        except EvlangError as error:
            raise WrongCall.like(error) from None
        return script
