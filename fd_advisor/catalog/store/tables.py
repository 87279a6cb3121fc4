"""The tables of what the bank has published."""

from sqlalchemy import Column, Date, ForeignKey, Integer, Table, Text, UniqueConstraint

from fd_advisor.catalog.messages import ChangeSummary, StoredRules
from fd_advisor.platform.store.columns import Instant, Serial, StoredMessage
from fd_advisor.platform.store.tables import metadata

catalog_head = Table(
    "catalog_head",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("revision", Integer, nullable=False),
)


catalog_changes = Table(
    "catalog_changes",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("state", Text, nullable=False),
    Column("summary", StoredMessage(ChangeSummary), nullable=False),
    Column("base_revision", Integer, nullable=False),
    Column("proposed_by", Text, nullable=False),
    Column("proposed_at", Instant, nullable=False),
    Column("decided_by", Text),
    Column("decided_at", Instant),
)


catalog_documents = Table(
    "catalog_documents",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("change_id", Text, ForeignKey("catalog_changes.id"), nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("effective_from", Date, nullable=False),
    Column("content", Text, nullable=False),
    Column("version", Integer),
    Column("published_revision", Integer),
    Column("withdrawn_revision", Integer),
    Column("withdrawal_reason", Text),
    UniqueConstraint("kind", "name", "version"),
)


tax_rules = Table(
    "tax_rules",
    metadata,
    Column("version", Text, primary_key=True),
    Column("content", StoredMessage(StoredRules), nullable=False),
)


card_uses = Table(
    "card_uses",
    metadata,
    Column("document_id", Serial, ForeignKey("catalog_documents.id"), primary_key=True),
    Column("job_id", Text, ForeignKey("jobs.id"), primary_key=True),
)
