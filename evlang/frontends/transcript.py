"""The entries of a REPL that worked, and the script that replays them."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from evlang.engine.errors import EvlangError
from evlang.engine.labels import quoted
from evlang.language import syntax as s
from evlang.language.scripts import Script

LAST = "_"
_PATH_PLACES = {"read": 0, "save": 1, "plot": 1}

Edit = tuple[int, int, str]


def _result(script: Script) -> s.Show | s.Explain | s.Binding | None:
    """The statement whose value becomes `_`."""
    for statement in reversed(script.statements):
        if isinstance(statement, s.Binding | s.Explain):
            return statement
        if isinstance(statement, s.Show):
            value = statement.value
            if not (isinstance(value, s.Call) and value.function.name in ("save", "plot")):
                return statement
    return None


def remembering(script: Script) -> Script:
    """The script, changed to leave its last result in `_`."""
    statements: list[s.Statement] = []
    result = _result(script)
    for statement in script.statements:
        last = s.Name(statement.place, LAST)
        if statement is result and isinstance(result, s.Show):
            statements += [s.Binding(last.place, last, result.value), s.Show(last.place, last)]
        elif statement is result and isinstance(result, s.Binding):
            statements += [result, s.Binding(last.place, last, result.name)]
        elif statement is result and isinstance(result, s.Explain):
            statements += [result, s.Binding(last.place, last, result.value)]
        else:
            statements.append(statement)
    return script._replace(statements=tuple(statements))


def replay_text(entries: list[Script], folder: Path) -> str:
    """A script for `folder`. It binds `_` only where a later entry needs it."""
    texts, needed = [], False
    for script in reversed(entries):
        nodes = [node for statement in script.statements for node in s.walk(statement)]
        edits = [edit for node in nodes if (edit := _moved_path(node, script.folder, folder))]
        if (result := _result(script)) and needed:
            start = min(node.place.start for node in s.walk(result))
            end = result.place.end
            if isinstance(result, s.Show):
                edits += [(start, start, f"{LAST} = "), (end, end, f"\n{LAST}")]
            elif isinstance(result, s.Explain):
                explained = result.place.text[start:end].removeprefix("explain")
                edits.append((end, end, f"\n{LAST} ={explained}"))
            else:
                edits.append((end, end, f"\n{LAST} = {result.name.name}"))
        needed = (needed and not result) or any(
            type(node) is s.Name and node.name == LAST for node in nodes
        )
        text = script.statements[0].place.text
        for start, end, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        texts.append(text.strip("\n") + "\n")
    return "".join(reversed(texts))


def _moved_path(node: Any, old: Path, new: Path) -> Edit | None:
    """A written path counts from its script's folder, so it must change when that does."""
    if isinstance(node, s.Use):
        place, path, prefix = node.place, node.path, "use "
    elif isinstance(node, s.Call) and node.function.name in _PATH_PLACES:
        given = [
            *node.arguments[_PATH_PLACES[node.function.name] :],
            *(o.value for o in node.options if o.name == "path"),
        ]
        if not given:
            return None
        if not isinstance(given[0], s.Constant) or not isinstance(given[0].value, str):
            if old.resolve() != new.resolve():
                raise EvlangError(
                    "this path is computed, so it cannot be made to count from another folder",
                    "save the script in the folder that the path counts from",
                ).at(given[0].place)
            return None
        (place, path), prefix = given[0], ""
    else:
        return None
    if os.path.isabs(os.path.expanduser(path)) or old.resolve() == new.resolve():
        return None
    return (
        place.start,
        place.end,
        prefix + quoted(Path(os.path.relpath(old.resolve() / path, new.resolve())).as_posix()),
    )
