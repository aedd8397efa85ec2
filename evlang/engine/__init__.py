"""The mathematics, on NumPy arrays. Knows no syntax, file or terminal."""
