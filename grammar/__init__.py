"""The Lark grammar, shipped as `evlang.grammar`."""
