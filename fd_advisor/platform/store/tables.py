"""The metadata that every capability's tables share, and the platform's own tables."""

from sqlalchemy import (
    Column,
    MetaData,
    Table,
    Text,
)

from fd_advisor.platform.outbox_messages import WorkflowCall
from fd_advisor.platform.store.columns import Instant, Serial, StoredMessage

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
    }
)


idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    Column("caller", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("result", Text),
    Column("created_at", Instant, nullable=False),
)


outbox = Table(
    "outbox",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("errand", StoredMessage(WorkflowCall), nullable=False),
    sqlite_autoincrement=True,
)
