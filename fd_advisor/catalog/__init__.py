"""What the bank publishes: its bank file, rate cards and policies."""
