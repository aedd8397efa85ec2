"""Decision tables: rough sets, filling, weighting and ranking."""
