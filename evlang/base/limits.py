"""Every stated limit. docs/limits.md lists them, and a test keeps the two in step."""

import numpy as np

from evlang.base.errors import EvlangError, LimitError, Place

HYPOTHESES = 4_096
DENSE_HYPOTHESES = 20
DENSE_MASSES = 200_000_000
FOCAL_SETS = 2_000_000
PAIRS = 200_000_000
CHOICES = 2_000_000
CLOSURE = 2_048
LIST_LENGTH = 10_000_000
COMPREHENSION = 10_000_000
CASE_ITEMS = 50_000_000
HELD = 200_000_000
NESTING = 200
REDUCT_COLUMNS = 64
REDUCTS = 10_000
LISTED_PAIRS = 25_000_000
FILL_STEPS = 1_000_000
LEVELS = 100_000
FUZZY_TERMS = 1_000
POINTS = 1_000_000
STRUCTURE = 200_000
RULES = 10_000
TRAINING = 20_000_000
WORLDS = 65_536
CLIQUE_PAIRS = 4_000_000
DRAWN = 300
DPI = 600


def require(count: float, limit: int, what: str, instead: str) -> None:
    """Refuse `count` of `what` if it is past the limit."""
    if count > limit:
        amount = f"{count:,.0f}" if count < 1e15 else "over 10¹⁵"
        raise LimitError(f"{amount} {what} is past the limit of {limit:,}", instead)


class guarded:
    """Turns the ways in which a job can be too big into errors with a place."""

    def __init__(self, place: Place | None = None) -> None:
        self.place, self.floats = place, np.errstate(over="raise", under="ignore")

    def __enter__(self) -> None:
        self.floats.__enter__()

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.floats.__exit__(None, None, None)
        if error is None:
            return
        if isinstance(error, RecursionError):
            error = EvlangError(
                f"calls or values are nested deeper than the limit of about {NESTING}",
                "there is no recursion; use a comprehension",
            )
        elif isinstance(error, MemoryError):
            error = EvlangError("this needs more memory than there is", "split the data")
        elif isinstance(error, FloatingPointError | OverflowError):
            error = EvlangError("a number is too large to work with", "rescale the data")
        try:
            if isinstance(error, EvlangError):
                raise (error.at(self.place) if self.place else error) from None
        finally:
            del error, trace  # a cycle through this frame would keep the failed job's arrays
