"""The interactive prompt."""

from __future__ import annotations

import re
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs
from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.filters import is_searching
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import PygmentsLexer
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style

from evlang.base.errors import EvlangError, as_messages, unknown
from evlang.base.version import VERSION
from evlang.display.formats import render
from evlang.display.spelling import inline
from evlang.files.paths import File
from evlang.frontends import reference
from evlang.frontends.completion import EvlangCompleter
from evlang.frontends.console import Console, wants_colour
from evlang.frontends.highlighting import EvlangLexer
from evlang.frontends.transcript import LAST, remembering, replay_text
from evlang.language.interpreter import Interpreter
from evlang.language.parser import parse
from evlang.language.scripts import Script
from evlang.language.syntax_errors import Incomplete
from evlang.values.value import kind_of

COMMANDS = {
    ":help": "look up a topic, or list them",
    ":names": "list what is defined",
    ":digits": "set how many decimals print",
    ":load": "run a script here",
    ":save": "write the entries that worked as a script",
    ":reset": "forget every name",
    ":quit": "leave (or Ctrl-D)",
}
_KEYS = (
    "Tab completes, Ctrl-R searches the history, Alt-Enter adds a line, and `_` is the last result."
)
# The terminal's own colours, so that light and dark themes both work.
_STYLE = {
    "prompt": "ansibrightblack",
    "pygments.keyword": "ansimagenta",
    "pygments.keyword.declaration": "ansimagenta bold",
    "pygments.operator.word": "ansimagenta bold",
    "pygments.name.builtin": "ansiblue",
    "pygments.name.function": "ansiblue",
    "pygments.literal.number": "ansicyan",
    "pygments.literal.string": "ansigreen",
    "pygments.comment": "ansibrightblack",
}


class Repl:
    def __init__(self, console: Console) -> None:
        self.console, self.interpreter = console, Interpreter()
        self.entries: list[Script] = []
        self.saved: set[Path] = set()

    def run(self, first_script: str | None = None) -> int:
        session: PromptSession[str] = PromptSession(
            [("class:prompt", "ev> ")],
            multiline=True,
            prompt_continuation=lambda width, line, wraps: [
                ("class:prompt", "    " if wraps else "... ")
            ],
            lexer=PygmentsLexer(EvlangLexer),
            completer=EvlangCompleter(self.interpreter, COMMANDS),
            complete_while_typing=False,
            history=_history(),
            auto_suggest=AutoSuggestFromHistory() if wants_colour(sys.stdout) else None,
            enable_history_search=True,
            key_bindings=_key_bindings(),
            style=Style.from_dict(_STYLE),
            include_default_pygments_style=False,
            color_depth=None if wants_colour(sys.stdout) else ColorDepth.MONOCHROME,
        )
        self.console.write(f"evlang {VERSION}. Type :help for help, and :quit to leave.\n")
        if first_script:
            self.enter(f":load {first_script}")
        while True:
            try:
                text = session.prompt()
            except KeyboardInterrupt:
                continue
            except EOFError:
                return 0
            if text.strip() in (":quit", ":q", ":exit") or (
                text.strip() in ("quit", "exit") and text.strip() not in self.interpreter
            ):
                return 0
            self.enter(text)

    def enter(self, text: str) -> None:
        try:
            with as_messages():
                self._enter(text)
        except EvlangError as error:
            self.console.error(error)
        except KeyboardInterrupt:
            self.console.write("\rinterrupted; every name is as it was\n", sys.stderr)

    def _enter(self, text: str) -> None:
        if text.lstrip().startswith(":"):
            command, _, argument = text.strip().partition(" ")
            self._command(command, argument.strip().strip('"'))
        elif text.strip() == "help" and "help" not in self.interpreter:
            self._command(":help", "")
        else:
            if _continues(text) and LAST not in self.interpreter:
                raise EvlangError("there is no last result to continue from")
            self._execute(Script.of(_completed(text), "<entry>"))

    def _execute(self, script: Script) -> None:
        with self.interpreter.transaction():
            self.console.show(
                self.interpreter.execute(remembering(script, self.interpreter.scope)),
                self.interpreter,
            )
        self.entries += [script] if script.statements else []

    def _command(self, command: str, argument: str) -> None:
        if command in (":load", ":save", ":save!") and not argument:
            raise EvlangError(f"`{command}` needs a file", f"write `{command} work.ev`")
        if command == ":help":
            usage = "".join(f"{name:19}{about}\n" for name, about in COMMANDS.items())
            self.console.write(
                reference.help_text(argument) + ("" if argument else f"\n{usage}\n{_KEYS}\n")
            )
        elif command == ":names":
            self.console.write(self._names() + "\n")
        elif command == ":digits":
            if not (argument.isdecimal() and int(argument) <= 17):
                raise EvlangError(
                    "`:digits` takes a whole number from 0 to 17",
                    f"it is {self.console.digits} now",
                )
            self.console.digits = int(argument)
        elif command == ":load":
            self._execute(Script.load(File.named(argument)))
        elif command in (":save", ":save!"):
            self._save(File.named(argument), force=command == ":save!")
        elif command == ":reset":
            self.interpreter.reset()
            self.entries = []
        else:
            raise unknown("command", command, COMMANDS)

    def _names(self) -> str:
        rows = []
        for name, value in self.interpreter.scope.visible().items():
            text = inline(value, self.console.digits)
            rows.append(
                {
                    "name": name,
                    "kind": kind_of(value),
                    "value": text if len(text) <= 50 else text[:49] + "…",
                }
            )
        return render(rows, shorten=False) if rows else "nothing is defined yet"

    def _save(self, file: File, force: bool) -> None:
        if file.path.exists() and not force and file.path.resolve() not in self.saved:
            raise EvlangError(f"`{file.name}` exists", f"to replace it, write `:save! {file.name}`")
        text = replay_text(self.entries, file.path.parent, self.interpreter.scope)
        with file.replacing() as temporary:
            temporary.write_text(text, "utf-8")
        self.saved.add(file.path.resolve())
        self.console.write(f"saved {file.name}\n")


def _history() -> History:
    folder = platformdirs.user_state_path("evlang")
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "history").touch()
        return FileHistory(folder / "history")
    return InMemoryHistory()


def _continues(text: str) -> bool:
    return bool(re.match(r"(\s|#.*)*+\|>", text))


def _completed(text: str) -> str:
    """An entry that starts with `|>` continues from the last result."""
    return f"{LAST} {text.lstrip(' ')}" if _continues(text) else text


def _is_incomplete(text: str) -> bool:
    try:
        parse(_completed(text))
    except EvlangError as error:
        return isinstance(error, Incomplete)
    return False


def _key_bindings() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=~is_searching)
    def _(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
            return
        # A terminal without bracketed paste sends a script as keys, so look at those waiting.
        waiting = "".join(key.data for key in event.app.key_processor.input_queue).replace(
            "\r", "\n"
        )
        if _is_incomplete(buffer.text) or _continues(waiting):
            opens = buffer.document.current_line_before_cursor.rstrip().endswith(("{", "[", "("))
            buffer.newline(copy_margin=not waiting)
            if opens and not waiting:
                buffer.insert_text("  ")
        else:
            buffer.validate_and_handle()

    @keys.add("escape", "enter")
    def _(event: KeyPressEvent) -> None:
        event.current_buffer.newline()

    return keys
