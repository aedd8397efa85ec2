"""The ways in: command line, REPL, notebook and batch. All are thin, on one Interpreter."""
