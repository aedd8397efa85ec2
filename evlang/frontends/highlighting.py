"""A Pygments lexer, for the REPL, `pygmentize` and Sphinx."""

from itertools import chain
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups, words
from pygments.token import (
    Comment,
    Keyword,
    Name,
    Number,
    Operator,
    Punctuation,
    String,
    Text,
    Whitespace,
)

from evlang.base.keywords import CLAUSES, DECLARATIONS, RESERVED
from evlang.library import FUNCTIONS, OPERATORS
from evlang.values.labels import WORD

_METHOD_FIRST = "|".join(name for name, operator in OPERATORS.items() if operator.method_first)
_CLAUSE_WORDS = "|".join(sorted({"is", *chain(*CLAUSES.values())}))
_CLAUSES = r"(?<=[\w\"}]\s)(" + _CLAUSE_WORDS + r")\b(?=\s+[\w\"{=])"


class EvlangLexer(RegexLexer):
    name = "evlang"
    url = ""
    aliases: ClassVar[list[str]] = ["evlang", "ev"]
    filenames: ClassVar[list[str]] = ["*.ev"]

    tokens: ClassVar[dict[str, Any]] = {
        "root": [
            (r"\s+", Whitespace),
            (r"#.*", Comment.Single),
            (r'"(?:[^"\\\n]|\\.)*"?', String),
            (r"\|>", Operator.Word),
            (r"(?=\|.*\|)", Text, "row"),
            (r"(\d+(\.\d+)?|\.\d+)([eE][+-]?\d+)?", Number),
            (rf"(\.)({WORD.pattern})", bygroups(Punctuation, Name.Attribute)),
            (rf"{WORD.pattern}(?=\s*:)", Name.Attribute),
            (
                rf"({'|'.join(DECLARATIONS)})" + r"(?=[ \t]+[\w\"{])",
                Keyword.Declaration,
            ),
            (rf"({_METHOD_FIRST}|using)([ \t]+)(\w+)", bygroups(Keyword, Whitespace, Name.Builtin)),
            (r"(def)([ \t]+)(\w+)", bygroups(Keyword.Declaration, Whitespace, Name.Function)),
            (words(("true", "false", "rest"), suffix=r"\b"), Keyword.Constant),
            (words(sorted(RESERVED), suffix=r"\b"), Keyword),
            (_CLAUSES, Keyword),
            (words(sorted(FUNCTIONS), suffix=r"(?=\()"), Name.Builtin),
            (WORD.pattern, Name),
            (r"[=!<>]=|[-+*/^<>=≤≥≠]", Operator),
            (r"[()\[\]{},:.]", Punctuation),
            (r".", Text),
        ],
        "row": [
            (r"\|(?!.*\|)", Punctuation, "#pop"),
            (r"\|", Punctuation),
            (r"(?<![\w.])\d+(\.\d+)?([eE][+-]?\d+)?(?!\w)", Number),
            (r"\w+|[^|\w]", Text),
        ],
    }
