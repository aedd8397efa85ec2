"""Matter-element grading (Li, Wang and Qi 2011)."""
