"""Where jobs stand, read without their answers."""

from sqlalchemy import Connection, select

from fd_advisor.audit.store.tables import audit_entries
from fd_advisor.jobs.store.tables import jobs


def phases_of(connection: Connection, job_ids: list[str]) -> dict[str, str]:
    rows = connection.execute(select(jobs.c.id, jobs.c.phase).where(jobs.c.id.in_(job_ids)))
    return {row.id: row.phase for row in rows}


def steps_taken(connection: Connection, job_id: str) -> list[str]:
    return list(connection.scalars(select(audit_entries.c.step).filter_by(case_id=job_id)))
