"""The embedded stack: Temporal, the worker and the API on one machine."""
