"""Finds the clauses that answer an open question, or finds that none does."""

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

Vector = list[float]
