"""The audit's table."""

from sqlalchemy import Column, Integer, Table, Text, UniqueConstraint

from fd_advisor.platform.store.columns import Instant
from fd_advisor.platform.store.tables import metadata

audit_entries = Table(
    "audit_entries",
    metadata,
    Column("case_id", Text, primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("step", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("actor", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("versions", Text),
    Column("output", Text, nullable=False),
    Column("hash", Text, nullable=False),
    UniqueConstraint("case_id", "step", "key"),
)
