"""Compares accepted work with its outcomes and with Temporal."""
