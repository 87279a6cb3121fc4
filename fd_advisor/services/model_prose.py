"""Takes a model's own sentences out of an answer that was checked before an upgrade."""

import json

from sqlalchemy import Connection

from fd_advisor.adapters.store import audit, jobs
from fd_advisor.advice.writing.layout import rendered
from fd_advisor.advice.writing.template import draft_from_template
from fd_advisor.messages.advisory import AnswerChecked, Step, TaxCalculated, TermsStated
from fd_advisor.services.record import Record

_MODELS_TURNS = ("write.1", "write.2", "write.3")


def without_model_prose(
    record: Record, connection: Connection, step: Step, checked: AnswerChecked
) -> AnswerChecked:
    """The answer to deliver. One that is reworded is audited again, so that the two agree."""
    job_id = step.job_id
    if not _has_prose_draft(connection, job_id) or not jobs.lock_if_unended(connection, job_id):
        return checked
    outputs = {each.step: each.output for each in audit.entries(connection, job_id)}
    if stated := outputs.get("state_terms"):
        evidence = TermsStated.model_validate_json(stated).evidence
    else:
        evidence = TaxCalculated.model_validate_json(outputs["calculate_tax"]).evidence
    text = rendered(draft_from_template(evidence), evidence)
    reworded = AnswerChecked(answer=checked.answer.model_copy(update={"text": text}))
    record.audit.append(
        connection, job_id, "check_citations", reworded, key="template", versions=step.pins
    )
    return reworded


def _has_prose_draft(connection: Connection, job_id: str) -> bool:
    if audit.output_of(connection, job_id, "write_answer"):  # The template wrote it.
        return False
    passed = (audit.output_of(connection, job_id, "write_answer", key) for key in _MODELS_TURNS)
    return any("text" in json.loads(each)["draft"] for each in passed if each)
