"""From text to results: parser, syntax tree, checker, interpreter and diagnostics."""
