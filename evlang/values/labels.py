"""Labels (hypotheses, keys, column names) and sets of them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal

from evlang.base.errors import EvlangError
from evlang.values.value import Object, Value, is_number

Label = str | float

# Python's \w leaves out the combining marks that many scripts spell words with.
WORD = re.compile(r"[^\W\d][\w\u0300-\u036f\u0900-\u0eff′]*")


def number_text(number: float) -> str:
    """The shortest text that reads back as this number."""
    return repr(float(number)).removesuffix(".0")


def decimal_places(number: float) -> int:
    """How many its shortest text has: 2 for 0.25, 0 for 300, and −20 for 1e20."""
    return -int(Decimal(number_text(number)).as_tuple().exponent)


def label_text(label: object) -> str:
    if isinstance(label, str):
        return label
    if isinstance(label, bool):
        return "true" if label else "false"
    if isinstance(label, int | float):
        return number_text(label)
    if isinstance(label, list):
        return "[" + ", ".join(map(label_text, label)) + "]"
    return "*" if label is None else str(label)


def quoted(text: str) -> str:
    escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
    return '"' + text.translate(str.maketrans(escapes)) + '"'


def label_source(label: object) -> str:
    """A label as a script would spell it."""
    if isinstance(label, str) and not WORD.fullmatch(label):
        return quoted(label)
    return label_text(label)


def folded(name: str) -> str:
    """A name without the differences that people do not see."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def match(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that is `name`: exactly, or else ignoring case and outer spaces."""
    if name in names:
        return name
    alike = [other for other in names if folded(other) == folded(name)]
    if len(alike) > 1:
        raise EvlangError(
            f"`{name}` could be `{alike[0]}` or `{alike[1]}`", "spell it exactly as one of them"
        )
    return alike[0] if alike else None


class LabelSet(Object):
    """A set of labels that keeps the order written."""

    kind = "a set"

    def __init__(self, members: Iterable[Value] = ()) -> None:
        self.members = tuple(dict.fromkeys(members))

    def __iter__(self) -> Iterator[Value]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LabelSet | set | frozenset) and set(self.members) == set(other)

    def __hash__(self) -> int:
        return hash(frozenset(self.members))

    def __repr__(self) -> str:
        return "{" + ", ".join(map(label_source, self.members)) + "}"


class WholeFrame(LabelSet):
    """A frame's hypotheses, which print as `*`."""

    def __repr__(self) -> str:
        return "*"


def are_labels(items: Iterable[Value]) -> bool:
    return all(isinstance(item, str) or is_number(item) for item in items)


def width(text: str) -> int:
    """How many columns of a terminal the text takes."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(int(wcswidth(text)), 0)


_SETTING = re.compile(
    r"\s*(?:(direction)|(?:criteri\w+ )?weights?|权重)(?: ?[(（].*[)）])?[:：]?\s*", re.I
)


def setting_named(label: str) -> str | None:
    """`weight` or `direction`, if a row with this key gives that for the criteria."""
    return (found := _SETTING.fullmatch(label)) and ("direction" if found[1] else "weight")
