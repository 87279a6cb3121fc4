"""Chats, their messages and replies, and the codes that link them to customers."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_INSTANT = sa.DateTime(timezone=True)
_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "chats",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("is_group", sa.Boolean(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text()),
        sa.Column("linked_at", _INSTANT),
        sa.PrimaryKeyConstraint("id", name="pk_chats"),
        sa.ForeignKeyConstraint(["customer_id"], ["customers.id"], name="fk_chats_customer_id"),
        sa.UniqueConstraint(
            "channel", "address", "is_group", name="uq_chats_channel_address_is_group"
        ),
        sa.CheckConstraint(
            "customer_id IS NULL OR NOT is_group", name=op.f("ck_chats_groups_are_guests")
        ),
    )
    op.create_index("ix_chats_customer_id", "chats", ["customer_id"])
    op.create_table(
        "chat_messages",
        sa.Column("chat_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("job_id", sa.Text()),
        sa.Column("is_wrong_code", sa.Boolean(), nullable=False),
        sa.Column("received_at", _INSTANT, nullable=False),
        sa.PrimaryKeyConstraint("chat_id", "id", name="pk_chat_messages"),
        sa.ForeignKeyConstraint(["chat_id"], ["chats.id"], name="fk_chat_messages_chat_id"),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name="fk_chat_messages_job_id"),
        sa.UniqueConstraint("job_id", name="uq_chat_messages_job_id"),
    )
    op.create_table(
        "chat_codes",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("expires_at", _INSTANT, nullable=False),
        sa.PrimaryKeyConstraint("hash", name="pk_chat_codes"),
        sa.ForeignKeyConstraint(
            ["customer_id"], ["customers.id"], name="fk_chat_codes_customer_id"
        ),
    )
    op.create_index("ix_chat_codes_customer_id", "chat_codes", ["customer_id"])
    op.create_table(
        "chat_replies",
        sa.Column("serial", _SERIAL, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("chat_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("job_id", sa.Text()),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("sent_up_to", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("outcome", sa.Text()),
        sa.Column("created_at", _INSTANT, nullable=False),
        sa.Column("touched_at", _INSTANT, nullable=False),
        sa.PrimaryKeyConstraint("serial", name="pk_chat_replies"),
        sa.ForeignKeyConstraint(["chat_id"], ["chats.id"], name="fk_chat_replies_chat_id"),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name="fk_chat_replies_job_id"),
        sa.UniqueConstraint("id", name="uq_chat_replies_id"),
        sa.UniqueConstraint("job_id", "kind", name="uq_chat_replies_job_id_kind"),
    )
    op.create_index("ix_chat_replies_state_chat_id", "chat_replies", ["state", "chat_id"])
