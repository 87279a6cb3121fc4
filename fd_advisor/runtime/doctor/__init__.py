"""Checks each dependency, and changes none."""
