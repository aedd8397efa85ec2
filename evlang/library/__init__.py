"""Every operator, method and function, each declared once. Importing a module registers them."""

from importlib import import_module

from evlang.runtime.registry import FUNCTIONS, OPERATORS

# In the order of the reference. An operator's first method for a kind of operand is its default.
_MODULES = {
    "evidence": ("combine", "modify", "measures", "compare", "time"),
    "general": (
        "numbers",
        "lists",
        "statistics",
        "sets",
        "labels",
        "files",
        "weight",
        "rank",
        "results",
        "cases",
    ),
    "tables": ("rows_and_columns", "reshaping", "fill", "reduce", "rough_sets"),
    "models": ("learn", "grading", "infer", "networks", "inspection", "validation", "terms"),
}
for _folder, _names in _MODULES.items():
    for _name in _names:
        import_module(f"{__name__}.{_folder}.{_name}")

__all__ = ["FUNCTIONS", "OPERATORS"]
