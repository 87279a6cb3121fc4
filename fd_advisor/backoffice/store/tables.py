"""The table of the console's uploads."""

from sqlalchemy import Column, LargeBinary, Table, Text

from fd_advisor.platform.store.columns import Instant
from fd_advisor.platform.store.tables import metadata

uploads = Table(
    "console_uploads",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("file_name", Text, nullable=False),
    Column("accepted_preview", Text),
    Column("expires_at", Instant, nullable=False),
    Column("content", LargeBinary, nullable=False),
)
