"""The operators and functions on masses and sources."""
