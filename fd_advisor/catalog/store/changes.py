"""Proposed changes to the catalog, and who decided them."""

from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, insert, select, update

from fd_advisor.catalog.messages import Change, ChangeState, ChangeSummary
from fd_advisor.catalog.store import catalog
from fd_advisor.catalog.store.tables import catalog_changes as changes
from fd_advisor.platform.store.database import paged


def add(
    connection: Connection,
    change_id: str,
    summary: ChangeSummary,
    base_revision: int,
    by: str,
    at: datetime,
) -> None:
    connection.execute(
        insert(changes),
        {
            "id": change_id,
            "state": "proposed",
            "summary": summary,
            "base_revision": base_revision,
            "proposed_by": by,
            "proposed_at": at,
        },
    )


def set_summary(connection: Connection, change_id: str, summary: ChangeSummary) -> None:
    connection.execute(update(changes).filter_by(id=change_id), {"summary": summary})


def decide(
    connection: Connection, change_id: str, state: ChangeState, by: str, at: datetime
) -> None:
    decision = {"state": state, "decided_by": by, "decided_at": at}
    connection.execute(update(changes).filter_by(id=change_id), decision)


def find(connection: Connection, change_id: str) -> Change | None:
    row = connection.execute(select(changes).filter_by(id=change_id)).first()
    return None if row is None else _change(connection, row)


def newest_first(
    connection: Connection, *, state: ChangeState | None, after: str | None, limit: int
) -> list[Change]:
    statement = paged(select(changes), changes, after, limit)
    if state:
        statement = statement.where(changes.c.state == state)
    return [_change(connection, row) for row in connection.execute(statement).all()]


def _change(connection: Connection, row: Row[Any]) -> Change:
    return Change(
        id=row.id,
        state=row.state,
        items=row.summary.items,
        contradicts=row.summary.contradicts,
        published=tuple(catalog.versions(connection, change_id=row.id).values()),
        base_revision=row.base_revision,
        proposed_by=row.proposed_by,
        proposed_at=row.proposed_at,
        decided_by=row.decided_by,
        decided_at=row.decided_at,
    )
