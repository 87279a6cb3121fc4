"""The tables of webhooks and their deliveries."""

from sqlalchemy import JSON, Column, ForeignKey, Index, Table, Text

from fd_advisor.platform.store.columns import Instant, Serial, StoredMessage
from fd_advisor.platform.store.tables import metadata
from fd_advisor.webhooks.messages import Event

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("secret", Text, nullable=False),
    Column("events", JSON, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("disabled_at", Instant),
)


deliveries = Table(
    "deliveries",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("webhook_id", Text, ForeignKey("webhooks.id"), nullable=False, index=True),
    Column("event_id", Text, nullable=False),
    Column("event", StoredMessage(Event), nullable=False),
    Column("state", Text, nullable=False),
    Column("attempts", JSON, nullable=False),
    Column("touched_at", Instant, nullable=False),
    Index(None, "state", "touched_at"),
)
