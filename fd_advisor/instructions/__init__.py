"""Renewals: terms, consent, approval and booking, and the connectors to the core."""
