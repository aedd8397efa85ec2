"""Evidence about a class from measurements."""
