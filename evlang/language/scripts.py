"""A parsed script, and the changes that the command line makes to it."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from evlang.base.errors import EvlangError, Place, suggest
from evlang.files.paths import File
from evlang.language import syntax as s
from evlang.language.parser import parse
from evlang.values.labels import quoted


def script_text(file: File) -> str:
    return file.text("utf-8", "save the script as UTF-8")


class Script(NamedTuple):
    statements: tuple[s.Statement, ...]
    folder: Path
    """Where its paths count from."""
    path: Path | None = None

    @staticmethod
    def of(text: str, name: str = "<script>", folder: Path = Path()) -> Script:
        return Script(parse(text, name), folder)

    @staticmethod
    def load(file: File) -> Script:
        return Script(parse(script_text(file), file.name), file.path.parent, file.path.resolve())

    def setting(self, name: str, expression: str, folder: Path) -> Script:
        """With another right side for the statement that first defines `name`."""
        origin = f"<--set {name}>"
        given = parse(expression, origin)
        if len(given) != 1 or not isinstance(given[0], s.Show):
            raise EvlangError(f"`--set {name}=…` takes one expression").at(
                Place(origin, expression, 0, len(expression))
            )
        return self._replacing(name, given[0].value, folder)

    def reading(self, name: str, file: str, folder: Path) -> Script:
        text = f"read({quoted(file)})"
        (call,) = parse(text, f"<--data {name}>")
        assert isinstance(call, s.Show)
        return self._replacing(name, call.value, folder)

    def _replacing(self, name: str, value: s.Expression, folder: Path) -> Script:
        statements = list(self.statements)
        for position, statement in enumerate(statements):
            if isinstance(statement, s.Binding) and statement.name.name == name:
                if isinstance(statement.value, s.RulesOf | s.NetworkOf):
                    raise EvlangError(
                        f"the {statement.keyword} `{name}` cannot be replaced from the command line"
                    )
                plain = statement.keyword == "mass" and isinstance(value, s.Record | s.Entries)
                statements[position] = statement._replace(
                    value=value if plain else s.FromCommandLine(value.place, value, folder)
                )
                return self._replace(statements=tuple(statements))
        names = [
            statement.name.name for statement in statements if isinstance(statement, s.Binding)
        ]
        raise EvlangError(
            f"the script has no statement that defines `{name}`",
            suggest(name, dict.fromkeys(names)),
        )


def load_used(use: s.Use, folder: Path, users: tuple[Path, ...]) -> Script:
    """The script that a `use` names. `users` are the scripts on the way to it."""
    try:
        file = File.named(use.path, folder)
        if (path := file.path.resolve()) in users:
            chain = " → ".join(script.name for script in (*users[users.index(path) :], path))
            raise EvlangError(
                f"scripts use each other in a cycle: {chain}",
                "move what they share into a third script",
            )
        return Script.load(file)
    except EvlangError as error:
        raise error.at(use.place) from None
