"""Promise 5: the messages of one conversation run one at a time, in order."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

from temporalio.client import WorkflowExecutionStatus as Status

from fd_advisor.advisory import service as advisory
from tests.support.gate import Gate
from tests.support.waiting import eventually
from tests.upgrades.watching import reached


def new_conversation():
    return f"talk-{uuid.uuid4().hex}"


def crowd(bank):
    """Few for one worker, where there are fewer ways to race."""
    return 50 if bank.copies > 1 else 12


def quote(amount, conversation_id):
    question = {"intent": "quote", "amount": str(amount), "currency": "USD", "tenures": ["1y"]}
    return {"question": question, "conversation_id": conversation_id}


def assert_ran_in_order(app, jobs):
    ended = sorted((app.ended(job) for job in jobs), key=lambda job: job["number"])
    assert [job["number"] for job in ended] == list(range(1, len(jobs) + 1))
    for job in ended:
        assert job["answer"]["options"][0]["principal"] == f"{job['question']['amount']}.00"
    # The first entry is the acceptance. The rest are the run, which must not overlap the next.
    runs = [[entry["at"] for entry in app.audit(job)[1:]] for job in ended]
    assert all(before[-1] < after[0] for before, after in pairwise(runs))


def test_50_messages_through_two_apis_two_workers_and_continue_as_new(deploy, postgres):
    bank = deploy(postgres.new_database(), mailbox_jobs_per_run=7).start_processes()
    app, conversation = bank.api(), new_conversation()
    with ThreadPoolExecutor(10) as clients:
        jobs = list(clients.map(lambda n: app.submit(**quote(1000 + n, conversation)), range(50)))

    assert_ran_in_order(app, jobs)
    continued = f"ConversationId='{conversation}' AND ExecutionStatus='ContinuedAsNew'"
    eventually(lambda: len(bank.workflows(continued)) >= 2)


def test_the_sweep_makes_up_for_lost_signals(own_bank):
    bank = own_bank().start()
    app, conversation = bank.api(), new_conversation()
    jobs = [app.ask(**quote(1000, conversation))]
    bank.services.storage.outbox.listener = None
    jobs += [app.submit(**quote(1000 + n, conversation)) for n in range(1, crowd(bank))]
    assert_ran_in_order(app, jobs)


def test_a_job_with_none_ahead_needs_no_mailbox(demo, app):
    conversation = new_conversation()
    assert_ran_in_order(app, [app.ask(**quote(1000 + n, conversation)) for n in range(3)])
    query = f"ConversationId='{conversation}'"
    eventually(lambda: len(demo.workflows(f"{query} AND Phase='finished'")) == 3)
    assert {each.workflow_type for each in demo.workflows(query)} == {"Advisory"}


def test_messages_that_race_the_idle_close_are_not_lost(own_bank):
    # The sweep is too slow to help here, so each signal must land.
    bank = own_bank(mailbox_idle_seconds=0.05, sweep_seconds=3600).start()
    app, conversation, jobs = bank.api(), new_conversation(), []

    def send_in_bursts():
        for _ in range(crowd(bank) // 6):
            jobs.extend([app.submit(**quote(1000 + len(jobs) + n, conversation)) for n in range(3)])
            app.ended(jobs[-1])

    send_in_bursts()
    eventually(lambda: bank.describe(f"conversation-{conversation}").status is Status.COMPLETED)
    send_in_bursts()
    assert_ran_in_order(app, jobs)


def test_a_terminated_mailbox_is_replaced_and_waits_for_the_running_job(own_bank, monkeypatch):
    bank = own_bank().start()
    app, conversation = bank.api(), new_conversation()
    mailbox = f"conversation-{conversation}"
    gate = Gate(monkeypatch, advisory, "look_up_rates", only=lambda case, *_: case.amount == 1000)
    jobs = [app.submit(**quote(1000 + n, conversation)) for n in range(2)]
    gate.wait_until_reached()
    eventually(lambda: bank.workflows(f"WorkflowId='{mailbox}'"))

    bank.background.run(bank.workflow(mailbox).terminate())
    jobs += [app.submit(**quote(1000 + n, conversation)) for n in range(2, crowd(bank))]
    eventually(lambda: bank.describe(mailbox).status is Status.RUNNING)
    reached(bank.background, bank.workflow(mailbox), "settle_job")
    assert app.job(jobs[1])["phase"] == "queued"

    bank.background.run(bank.workflow(mailbox).terminate())  # And no message follows this time.
    gate.open()
    assert_ran_in_order(app, jobs)


def test_a_waiting_caller_is_told_why_and_other_conversations_go_on(app, monkeypatch):
    conversation = new_conversation()
    gate = Gate(monkeypatch, advisory, "look_up_rates", only=lambda case, *_: case.amount == 1000)
    jobs = [app.submit(**quote(1000 + n, conversation)) for n in range(4)]
    gate.wait_until_reached()
    assert [job["jobs_ahead"] for job in jobs] == [0, 1, 2, 3]

    assert app.ask(**quote(5000, new_conversation()))["phase"] == "finished"
    app.post(f"/v1/jobs/{jobs[1]['id']}/cancel")
    assert [app.job(job)["jobs_ahead"] for job in jobs] == [0, 0, 1, 2]
    gate.open()
    assert [app.ended(job)["phase"] for job in jobs] == [
        "finished",
        "cancelled",
        "finished",
        "finished",
    ]
