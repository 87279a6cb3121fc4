"""Customers and deposits as a core system exports them."""
