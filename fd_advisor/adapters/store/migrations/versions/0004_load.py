"""Each job's place in its caller's queue, and the workers that are running."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_INSTANT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("jobs", sa.Column("caller", sa.Text(), nullable=False, server_default=""))
    op.add_column("jobs", sa.Column("turn", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column(
        "jobs", sa.Column("by_mailbox", sa.Boolean(), nullable=False, server_default=sa.true())
    )
    op.add_column("jobs", sa.Column("released_at", _INSTANT, nullable=True))
    unended = sa.text("ended_at IS NULL")
    op.create_index(
        "ix_jobs_queue", "jobs", ["caller", "turn"], sqlite_where=unended, postgresql_where=unended
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("slots", sa.Integer(), nullable=False),
        sa.Column("expires_at", _INSTANT, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_workers")),
    )
