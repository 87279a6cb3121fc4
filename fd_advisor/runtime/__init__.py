"""Settings, wiring and the connection to Temporal."""
