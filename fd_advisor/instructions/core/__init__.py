"""The port through which renewals are booked, and its three adapters."""
