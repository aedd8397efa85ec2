"""`learn`, `infer`, and the functions on models."""
