"""What any capability needs: the database, the clock, versioned messages and table files."""
