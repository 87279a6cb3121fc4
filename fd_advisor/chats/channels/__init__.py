"""Chat providers, each behind the interface in `port`."""
