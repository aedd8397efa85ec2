"""Evidence about many variables, computed locally on a join tree (Shenoy and Shafer)."""
