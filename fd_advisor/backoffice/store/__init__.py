"""Its tables, and the queries on them."""
