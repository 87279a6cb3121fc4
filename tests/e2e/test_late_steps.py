"""Temporal never raises inside a step's thread: a late step runs to its end."""

import threading
import time
from datetime import timedelta

import pytest
from temporalio import activity
from temporalio.exceptions import CancelledError
from temporalio.testing import ActivityEnvironment

from activities.threads import uninterrupted
from tests.support.waiting import eventually

ASK = "Which pays more after 30% tax on $50,000, one year or three?"


def test_a_step_that_outlasts_its_time_limit_is_not_interrupted(deploy, monkeypatch):
    monkeypatch.setattr("workflows.steps.STEP_TIMEOUT", timedelta(seconds=2))
    bank, outcomes, is_first = deploy().start(), [], threading.Lock()
    real = bank.services.advisory.calculate_tax

    def late_once(step):
        if is_first.acquire(blocking=False):
            try:
                eventually(activity.is_cancelled)
                time.sleep(0.1)  # The SDK would raise just after it sets that flag.
                outcomes.append("ran on")
            except CancelledError:
                outcomes.append("interrupted")
        return real(step)

    monkeypatch.setattr(bank.services.advisory, "calculate_tax", late_once)
    app = bank.api()
    job = app.ask(ASK)
    assert eventually(lambda: outcomes) == ["ran on"]
    assert job["answer"]["recommended"] == "36m"
    assert [entry["step"] for entry in app.audit(job)].count("calculate_tax") == 1


def test_an_attempt_that_was_given_up_while_it_waited_for_a_thread_never_begins():
    begun = []

    @activity.defn
    def step(message: str) -> None:
        begun.append(message)

    environment = ActivityEnvironment()
    environment.run(uninterrupted(step), "wanted")
    environment.cancel()
    with pytest.raises(CancelledError):
        environment.run(uninterrupted(step), "given up")
    assert begun == ["wanted"]
