"""evlang: a language for evidential reasoning.

Every operator and function of the language is also an attribute of this module, such as
`evlang.combine` and `evlang.pignistic`.
"""

from typing import Any

from evlang.display.formats import render
from evlang.engine.errors import EvlangError, LimitError
from evlang.engine.evidence.frame import Frame
from evlang.engine.evidence.mass import Mass
from evlang.engine.evidence.sources import Sources
from evlang.engine.tables.exchange import table_from_python as table
from evlang.engine.tables.table import Table
from evlang.engine.values import Value
from evlang.language.interpreter import Interpreter
from evlang.library import FUNCTIONS, OPERATORS

__version__ = "0.1.0"
__all__ = [
    "EvlangError",
    "Frame",
    "Interpreter",
    "LimitError",
    "Mass",
    "Sources",
    "Table",
    "render",
    "table",
]

Value.render = render
_BUILTINS = {**FUNCTIONS, **OPERATORS}


def __getattr__(name: str) -> Any:
    # Not globals from the start, since `sum`, `len` and others would hide Python's own here.
    if name not in _BUILTINS:
        raise AttributeError(f"module 'evlang' has no attribute '{name}'")
    return globals().setdefault(name, _BUILTINS[name])


def __dir__() -> list[str]:
    return [*__all__, *_BUILTINS]


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext evlang` gives `%%ev` cells."""
    from evlang.frontends.notebook import Notebook

    shell.register_magic_function(Notebook(shell).run_cell, "line_cell", "ev")
