"""The words of the language. A test holds the grammar to these lists."""

DECLARATIONS = (
    "frame",
    "mass",
    "sources",
    "table",
    "matter",
    "fuzzy",
    "rules",
    "assessment",
    "network",
)
STATEMENT_WORDS = (*DECLARATIONS, "def", "assert", "explain", "use")
CLAUSES = {
    "mass": ("on", "normalized"),
    "sources": ("on", "case", "normalized", "incomplete"),
    "table": ("key", "decision", "cost", "benefit"),
    "fuzzy": ("in",),
    "rules": ("on",),
}
"""The clauses that each declaration takes."""
RESERVED = frozenset(
    {"combine", "modify", "weight", "fill", "reduce", "rank", "learn", "infer"}
    | {"if", "then", "else", "for", "in", "and", "or", "not", "with", "using", "from", "within"}
    | {"def", "assert", "explain", "use", "true", "false", "rest"}
)
"""These cannot be names."""
