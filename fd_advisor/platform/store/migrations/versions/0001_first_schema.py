"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_INSTANT = sa.DateTime(timezone=True)
_EXACT = sa.Numeric().with_variant(sa.Text(), "sqlite")
_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _create_tables()
    op.execute("INSERT INTO catalog_head (id, revision) VALUES (1, 0)")
    _forbid("audit_entries", "UPDATE", "DELETE")
    _forbid("catalog_documents", "UPDATE OF kind, name, effective_from, content", "DELETE")


def _forbid(table: str, *events: str) -> None:
    for event in events:
        trigger = f"{table}_no_{event.split()[0].lower()}"
        message = f"{table} is append-only"
        if op.get_bind().dialect.name == "sqlite":
            action = f"BEGIN SELECT RAISE(ABORT, '{message}'); END"
        else:
            op.execute(
                f"CREATE FUNCTION {trigger}() RETURNS trigger LANGUAGE plpgsql AS "
                f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{message}'; END $$"
            )
            action = f"EXECUTE FUNCTION {trigger}()"
        op.execute(f"CREATE TRIGGER {trigger} BEFORE {event} ON {table} FOR EACH ROW {action}")


def _create_tables() -> None:
    op.create_table(
        "api_keys",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("secret_hash", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("created_at", _INSTANT, nullable=False),
        sa.Column("revoked_at", _INSTANT, nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_api_keys")),
        sa.UniqueConstraint("secret_hash", name=op.f("uq_api_keys_secret_hash")),
    )
    op.create_table(
        "audit_entries",
        sa.Column("case_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("step", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("at", _INSTANT, nullable=False),
        sa.Column("versions", sa.Text(), nullable=True),
        sa.Column("output", sa.Text(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("case_id", "position", name=op.f("pk_audit_entries")),
        sa.UniqueConstraint(
            "case_id", "step", "key", name=op.f("uq_audit_entries_case_id_step_key")
        ),
    )
    op.create_table(
        "catalog_changes",
        sa.Column("serial", _SERIAL, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("base_revision", sa.Integer(), nullable=False),
        sa.Column("proposed_by", sa.Text(), nullable=False),
        sa.Column("proposed_at", _INSTANT, nullable=False),
        sa.Column("decided_by", sa.Text(), nullable=True),
        sa.Column("decided_at", _INSTANT, nullable=True),
        sa.PrimaryKeyConstraint("serial", name=op.f("pk_catalog_changes")),
        sa.UniqueConstraint("id", name=op.f("uq_catalog_changes_id")),
    )
    op.create_table(
        "catalog_head",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_catalog_head")),
    )
    op.create_table(
        "customers",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("birth_date", sa.Date(), nullable=True),
        sa.Column("holder_type", sa.Text(), nullable=False),
        sa.Column("residency", sa.Text(), nullable=False),
        sa.Column("has_pan", sa.Boolean(), nullable=False),
        sa.Column("declared_years", sa.JSON(), nullable=False),
        sa.Column("other_interest", _EXACT, nullable=False),
        sa.Column("opted_out", sa.Boolean(), nullable=False),
        sa.Column("frozen", sa.Boolean(), nullable=False),
        sa.Column("deceased", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_customers")),
    )
    op.create_table(
        "idempotency_keys",
        sa.Column("caller", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("result", sa.Text(), nullable=True),
        sa.Column("created_at", _INSTANT, nullable=False),
        sa.PrimaryKeyConstraint("caller", "key", name=op.f("pk_idempotency_keys")),
    )
    op.create_table(
        "outbox",
        sa.Column("id", _SERIAL, nullable=False),
        sa.Column("errand", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_outbox")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "tax_rules",
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("version", name=op.f("pk_tax_rules")),
    )
    op.create_table(
        "webhooks",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.Column("events", sa.JSON(), nullable=False),
        sa.Column("created_at", _INSTANT, nullable=False),
        sa.Column("disabled_at", _INSTANT, nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_webhooks")),
    )
    op.create_table(
        "catalog_documents",
        sa.Column("id", _SERIAL, nullable=False),
        sa.Column("change_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("effective_from", sa.Date(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=True),
        sa.Column("published_revision", sa.Integer(), nullable=True),
        sa.Column("withdrawn_revision", sa.Integer(), nullable=True),
        sa.Column("withdrawal_reason", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["change_id"], ["catalog_changes.id"], name=op.f("fk_catalog_documents_change_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_catalog_documents")),
        sa.UniqueConstraint(
            "kind", "name", "version", name=op.f("uq_catalog_documents_kind_name_version")
        ),
    )
    op.create_index(
        op.f("ix_catalog_documents_change_id"), "catalog_documents", ["change_id"], unique=False
    )
    op.create_table(
        "conversations",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=True),
        sa.Column("last_number", sa.Integer(), nullable=False),
        sa.Column("so_far", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["customer_id"], ["customers.id"], name=op.f("fk_conversations_customer_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_conversations")),
    )
    op.create_table(
        "deliveries",
        sa.Column("serial", _SERIAL, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("webhook_id", sa.Text(), nullable=False),
        sa.Column("event_id", sa.Text(), nullable=False),
        sa.Column("event", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("attempts", sa.JSON(), nullable=False),
        sa.Column("touched_at", _INSTANT, nullable=False),
        sa.ForeignKeyConstraint(
            ["webhook_id"], ["webhooks.id"], name=op.f("fk_deliveries_webhook_id")
        ),
        sa.PrimaryKeyConstraint("serial", name=op.f("pk_deliveries")),
        sa.UniqueConstraint("id", name=op.f("uq_deliveries_id")),
    )
    op.create_index(
        op.f("ix_deliveries_state_touched_at"), "deliveries", ["state", "touched_at"], unique=False
    )
    op.create_index(op.f("ix_deliveries_webhook_id"), "deliveries", ["webhook_id"], unique=False)
    op.create_table(
        "deposits",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("product", sa.Text(), nullable=False),
        sa.Column("currency", sa.Text(), nullable=False),
        sa.Column("principal", _EXACT, nullable=False),
        sa.Column("rate", _EXACT, nullable=False),
        sa.Column("booked_on", sa.Date(), nullable=False),
        sa.Column("tenure", sa.Text(), nullable=False),
        sa.Column("payout", sa.Text(), nullable=False),
        sa.Column("matures_on", sa.Date(), nullable=False),
        sa.Column("proceeds", _EXACT, nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("standing_instruction", sa.Text(), nullable=False),
        sa.Column("mandate", sa.Text(), nullable=False),
        sa.Column("nominee", sa.Text(), nullable=True),
        sa.Column("payout_account", sa.Text(), nullable=True),
        sa.Column("branch", sa.Text(), nullable=True),
        sa.Column("pledged", sa.Boolean(), nullable=False),
        sa.Column("frozen", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_id"], ["customers.id"], name=op.f("fk_deposits_customer_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_deposits")),
    )
    op.create_index(op.f("ix_deposits_customer_id"), "deposits", ["customer_id"], unique=False)
    op.create_index(op.f("ix_deposits_product"), "deposits", ["product"], unique=False)
    op.create_index(
        op.f("ix_deposits_status_matures_on_id"),
        "deposits",
        ["status", "matures_on", "id"],
        unique=False,
    )
    op.create_table(
        "jobs",
        sa.Column("serial", _SERIAL, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=True),
        sa.Column("request", sa.Text(), nullable=False),
        sa.Column("phase", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=True),
        sa.Column("clarification", sa.Text(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("submitted_by", sa.Text(), nullable=False),
        sa.Column("accepted_at", _INSTANT, nullable=False),
        sa.Column("ended_at", _INSTANT, nullable=True),
        sa.CheckConstraint(
            "(phase = 'failed') = (error IS NOT NULL)", name=op.f("ck_jobs_explained")
        ),
        sa.CheckConstraint(
            "(phase = 'finished') = (answer IS NOT NULL)", name=op.f("ck_jobs_answered")
        ),
        sa.CheckConstraint(
            "(phase = 'needs_clarification') = (clarification IS NOT NULL)",
            name=op.f("ck_jobs_asked"),
        ),
        sa.CheckConstraint(
            "(phase IN ('finished', 'needs_clarification', 'failed', 'cancelled'))"
            " = (ended_at IS NOT NULL)",
            name=op.f("ck_jobs_ended"),
        ),
        sa.ForeignKeyConstraint(
            ["conversation_id"], ["conversations.id"], name=op.f("fk_jobs_conversation_id")
        ),
        sa.ForeignKeyConstraint(
            ["customer_id"], ["customers.id"], name=op.f("fk_jobs_customer_id")
        ),
        sa.PrimaryKeyConstraint("serial", name=op.f("pk_jobs")),
        sa.UniqueConstraint(
            "conversation_id", "number", name=op.f("uq_jobs_conversation_id_number")
        ),
        sa.UniqueConstraint("id", name=op.f("uq_jobs_id")),
    )
    op.create_index(
        op.f("ix_jobs_customer_id_serial"), "jobs", ["customer_id", "serial"], unique=False
    )
    op.create_index(op.f("ix_jobs_phase_serial"), "jobs", ["phase", "serial"], unique=False)
    op.create_index(
        "ix_jobs_unended",
        "jobs",
        ["conversation_id", "number"],
        unique=False,
        sqlite_where=sa.text("ended_at IS NULL"),
        postgresql_where=sa.text("ended_at IS NULL"),
    )
    op.create_table(
        "joint_holders",
        sa.Column("deposit_id", sa.Text(), nullable=False),
        sa.Column("place", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["customer_id"], ["customers.id"], name=op.f("fk_joint_holders_customer_id")
        ),
        sa.ForeignKeyConstraint(
            ["deposit_id"], ["deposits.id"], name=op.f("fk_joint_holders_deposit_id")
        ),
        sa.PrimaryKeyConstraint("deposit_id", "place", name=op.f("pk_joint_holders")),
    )
    op.create_index(
        op.f("ix_joint_holders_customer_id"), "joint_holders", ["customer_id"], unique=False
    )
    op.create_table(
        "ledger_bookings",
        sa.Column("renewal_id", sa.Text(), nullable=False),
        sa.Column("deposit_id", sa.Text(), nullable=False),
        sa.Column("booked_at", _INSTANT, nullable=False),
        sa.ForeignKeyConstraint(
            ["deposit_id"], ["deposits.id"], name=op.f("fk_ledger_bookings_deposit_id")
        ),
        sa.PrimaryKeyConstraint("renewal_id", name=op.f("pk_ledger_bookings")),
        sa.UniqueConstraint("deposit_id", name=op.f("uq_ledger_bookings_deposit_id")),
    )
    op.create_table(
        "card_uses",
        sa.Column("document_id", _SERIAL, nullable=False),
        sa.Column("job_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"], ["catalog_documents.id"], name=op.f("fk_card_uses_document_id")
        ),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name=op.f("fk_card_uses_job_id")),
        sa.PrimaryKeyConstraint("document_id", "job_id", name=op.f("pk_card_uses")),
    )
    op.create_table(
        "offers",
        sa.Column("deposit_id", sa.Text(), nullable=False),
        sa.Column("matures_on", sa.Date(), nullable=False),
        sa.Column("job_id", sa.Text(), nullable=False),
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["deposit_id"], ["deposits.id"], name=op.f("fk_offers_deposit_id")),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name=op.f("fk_offers_job_id")),
        sa.PrimaryKeyConstraint("deposit_id", "matures_on", name=op.f("pk_offers")),
    )
    op.create_index(op.f("ix_offers_run_id"), "offers", ["run_id"], unique=False)
    op.create_table(
        "renewals",
        sa.Column("serial", _SERIAL, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("deposit_id", sa.Text(), nullable=False),
        sa.Column("matures_on", sa.Date(), nullable=False),
        sa.Column("job_id", sa.Text(), nullable=False),
        sa.Column("branch", sa.Text(), nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("deadline", _INSTANT, nullable=True),
        sa.Column("due_at", _INSTANT, nullable=True),
        sa.Column("outcome_unknown_since", _INSTANT, nullable=True),
        sa.Column("document", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["deposit_id"], ["deposits.id"], name=op.f("fk_renewals_deposit_id")
        ),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name=op.f("fk_renewals_job_id")),
        sa.PrimaryKeyConstraint("serial", name=op.f("pk_renewals")),
        sa.UniqueConstraint("id", name=op.f("uq_renewals_id")),
    )
    op.create_index(op.f("ix_renewals_deposit_id"), "renewals", ["deposit_id"], unique=False)
    op.create_index(op.f("ix_renewals_due_at"), "renewals", ["due_at"], unique=False)
    op.create_index(op.f("ix_renewals_job_id"), "renewals", ["job_id"], unique=False)
    op.create_index(
        "ix_renewals_one_for_each_maturity",
        "renewals",
        ["deposit_id", "matures_on"],
        unique=True,
        sqlite_where=sa.text("state NOT IN ('rejected', 'expired', 'cancelled', 'failed')"),
        postgresql_where=sa.text("state NOT IN ('rejected', 'expired', 'cancelled', 'failed')"),
    )
    op.create_index(
        op.f("ix_renewals_outcome_unknown_since"),
        "renewals",
        ["outcome_unknown_since"],
        unique=False,
    )
    op.create_index(op.f("ix_renewals_state_serial"), "renewals", ["state", "serial"], unique=False)
