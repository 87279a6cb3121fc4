"""Each caller's unended jobs in the order of their turns, and the workers' slots for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, select, update

from fd_advisor.jobs.store.tables import jobs, workers


@dataclass(frozen=True)
class QueuedJob:
    id: str
    conversation_id: str
    caller: str
    customer_id: str | None
    by_mailbox: bool
    """It was accepted behind another job of its conversation."""
    accepted_at: datetime
    released_at: datetime | None
    """When it was handed to Temporal. Until then it waits in SQL."""


@dataclass(frozen=True)
class Backlog:
    of_caller: int
    of_customer: int
    """Through this caller. Its guests count as one customer."""
    last_turn: int
    """The customer's, or with no job of theirs waiting, the turn that is being served."""


_earlier = jobs.alias("earlier")
_UNENDED = jobs.c.ended_at.is_(None)
_OF_CALLER = jobs.c.caller == bindparam("caller")
_OF_CUSTOMER = func.coalesce(jobs.c.customer_id, "") == bindparam("customer_id")
_BACKLOG = select(
    func.count(),
    func.count().filter(_OF_CUSTOMER),
    func.coalesce(func.max(jobs.c.turn).filter(_OF_CUSTOMER), func.min(jobs.c.turn), 0),
).where(_OF_CALLER, _UNENDED)
_UNENDED_JOBS = select(*(jobs.c[name] for name in QueuedJob.__dataclass_fields__)).where(_UNENDED)
_FIRSTS = _UNENDED_JOBS.where(
    ~exists().where(
        _earlier.c.conversation_id == jobs.c.conversation_id,
        _earlier.c.number < jobs.c.number,
        _earlier.c.ended_at.is_(None),
    )
).order_by(jobs.c.turn, jobs.c.serial)
_FIRSTS_OF_CALLER = _FIRSTS.where(_OF_CALLER)
_FIRST_OF_CONVERSATION = (
    _UNENDED_JOBS.where(jobs.c.conversation_id == bindparam("conversation_id"))
    .order_by(jobs.c.number)
    .limit(1)
)
_RELEASE = update(jobs).where(jobs.c.id.in_(bindparam("job_ids", expanding=True)))
_SLOTS = select(func.sum(workers.c.slots)).where(workers.c.expires_at > bindparam("now"))
_LOCK = select(
    func.pg_advisory_xact_lock(func.hashtext("jobs"), func.hashtext(bindparam("caller")))
)


def backlog_of(connection: Connection, caller: str, customer_id: str | None) -> Backlog:
    whose = {"caller": caller, "customer_id": customer_id or ""}
    return Backlog(*connection.execute(_BACKLOG, whose).one())


def firsts(connection: Connection, caller: str | None = None) -> list[QueuedJob]:
    """The jobs with none ahead in their conversations, by turn: of one caller, or of all."""
    query = _FIRSTS if caller is None else _FIRSTS_OF_CALLER
    return [QueuedJob(*row) for row in connection.execute(query, {"caller": caller})]


def first_of(connection: Connection, conversation_id: str) -> QueuedJob | None:
    row = connection.execute(_FIRST_OF_CONVERSATION, {"conversation_id": conversation_id}).first()
    return None if row is None else QueuedJob(*row)


def lock(connection: Connection, caller: str) -> None:
    """Until the transaction ends. On SQLite a transaction already holds the only write lock."""
    if connection.dialect.name == "postgresql":
        connection.execute(_LOCK, {"caller": caller})


def release(connection: Connection, job_ids: Sequence[str], at: datetime) -> None:
    connection.execute(_RELEASE, {"job_ids": job_ids, "released_at": at})


def slots(connection: Connection, now: datetime) -> int:
    """Of all the workers that are running."""
    return connection.execute(_SLOTS, {"now": now}).scalar() or 0


def add_worker(connection: Connection, worker_id: str, slots: int, expires_at: datetime) -> None:
    connection.execute(insert(workers), {"id": worker_id, "slots": slots, "expires_at": expires_at})


def remove_worker(connection: Connection, worker_id: str, now: datetime) -> None:
    """And any that has expired."""
    connection.execute(
        delete(workers).where((workers.c.id == worker_id) | (workers.c.expires_at <= now))
    )
