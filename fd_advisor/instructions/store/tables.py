"""The tables of renewals and of what they booked."""

from sqlalchemy import Column, Date, ForeignKey, Index, Table, Text, text

from fd_advisor.instructions.messages import StoredRenewal
from fd_advisor.platform.store.columns import Exact, Instant, Serial, StoredMessage
from fd_advisor.platform.store.tables import metadata

_HOLDS_ITS_DEPOSIT = text("state NOT IN ('rejected', 'expired', 'cancelled', 'failed')")


renewals = Table(
    "renewals",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("deposit_id", Text, ForeignKey("deposits.id"), nullable=False, index=True),
    Column("matures_on", Date, nullable=False),
    Column("job_id", Text, ForeignKey("jobs.id"), nullable=False, index=True),
    Column("branch", Text),
    Column("state", Text, nullable=False),
    Column("deadline", Instant),
    Column("due_at", Instant, index=True),
    Column("due_since", Instant, index=True),
    Column("outcome_unknown_since", Instant, index=True),
    Column("document", StoredMessage(StoredRenewal), nullable=False),
    Index(None, "state", "serial"),
    Index(
        "ix_renewals_one_for_each_maturity",
        "deposit_id",
        "matures_on",
        unique=True,
        sqlite_where=_HOLDS_ITS_DEPOSIT,
        postgresql_where=_HOLDS_ITS_DEPOSIT,
    ),
)


ledger_bookings = Table(
    "ledger_bookings",
    metadata,
    Column("renewal_id", Text, primary_key=True),
    Column("deposit_id", Text, ForeignKey("deposits.id"), nullable=False, unique=True),
    Column("booked_at", Instant, nullable=False),
)


booked_deposits = Table(
    "booked_deposits",
    metadata,
    Column("deposit_id", Text, ForeignKey("deposits.id"), primary_key=True),
    Column("renewal_id", Text, ForeignKey("renewals.id"), nullable=False),
    Column("reference", Text, nullable=False),
    Column("booked_at", Instant, nullable=False),
    Column("estimated_proceeds", Exact, index=True),
)
