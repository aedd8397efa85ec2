"""The entries of a REPL that worked, and the script that replays them."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from evlang.base.errors import EvlangError
from evlang.language import syntax as s
from evlang.language.checker import file_argument
from evlang.language.scripts import Script
from evlang.library import FUNCTIONS
from evlang.runtime.calls import Routine
from evlang.runtime.signatures import Signature
from evlang.values.labels import quoted
from evlang.values.value import Value

LAST = "_"

Edit = tuple[int, int, str]


def _result(script: Script, names: Mapping[str, Value]) -> s.Show | s.Explain | s.Binding | None:
    """The statement whose value becomes `_`."""
    for statement in reversed(script.statements):
        if isinstance(statement, s.Binding | s.Explain):
            return statement
        if isinstance(statement, s.Show):
            signature = _signature(statement.value, names)
            if not (signature and signature.writes):
                return statement
    return None


def _signature(node: s.Node, names: Mapping[str, Value]) -> Signature | None:
    """That of the function which a node calls, if it is a call."""
    if not isinstance(node, s.Call):
        return None
    own = names.get(node.function.name)
    function = own if isinstance(own, Routine) else FUNCTIONS.get(node.function.name)
    return function.signature if function else None


def remembering(script: Script, names: Mapping[str, Value]) -> Script:
    """The script, changed to leave its last result in `_`."""
    statements: list[s.Statement] = []
    result = _result(script, names)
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


def replay_text(entries: list[Script], folder: Path, names: Mapping[str, Value]) -> str:
    """A script for `folder`. It binds `_` only where a later entry needs it."""
    texts, needed = [], False
    for script in reversed(entries):
        nodes = [node for statement in script.statements for node in s.walk(statement)]
        edits = [
            edit for node in nodes if (edit := _moved_path(node, script.folder, folder, names))
        ]
        if (result := _result(script, names)) and needed:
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


def _moved_path(node: s.Node, old: Path, new: Path, names: Mapping[str, Value]) -> Edit | None:
    """A written path counts from its script's folder, so it must change when that does."""
    if isinstance(node, s.Use):
        place, path, prefix = node.place, node.path, "use "
    elif isinstance(node, s.Call) and (signature := _signature(node, names)):
        if not (given := file_argument(node, signature)):
            return None
        if not isinstance(given, s.Constant) or not isinstance(given.value, str):
            if old.resolve() != new.resolve():
                raise EvlangError(
                    "this path is computed, so it cannot be made to count from another folder",
                    "save the script in the folder that the path counts from",
                ).at(given.place)
            return None
        place, path, prefix = given.place, given.value, ""
    else:
        return None
    if os.path.isabs(os.path.expanduser(path)) or old.resolve() == new.resolve():
        return None
    return (
        place.start,
        place.end,
        prefix + quoted(Path(os.path.relpath(old.resolve() / path, new.resolve())).as_posix()),
    )
