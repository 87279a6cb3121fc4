"""A job that an upgrade catches with a model's own sentences delivers none of them."""

import json

import pytest

from fd_advisor.advice.planning.follow_up import after_answer
from fd_advisor.messages import advisory as steps
from fd_advisor.messages import models
from fd_advisor.messages.jobs import JobRef, JobRequest
from fd_advisor.services.actors import OPERATOR
from runtime.wiring import open_services
from tests.support.deployment import load_demo_bank, settings_for

GUEST = "Which pays more after 30% tax on $50,000, one year or three?"
PROSE = "You can close it whenever you like."
# The earlier check let this order through, and today's does not.
OLD_DRAFT = {"text": f"{PROSE}\n{{{{recommendation}}}}\n{{{{options}}}}", "recommends": "36m"}


class Raw:
    """A message as an earlier release wrote it."""

    def __init__(self, **document):
        self.model_dump_json = lambda: json.dumps({"schema_version": 1, **document})


@pytest.fixture(scope="module")
def services(databases):
    with open_services(settings_for(databases.sqlite())) as opened:
        load_demo_bank(opened)
        yield opened


def priced(services):
    """A job up to its writing: its step, reading, brief and evidence."""
    do, job = services.advisory, services.jobs.submit(OPERATOR, JobRequest(message=GUEST))
    at = {"job_id": job.id, "pins": do.pin_versions(JobRef(job_id=job.id)).pins}
    reading = do.read_question(steps.ReadQuestion(**at)).reading
    brief = do.plan_options(steps.PlanOptions(**at, reading=reading)).outcome
    case = {"case": brief.case, **at}
    look_ups = (steps.LookUpRates(**case, plan=x, horizon=brief.horizon) for x in brief.plans)
    inputs = steps.CalculateTax(
        **at,
        brief=brief,
        rates=tuple(do.look_up_rates(each).rates for each in look_ups),
        eligibility=do.check_eligibility(steps.CheckEligibility(**case)).eligibility,
        clauses=(),
    )
    return at, reading, brief, do.calculate_tax(inputs).evidence


def audited_before(services, at, step, key, **document):
    with services.record.database.writing() as connection:
        services.record.audit.append(connection, at["job_id"], step, Raw(**document), key=key)


@pytest.mark.parametrize("caught_after", ["write_with_model", "check_draft"])
def test_the_answer_is_the_templates(services, caught_after):
    do = services.advisory
    at, reading, brief, evidence = priced(services)
    draft = do.write_answer(steps.WriteAnswer(**at, evidence=evidence)).draft
    check = steps.CheckCitations(**at, brief=brief, evidence=evidence, draft=draft)
    expected = do.check_citations(check).answer

    at, reading, brief, evidence = priced(services)
    if caught_after != "write_with_model":
        audited_before(services, at, "write_answer", "write.1", draft=OLD_DRAFT)

    draft = models.ModelWrote.model_validate_json(Raw(draft=OLD_DRAFT).model_dump_json()).draft
    turn = models.CheckDraft(**at, model="fast", number=1, evidence=evidence, draft=draft)
    assert do.check_draft(turn).refused is None
    do.check_citations(steps.CheckCitations(**at, brief=brief, evidence=evidence, draft=draft))
    for _ in range(2):
        do.finish_job(steps.FinishJob(**at, so_far=after_answer(reading, brief)))

    assert services.jobs.get(OPERATOR, at["job_id"]).answer == expected
    assert services.case_files.verify(OPERATOR).findings == ()
