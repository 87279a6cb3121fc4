"""The append-only, hash-chained account of each case."""
