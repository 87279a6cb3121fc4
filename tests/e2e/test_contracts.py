"""Promise 3: a step that breaks its contract is stopped and named."""

import pytest
from temporalio import activity

from fd_advisor.advisory import messages as steps
from fd_advisor.advisory import service as advisory
from workflows.steps import FOR_A_WHILE

QUOTE = {
    "intent": "quote",
    "amount": "50000",
    "currency": "USD",
    "tenures": ["1y"],
    "tax_rate": "30",
}


def without(value, name):
    return type(value).model_construct(**{key: each for key, each in value if key != name})


BREACHES = [
    pytest.param(lambda o: o.model_copy(update={"tax": "975" + "00"}), "tax", id="joined strings"),
    pytest.param(
        lambda o: o.model_copy(update={"net_interest": 2275.0}), "net_interest", id="float"
    ),
    pytest.param(lambda o: o.model_copy(update={"tds": True}), "tds", id="bool"),
    pytest.param(lambda o: o.model_copy(update={"bonus": "1"}), "bonus", id="unknown field"),
    pytest.param(lambda o: without(o, "gross_interest"), "gross_interest", id="missing field"),
]


def spoiled(evidence, breach):
    return evidence.model_copy(update={"options": (breach(evidence.options[0]),)})


@pytest.mark.parametrize(("breach", "field"), BREACHES)
def test_a_bad_figure_from_the_core_fails_the_job_and_is_never_audited(
    app, monkeypatch, breach, field
):
    calls, calculate = [], advisory.calculate

    def broken(*arguments):
        calls.append(1)
        return spoiled(calculate(*arguments), breach)

    monkeypatch.setattr(advisory, "calculate", broken)
    job = app.ask(question=QUOTE)

    assert (job["phase"], job["answer"], len(calls)) == ("failed", None, 1)
    assert (job["error"]["step"], job["error"]["code"]) == ("calculate_tax", "contract_violation")
    assert f"options.0.{field}:" in job["error"]["message"]
    assert "calculate_tax" not in [entry["step"] for entry in app.audit(job)]


@pytest.mark.parametrize(("breach", "field"), BREACHES)
def test_a_bad_result_from_an_activity_is_caught_before_it_is_serialised(
    demo, app, monkeypatch, breach, field
):
    real = demo.services.advisory.calculate_tax

    def broken(step):
        result = real(step)
        return spoiled(result, breach)

    monkeypatch.setattr(demo.services.advisory, "calculate_tax", broken)
    error = app.ask(question=QUOTE)["error"]
    assert error["step"] == "calculate_tax"
    assert f"options.0.{field}:" in error["message"]


@pytest.mark.parametrize("result", ["6.50", 6.5, True, None, {"option": "12m"}])
def test_a_step_that_returns_the_wrong_thing_is_tried_once(own_bank, result):
    attempts = []

    @activity.defn
    def look_up_rates(step: steps.RateRequest) -> steps.RateSummary:
        attempts.append(activity.info().attempt)
        return result

    bank = own_bank().start_api()
    bank.start_dispatcher()
    bank.start_worker(look_up_rates)
    error = bank.api().ask(question=QUOTE)["error"]
    assert (error["step"], error["code"], attempts) == ("look_up_rates", "contract_violation", [1])
    assert "RateSummary" in error["message"]


def test_a_passing_fault_is_retried(app, monkeypatch):
    faults, read = [ConnectionError(), ConnectionError()], advisory.draft_from_template

    def flaky(evidence):
        if faults:
            raise faults.pop()
        return read(evidence)

    monkeypatch.setattr(advisory, "draft_from_template", flaky)
    assert app.ask(question=QUOTE)["phase"] == "finished"
    assert not faults


def test_a_lasting_fault_ends_the_job_by_name_and_keeps_its_text_private(app, monkeypatch):
    def broken(*_):
        raise ConnectionError("password=hunter2")

    monkeypatch.setattr(advisory, "look_up_rates", broken)
    monkeypatch.setattr(FOR_A_WHILE, "maximum_attempts", 2)
    assert app.ask(question=QUOTE)["error"] == {
        "code": "step_failed",
        "step": "look_up_rates",
        "message": "It failed on every attempt (ConnectionError).",
    }
