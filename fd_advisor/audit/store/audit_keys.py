"""Which keys have signed the audit. Each hash begins with its key's id."""

from collections.abc import Iterable

from sqlalchemy import Connection, or_, select

from fd_advisor.audit.store.tables import audit_entries


def is_signed_only_by_others(connection: Connection, key_ids: Iterable[str]) -> bool:
    an_entry = select(audit_entries.c.position).limit(1)
    ours = or_(*(audit_entries.c.hash.startswith(f"{each}:") for each in key_ids))
    return (
        connection.scalar(an_entry) is not None and connection.scalar(an_entry.where(ours)) is None
    )
