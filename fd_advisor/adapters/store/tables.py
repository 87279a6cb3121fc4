"""The schema as the code expects it. A test holds it equal to what the migrations build."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
    true,
)

from fd_advisor.adapters.store.columns import Exact, Instant, Serial, StoredMessage
from fd_advisor.messages.advisory import AnswerChecked, QuestionBack
from fd_advisor.messages.catalog import ChangeSummary, StoredRules
from fd_advisor.messages.events import Errand, Event
from fd_advisor.messages.jobs import ConversationSoFar, JobFailure, JobRequest
from fd_advisor.messages.renewals import StoredRenewal

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
    }
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("secret_hash", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("revoked_at", Instant),
)

person_aliases = Table(
    "person_aliases",
    metadata,
    Column("name", Text, primary_key=True),
    Column("alias", Text, primary_key=True, index=True),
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

customers = Table(
    "customers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("birth_date", Date),
    Column("holder_type", Text, nullable=False),
    Column("residency", Text, nullable=False),
    Column("has_pan", Boolean, nullable=False),
    Column("declared_years", JSON, nullable=False),
    Column("other_interest", Exact, nullable=False),
    Column("opted_out", Boolean, nullable=False),
    Column("frozen", Boolean, nullable=False),
    Column("deceased", Boolean, nullable=False),
)

deposits = Table(
    "deposits",
    metadata,
    Column("id", Text, primary_key=True),
    Column("customer_id", Text, ForeignKey("customers.id"), nullable=False, index=True),
    Column("product", Text, nullable=False, index=True),
    Column("currency", Text, nullable=False),
    Column("principal", Exact, nullable=False),
    Column("rate", Exact, nullable=False),
    Column("booked_on", Date, nullable=False),
    Column("tenure", Text, nullable=False),
    Column("payout", Text, nullable=False),
    Column("matures_on", Date, nullable=False),
    Column("proceeds", Exact, nullable=False),
    Column("status", Text, nullable=False),
    Column("standing_instruction", Text, nullable=False),
    Column("mandate", Text, nullable=False),
    Column("nominee", Text),
    Column("payout_account", Text),
    Column("branch", Text),
    Column("pledged", Boolean, nullable=False),
    Column("frozen", Boolean, nullable=False),
    Index(None, "status", "matures_on", "id"),
)

joint_holders = Table(
    "joint_holders",
    metadata,
    Column("deposit_id", Text, ForeignKey("deposits.id"), primary_key=True),
    Column("place", Integer, primary_key=True, autoincrement=False),
    Column("customer_id", Text, ForeignKey("customers.id"), nullable=False, index=True),
)

past_terms = Table(
    "past_terms",
    metadata,
    Column("id", Text, ForeignKey("deposits.id"), primary_key=True),
    Column("booked_on", Date, primary_key=True),
    Column("customer_id", Text, ForeignKey("customers.id"), nullable=False, index=True),
    Column("product", Text, nullable=False),
    Column("currency", Text, nullable=False),
    Column("principal", Exact, nullable=False),
    Column("rate", Exact, nullable=False),
    Column("tenure", Text, nullable=False),
    Column("payout", Text, nullable=False),
    Column("matures_on", Date, nullable=False),
    Column("proceeds", Exact, nullable=False),
)

conversations = Table(
    "conversations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("customer_id", Text, ForeignKey("customers.id")),
    Column("last_number", Integer, nullable=False),
    Column("so_far", StoredMessage(ConversationSoFar)),
)

_UNENDED = text("ended_at IS NULL")

jobs = Table(
    "jobs",
    metadata,
    Column("serial", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("conversation_id", Text, ForeignKey("conversations.id"), nullable=False),
    Column("number", Integer, nullable=False),
    Column("customer_id", Text, ForeignKey("customers.id")),
    Column("request", StoredMessage(JobRequest), nullable=False),
    Column("phase", Text, nullable=False),
    Column("answer", StoredMessage(AnswerChecked)),
    Column("clarification", StoredMessage(QuestionBack)),
    Column("error", StoredMessage(JobFailure)),
    Column("submitted_by", Text, nullable=False),
    Column("accepted_at", Instant, nullable=False),
    Column("ended_at", Instant),
    Column("caller", Text, nullable=False, server_default=""),
    Column("turn", BigInteger, nullable=False, server_default="0"),
    Column("by_mailbox", Boolean, nullable=False, server_default=true()),
    Column("released_at", Instant),
    UniqueConstraint("conversation_id", "number"),
    Index(None, "customer_id", "serial"),
    Index(None, "phase", "serial"),
    Index(
        "ix_jobs_unended",
        "conversation_id",
        "number",
        sqlite_where=_UNENDED,
        postgresql_where=_UNENDED,
    ),
    Index("ix_jobs_queue", "caller", "turn", sqlite_where=_UNENDED, postgresql_where=_UNENDED),
    CheckConstraint("(phase = 'finished') = (answer IS NOT NULL)", name="answered"),
    CheckConstraint("(phase = 'needs_clarification') = (clarification IS NOT NULL)", name="asked"),
    CheckConstraint("(phase = 'failed') = (error IS NOT NULL)", name="explained"),
    CheckConstraint(
        "(phase IN ('finished', 'needs_clarification', 'failed', 'cancelled'))"
        " = (ended_at IS NOT NULL)",
        name="ended",
    ),
)

workers = Table(
    "workers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("slots", Integer, nullable=False),
    Column("expires_at", Instant, nullable=False),
)

card_uses = Table(
    "card_uses",
    metadata,
    Column("document_id", Serial, ForeignKey("catalog_documents.id"), primary_key=True),
    Column("job_id", Text, ForeignKey("jobs.id"), primary_key=True),
)

offers = Table(
    "offers",
    metadata,
    Column("deposit_id", Text, ForeignKey("deposits.id"), primary_key=True),
    Column("matures_on", Date, primary_key=True),
    Column("job_id", Text, ForeignKey("jobs.id"), nullable=False),
    Column("run_id", Text, nullable=False, index=True),
)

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

outbox = Table(
    "outbox",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("errand", StoredMessage(Errand), nullable=False),
    sqlite_autoincrement=True,
)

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

audit_entries = Table(
    "audit_entries",
    metadata,
    Column("case_id", Text, primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("step", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("actor", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("versions", Text),
    Column("output", Text, nullable=False),
    Column("hash", Text, nullable=False),
    UniqueConstraint("case_id", "step", "key"),
)
