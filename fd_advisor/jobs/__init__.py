"""Jobs and their conversations: accepted, queued, ended."""
