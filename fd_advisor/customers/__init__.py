"""Customers, their deposits, and importing them from the core."""
