"""Writes each step of a job to the audit, once, and reads it back for the steps after it."""

from collections.abc import Mapping
from typing import TypeVar

from sqlalchemy import Connection

from fd_advisor.advice.evidence import Evidence
from fd_advisor.advisory.messages import Step, TaxCalculated, TermsStated
from fd_advisor.audit.store import audit
from fd_advisor.jobs.messages import Phase
from fd_advisor.jobs.service import JobAlreadyEnded
from fd_advisor.jobs.store import jobs
from fd_advisor.platform.errors import Conflict
from fd_advisor.platform.message import Message
from fd_advisor.storage import Storage

M = TypeVar("M", bound=Message)


class StepNotAudited(Conflict):
    pass


def record_step(
    storage: Storage, step: Step, name: str, output: M, then: Phase | None, key: str = ""
) -> M:
    return keep_all(storage, step, {name: output}, then, key)[name]


def keep_all(
    storage: Storage, step: Step, outputs: Mapping[str, M], then: Phase | None, key: str = ""
) -> dict[str, M]:
    """In one transaction. A repeat gets the first attempt's, so the workflow and the audit agree.

    `then` is None for a step that may finish late, and so must not move the job back.
    """
    valid = {name: type(output).model_validate(output) for name, output in outputs.items()}
    with storage.database.writing() as connection:
        phase = jobs.lock_if_unended(connection, step.job_id)
        earlier = {
            name: first
            for name, output in valid.items()
            if (first := find_output(connection, step, name, type(output), key))
        }
        if new := [name for name in valid if name not in earlier]:
            if phase is None:
                raise JobAlreadyEnded("The job has already ended.")
            if then and then is not phase:
                jobs.move_to(connection, step.job_id, then)
        for name in new:
            storage.audit.append(
                connection, step.job_id, name, valid[name], key=key, versions=step.pins
            )
    return valid | earlier


def find_output(
    connection: Connection, step: Step, name: str, kind: type[M], key: str = ""
) -> M | None:
    stored = audit.output_of(connection, step.job_id, name, key)
    return kind.model_validate_json(stored) if stored else None


def audited_output(
    connection: Connection, step: Step, name: str, kind: type[M], key: str = ""
) -> M:
    output = find_output(connection, step, name, kind, key)
    if output is None:
        raise StepNotAudited(f"The job's audit has no {name} entry. Ask again.")
    return output


def audited_evidence(connection: Connection, step: Step) -> Evidence:
    """What the answer is written from, with any terms that were stated."""
    stated = find_output(connection, step, "state_terms", TermsStated)
    return (stated or audited_output(connection, step, "calculate_tax", TaxCalculated)).evidence
