"""The table of maturity offers."""

from sqlalchemy import Column, Date, ForeignKey, Table, Text

from fd_advisor.platform.store.tables import metadata

offers = Table(
    "offers",
    metadata,
    Column("deposit_id", Text, ForeignKey("deposits.id"), primary_key=True),
    Column("matures_on", Date, primary_key=True),
    Column("job_id", Text, ForeignKey("jobs.id"), nullable=False),
    Column("run_id", Text, nullable=False, index=True),
)
