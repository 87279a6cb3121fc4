"""Offers on deposits that mature soon."""
