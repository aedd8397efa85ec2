"""The evidential reasoning approach to assessment (Yang and Xu 2002)."""
