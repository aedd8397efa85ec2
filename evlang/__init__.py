"""evlang: a language for evidential reasoning.

Every operator and function of the language is also an attribute of this module, such as
`evlang.combine` and `evlang.pignistic`. __init__.pyi declares their types.
"""

import gc

_collecting = gc.isenabled()
gc.disable()  # importing makes many objects and no garbage, so collections only slow the start
try:
    from evlang.base.errors import EvlangError, LimitError
    from evlang.base.version import VERSION
    from evlang.display.formats import render
    from evlang.engine.evidence.mass import Mass
    from evlang.engine.evidence.sources import Sources
    from evlang.frontends import python
    from evlang.language.interpreter import Interpreter
    from evlang.library.evidence.frames import Frame
    from evlang.values.exchange import table_from_python as table
    from evlang.values.table import Table
finally:
    if _collecting:
        gc.enable()

__version__ = VERSION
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


def __getattr__(name: str) -> object:
    # Made on first use, which keeps start-up short.
    if name not in python.NAMES:
        raise AttributeError(f"module 'evlang' has no attribute '{name}'")
    return globals().setdefault(name, python.builtin(name))


def __dir__() -> list[str]:
    return [*__all__, *python.NAMES]


def load_ipython_extension(shell: object) -> None:
    """`%load_ext evlang` gives `%%ev` cells."""
    from evlang.frontends.notebook import Notebook

    Notebook(shell).register()
