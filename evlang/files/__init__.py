"""Cells, and the files that hold them."""
