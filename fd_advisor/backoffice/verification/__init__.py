"""Finds tampering: in a case's chain, between a row and its audit, and across the record."""
