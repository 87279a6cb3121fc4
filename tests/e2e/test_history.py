"""What an auditor reads of a job in Temporal."""

import json
import threading

import pytest

from fd_advisor.advisory import service as advisory
from tests.api.console.staff import signed_in
from tests.support.campaigns import run_campaign
from tests.support.waiting import PATIENCE
from tests.upgrades.watching import reached

GUEST = {"amount": "50000", "currency": "USD", "tax_rate": "30"}
COMPARE = {"intent": "compare", "tenures": ["1y", "3y"], **GUEST}


def history_of(bank, job):
    return reached(bank.background, bank.workflow(f"advisory-{job['id']}"), "completed")


def activities_in(history):
    """Each regular activity's name, attempt, input and result, in the order of scheduling."""
    found = {}
    for event in history.events:
        kind = event.WhichOneof("attributes")
        said = getattr(event, kind)
        if kind == "activity_task_scheduled_event_attributes":
            sent = json.loads(said.input.payloads[0].data)
            found[event.event_id] = {"name": said.activity_type.name, "input": sent}
        elif kind == "activity_task_started_event_attributes":
            found[said.scheduled_event_id]["attempt"] = said.attempt
        elif kind == "activity_task_completed_event_attributes":
            found[said.scheduled_event_id]["result"] = json.loads(said.result.payloads[0].data)
    return list(found.values())


def test_the_three_steps_show_their_input_and_result(demo, app):
    job = app.ask(question=COMPARE)
    *look_ups, tax, check = shown = activities_in(history_of(demo, job))

    names = [each["name"] for each in shown]
    assert names == ["look_up_rates", "look_up_rates", "calculate_tax", "check_citations"]
    assert [(x["input"]["option"], x["result"]["rates"][0]["general"]) for x in look_ups] == [
        ("12m", "6.50"),
        ("36m", "7.00"),
    ]
    assert (tax["input"]["amount"], tax["input"]["tax_basis"]) == ("50000.00", {"tax_rate": "30"})
    assert [(x["option"], x["gross_interest"], x["tax"]) for x in tax["result"]["options"]] == [
        ("12m", "3250.00", "975.00"),
        ("36m", "10500.00", "3150.00"),
    ]
    cited = {each["id"]: each["title"] for each in job["answer"]["citations"]}
    assert (check["input"]["citations"], check["result"]["citations_verified"]) == ([*cited], cited)


def test_look_ups_run_together_and_one_is_retried_alone(demo, app, monkeypatch):
    together, begun, look_up = threading.Barrier(2), set(), advisory.look_up_rates

    def failing_once_both_have_begun(case, plan, *rest):
        if plan.id not in begun:
            begun.add(plan.id)
            together.wait(PATIENCE)
            if plan.id == "36m":
                raise ConnectionError
        return look_up(case, plan, *rest)

    monkeypatch.setattr(advisory, "look_up_rates", failing_once_both_have_begun)
    shown = activities_in(history_of(demo, app.ask(question=COMPARE)))
    assert [each["attempt"] for each in shown] == [1, 2, 1, 1]


@pytest.mark.parametrize(
    "question",
    [COMPARE, COMPARE | {"tenures": [f"{months}m" for months in range(12, 36, 2)]}],
    ids=["two options", "twelve options"],
)
def test_a_history_is_small(demo, app, question):
    events = history_of(demo, app.ask(question=question)).events
    assert sum(each.ByteSize() for each in events) < 40_000


def test_an_offer_has_no_link_to_a_history(own_bank):
    bank = own_bank().start_api()
    offer = run_campaign(bank.services)[1]["FD-2002"].job_id
    app, adviser = bank.api(), signed_in(bank, "adviser")
    asked = app.submit(question=COMPARE)["id"]

    listed = {each["id"]: each for each in app.get("/v1/jobs").json()["items"]}
    assert listed[offer]["history_url"] is app.job({"id": offer})["history_url"] is None
    assert listed[asked]["history_url"].endswith(f"/workflows/advisory-{asked}")
    assert adviser.open(f"/jobs/{offer}").links("a[href*=workflows]") == []
    assert len(adviser.open(f"/jobs/{asked}").links("a[href*=workflows]")) == 1
