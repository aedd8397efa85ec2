"""The values that no theory owns: labels, columns, tables, and cases with their failures."""
