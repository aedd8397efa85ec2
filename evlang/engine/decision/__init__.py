"""Weighting a table's criteria, and ranking its rows."""
