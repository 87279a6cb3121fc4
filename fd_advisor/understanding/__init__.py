"""Turns a depositor's message into a structured question, by rules alone."""
