"""Loading customers and deposits from the bank's core system."""
