"""Fuzzy variables and belief rules."""
