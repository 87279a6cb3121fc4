"""Who holds a chat, when its messages were sent, and what became of each part of a reply."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_INSTANT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("chats", sa.Column("identity", sa.Text()))
    op.add_column("chats", sa.Column("holder_changed_at", _INSTANT))
    op.add_column("chat_messages", sa.Column("sent_at", _INSTANT))
    op.add_column("chat_replies", sa.Column("resend_at", _INSTANT))
    op.create_table(
        "chat_reply_parts",
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("provider_id", sa.Text(), nullable=False),
        sa.Column("reply_id", sa.Text()),
        sa.Column("starts_at", sa.Integer()),
        sa.Column("failure", sa.Text()),
        sa.Column("is_final", sa.Boolean()),
        sa.PrimaryKeyConstraint("channel", "provider_id", name="pk_chat_reply_parts"),
        sa.ForeignKeyConstraint(
            ["reply_id"], ["chat_replies.id"], name="fk_chat_reply_parts_reply_id"
        ),
    )
