"""Every operator, method and function, each declared once. Importing a module registers them."""

from evlang.library import (  # noqa: F401
    combination,
    compare,
    evidence,
    files,
    inference,
    lists,
    modification,
    numbers,
    ranking,
    results,
    roughsets,
    source_weights,
    table_methods,
    tables,
    terms,
    validation,
)
from evlang.library.registry import FUNCTIONS, OPERATORS

__all__ = ["FUNCTIONS", "OPERATORS"]
