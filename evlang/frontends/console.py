"""Results to standard output; errors, notes and progress to standard error."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from evlang.base import notes
from evlang.base.errors import EvlangError, as_messages
from evlang.base.limits import guarded
from evlang.base.notes import noting
from evlang.base.working import Heading
from evlang.display.formats import document
from evlang.display.spelling import harmless
from evlang.language.diagnostics import draw, position
from evlang.language.interpreter import Interpreter
from evlang.values.value import Value

_PATIENCE = 1.0
"""Seconds of silence before progress shows."""


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour(stream: TextIO) -> bool:
    return is_terminal(stream) and not os.environ.get("NO_COLOR")


class Console:
    def __init__(self, format: str = "text", digits: int = 4) -> None:
        self.format, self.digits, self.title = format, digits, ""
        self._lock, self._progress_shown, self._quiet_since = (
            threading.Lock(),
            False,
            time.monotonic(),
        )

    def write(self, text: str, to: TextIO | None = None) -> None:
        to = to or sys.stdout
        with self._lock:
            if self._progress_shown:
                print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._progress_shown, self._quiet_since = False, time.monotonic()
            try:
                to.write(text)
                to.flush()
            except OSError as error:
                # Python would complain once more when it flushes at exit.
                os.dup2(os.open(os.devnull, os.O_WRONLY), to.fileno())
                error.filename = "standard output" if to is sys.stdout else "standard error"
                raise

    def note(self, text: str) -> None:
        self.write(f"note: {harmless(text)}\n", sys.stderr)

    def error(self, error: EvlangError) -> None:
        self.write(draw(error, wants_colour(sys.stderr)) + "\n", sys.stderr)

    def show(self, values: Iterable[Value | Heading], interpreter: Interpreter) -> None:
        """Print values as an interpreter computes them."""

        def activity() -> str:
            place = interpreter.running
            where = f"{harmless(place.script)}, line {position(place)[0]}" if place else "reading"
            return f"{where}: {notes.progress[0]}".removesuffix(": ")

        interpreter.running = None
        with noting(self.note), self.progress(activity), as_messages(), guarded():
            for text in document(values, self.format, self.digits, True, self.title):
                if self.format == "csv" and sys.stdout.isatty():
                    text = "\n".join(map(harmless, text.split("\n")))
                self.write(text)

    @contextmanager
    def progress(self, activity: Callable[[], str]) -> Iterator[None]:
        if not is_terminal(sys.stderr):
            yield
            return
        done, start = threading.Event(), time.monotonic()
        self._quiet_since = start

        def tick() -> None:
            while not done.wait(0.25):
                with self._lock:
                    if (now := time.monotonic()) - self._quiet_since >= _PATIENCE:
                        line = f"working: {activity()[-60:]} ({now - start:.0f} s)"
                        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
                        self._progress_shown = True

        thread = threading.Thread(target=tick, daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()
            self.write("")
