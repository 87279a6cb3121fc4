"""Walks the record a page at a time, holding no lock and little memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from fd_advisor.audit.trail import AuditTrail
from fd_advisor.backoffice.messages import AuditFinding
from fd_advisor.backoffice.store import cases
from fd_advisor.backoffice.store.cases import StoredCase
from fd_advisor.backoffice.verification.chain import chain_findings
from fd_advisor.backoffice.verification.rows import row_findings
from fd_advisor.catalog.publishing import CATALOG_CASE
from fd_advisor.storage import Storage

PAGE = 200


@dataclass(frozen=True)
class Checked:
    cases: int
    entries: int
    findings: Sequence[AuditFinding]


def findings_in(trail: AuditTrail, connection: Connection, case: StoredCase) -> list[AuditFinding]:
    found = [*chain_findings(trail, case.entries), *row_findings(case)]
    if case.id == CATALOG_CASE:
        audited = {(entry.step, entry.key) for entry in case.entries}
        found += [
            AuditFinding(
                case_id=case.id, kind="entry_removed", message=f"{key} has no {step} entry."
            )
            for step, key in cases.catalog_steps(connection)
            if (step, key) not in audited
        ]
    return found


def check(storage: Storage, case_ids: Sequence[str]) -> Checked:
    try:
        # A case that moves on between two reads would otherwise look tampered with.
        with storage.database.snapshot() as connection:
            stored = cases.load(connection, case_ids)
            found = [
                each for case in stored for each in findings_in(storage.audit, connection, case)
            ]
        present = [case for case in stored if case.entries or case.kind]
        return Checked(len(present), sum(len(case.entries) for case in present), found)
    except (ValueError, TypeError):
        if len(case_ids) == 1:
            message = "A stored value is not of its column's type."
            finding = AuditFinding(case_id=case_ids[0], kind="unreadable", message=message)
            return Checked(1, 0, [finding])
    # One unreadable case must not hide the rest of its page.
    each_alone = [check(storage, [case_id]) for case_id in case_ids]
    return Checked(
        sum(each.cases for each in each_alone),
        sum(each.entries for each in each_alone),
        [finding for each in each_alone for finding in each.findings],
    )


def check_everything(storage: Storage) -> Iterator[Checked]:
    yield check(storage, [CATALOG_CASE])
    yield from _audited_cases(storage)
    for kind in cases.KINDS:
        yield from _rows_with_no_audit(storage, kind)
    yield from _jobs_removed_whole(storage)


def _audited_cases(storage: Storage) -> Iterator[Checked]:
    after = None
    while True:
        with storage.database.reading() as connection:
            page = cases.audited_ids(connection, after, PAGE)
        if not page:
            return
        yield check(storage, [each for each in page if each != CATALOG_CASE])
        after = page[-1]


def _rows_with_no_audit(storage: Storage, kind: cases.Kind) -> Iterator[Checked]:
    after = ""
    while True:
        with storage.database.reading() as connection:
            page = cases.unaudited_ids(connection, kind, after, PAGE)
        if not page:
            return
        yield check(storage, page)
        after = page[-1]


def _jobs_removed_whole(storage: Storage) -> Iterator[Checked]:
    """With its row and its audit both gone, a job still leaves a gap in its conversation."""
    after = ""
    while True:
        with storage.database.reading() as connection:
            page = cases.conversations_missing_jobs(connection, after, PAGE)
        if not page:
            return
        found = [
            AuditFinding(
                case_id=conversation_id,
                kind="row_removed",
                message=f"The conversation has lost {count} of its jobs.",
            )
            for conversation_id, count in page
        ]
        yield Checked(0, 0, found)
        after = page[-1][0]
