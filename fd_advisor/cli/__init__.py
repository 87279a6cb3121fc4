"""The fd-advisor command."""
