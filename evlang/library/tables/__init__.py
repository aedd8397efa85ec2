"""The operators and functions on tables."""
