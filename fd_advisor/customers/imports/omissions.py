"""Active deposits that an export leaves out. If it is the whole book, the core has lost them."""

from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta

from sqlalchemy import Connection

from fd_advisor.customers.imports.instructions import Instructions
from fd_advisor.customers.imports.merging import matured_terms
from fd_advisor.customers.store import customer_batches as batches
from fd_advisor.customers.store import past_terms
from fd_advisor.platform.errors import InvalidInput
from fd_advisor.platform.sequences import batched

_OLDEST_EXPORT = timedelta(days=3)
_BATCH = 2000
_MOST_NAMED = 10


class ExportMayBeIncomplete(InvalidInput):
    pass


def deposits_to_mark(
    connection: Connection,
    instructions: Instructions,
    listed: Collection[str],
    complete: bool | None,
    now: datetime,
) -> list[str]:
    """The ids that go missing. A file that covers most of the book must say if it is complete."""
    if complete is False or (complete is None and not listed):
        return []
    if not listed:
        raise InvalidInput(
            "The file lists no deposit, so it is not the whole book.", field="complete"
        )
    expected = batches.active_deposits(connection)
    expected -= instructions.not_in_an_export(connection, now - _OLDEST_EXPORT)
    omitted = sorted(expected.difference(listed))
    if complete:
        return omitted
    if omitted and 2 * len(omitted) <= len(expected):
        raise ExportMayBeIncomplete(
            f"Nothing was loaded. The file leaves out {len(omitted):,} of the {len(expected):,} "
            f"active deposits on record: {named(omitted)}. Is it the whole book? If so, use the "
            "option complete=yes, and those can no longer be instructed. If it is only a part, "
            "use complete=no.",
            field="complete",
        )
    return []


def mark_missing(connection: Connection, ids: Sequence[str], today: date) -> None:
    for batch in batched(ids, _BATCH):
        found = batches.find_deposits(connection, batch, lock=True).values()
        pairs = [
            (each, each | {"status": "missing"}) for each in found if each["status"] == "active"
        ]
        batches.save_deposits(connection, [], [after for _, after in pairs])
        past_terms.add(connection, (term for pair in pairs for term in matured_terms(*pair, today)))


def named(ids: Sequence[str]) -> str:
    more = len(ids) - _MOST_NAMED
    return ", ".join(ids[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
