"""Rough sets: similarity, filling, reducts and decision rules."""
