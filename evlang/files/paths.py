"""Files as scripts name them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from evlang.base.errors import EvlangError, nearest

PARTIAL = ".evlang-partial"
folder: ContextVar[Path] = ContextVar("folder", default=Path())
"""Where relative paths count from."""


class Diversion(NamedTuple):
    """A folder that takes whatever one run saves, so that runs on many inputs share no file."""

    folder: Path
    written: dict[Path, Path]


diversion: ContextVar[Diversion | None] = ContextVar("diversion", default=None)


class File(NamedTuple):
    name: str
    """As it was written, for messages."""
    path: Path

    @staticmethod
    def named(name: str, base: Path | None = None) -> File:
        if re.match(r"\s*[A-Za-z][\w+.-]+://", name):
            raise EvlangError(
                f"`{name}` is a URL, and evlang opens no connections", "download the file first"
            )
        if re.search(r"[\x00-\x1f]", name) or not name:
            raise EvlangError(
                f"`{name}` is not a file's name", "write paths with `/`, also on Windows"
            )
        path = (base or folder.get()) / os.path.expanduser(name)
        return File(
            name, diverted.written.get(path, path) if (diverted := diversion.get()) else path
        )

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @contextmanager
    def reading(self) -> Iterator[Path]:
        try:
            if self.path.exists() and not self.path.is_file():
                raise EvlangError(
                    f"`{self.name}` is not a file", "name a file, not a folder or a device"
                )
            self.path.stat()
            yield self.path
        except FileNotFoundError:
            parent = self.path.parent
            guess = nearest(
                self.path.name, os.listdir(parent) if os.access(parent, os.R_OK) else []
            )
            hint = (
                f"did you mean `{Path(self.name).with_name(guess).as_posix()}`?" if guess else None
            )
            if not hint and self.path != Path(self.name):
                hint = "paths count from the script's folder"
            raise EvlangError(f"there is no file `{self.name}`", hint) from None
        except OSError as error:
            raise EvlangError(f"cannot read `{self.name}`: {error.strerror or error}") from None

    def text(self, encoding: str, cure: str) -> str:
        try:
            with self.reading() as path:
                return path.read_bytes().decode(encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            raw, start = getattr(error, "object", b""), getattr(error, "start", 0)
            row = raw[:start].count(b"\n") + 1
            raise EvlangError(
                f"row {row} of {self.name} is not {encoding.upper()} text", cure
            ) from None
        except LookupError:
            raise EvlangError(f"unknown encoding `{encoding}`", cure) from None

    def _destination(self) -> Path:
        if not (diverted := diversion.get()) or self.path in diverted.written.values():
            return self.path
        written = Path(self.name)
        parts = [part for part in written.parts if part not in ("..", written.anchor)]
        return diverted.written.setdefault(self.path, diverted.folder.joinpath(*parts))

    @contextmanager
    def replacing(self) -> Iterator[Path]:
        """A temporary path that takes this file's place only once it is whole."""
        temporary = None
        try:
            target = self._destination().resolve()
            if target.exists() and not target.is_file():
                raise EvlangError(f"cannot write `{self.name}`: it is not a file")
            if target.exists() and not os.access(target, os.W_OK):
                raise EvlangError(f"cannot write `{self.name}`: it is read-only")
            target.parent.mkdir(parents=True, exist_ok=True)
            temporary = target.with_name(f".{os.urandom(8).hex()}{PARTIAL}")
            temporary.touch(exist_ok=False)
            if target.exists():
                temporary.chmod(target.stat().st_mode)
            yield temporary
            temporary.replace(target)
        except OSError as error:
            raise EvlangError(f"cannot write `{self.name}`: {error.strerror or error}") from None
        finally:
            if temporary and os.path.exists(temporary):
                temporary.unlink()
