"""The parts of replies that a provider has taken, and the failures that it reports later."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, update

from fd_advisor.chats.channels.port import DeliveryFailed
from fd_advisor.chats.store.tables import chat_reply_parts as parts
from fd_advisor.platform.store.database import insert_if_absent


@dataclass(frozen=True)
class FailedPart:
    reply_id: str
    starts_at: int
    failure: str
    is_final: bool


def note_taken(
    connection: Connection, channel: str, provider_id: str, reply_id: str, starts_at: int
) -> FailedPart | None:
    """The part, if its failure was reported first."""
    half = {"reply_id": reply_id, "starts_at": starts_at}
    return _completed(connection, channel, provider_id, half)


def note_failed(connection: Connection, channel: str, failed: DeliveryFailed) -> FailedPart | None:
    """The part, unless the report is a repeat or the message is not yet known as one of ours."""
    half = {"failure": failed.outcome, "is_final": failed.is_final}
    return _completed(connection, channel, failed.provider_id, half)


def _completed(
    connection: Connection, channel: str, provider_id: str, half: Mapping[str, object]
) -> FailedPart | None:
    key = {"channel": channel, "provider_id": provider_id}
    if insert_if_absent(connection, parts, **key, **half):
        return None
    lacking = update(parts).filter_by(**key, **dict.fromkeys(half)).values(**half)
    whole = parts.c.reply_id, parts.c.starts_at, parts.c.failure, parts.c.is_final
    row = connection.execute(lacking.returning(*whole)).first()
    return None if row is None else FailedPart(*row)
