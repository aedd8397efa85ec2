"""Every stated limit. docs/limits.md lists them, and a test keeps the two in step."""

from collections.abc import Iterator
from contextlib import contextmanager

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


@contextmanager
def guarded(place: Place | None = None) -> Iterator[None]:
    """Turn the ways in which a job can be too big into errors with a place."""
    try:
        try:
            with np.errstate(over="raise", under="ignore"):
                yield
        except RecursionError:
            raise EvlangError(
                f"calls or values are nested deeper than the limit of about {NESTING}",
                "there is no recursion; use a comprehension",
            ) from None
        except MemoryError:
            raise EvlangError("this needs more memory than there is", "split the data") from None
        except (FloatingPointError, OverflowError):
            raise EvlangError("a number is too large to work with", "rescale the data") from None
    except EvlangError as error:
        raise (error.at(place) if place else error) from None
