"""What works on several kinds of value: numbers, lists, cases, files, `weight` and `rank`."""
