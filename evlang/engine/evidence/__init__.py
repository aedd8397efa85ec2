"""Belief functions, batched over cases."""
