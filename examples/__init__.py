"""The example scripts and their data, shipped as `evlang.examples`."""
