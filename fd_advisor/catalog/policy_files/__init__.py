"""Reads a policy document into numbered clauses.

`markdown`, `word` and `pdf` each turn their format into `blocks`, which `clauses` then divides.
"""
