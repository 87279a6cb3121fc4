"""Signed events, delivered to the bank's own systems."""
