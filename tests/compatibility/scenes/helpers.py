"""What the scenes share."""

from contextlib import contextmanager
from unittest.mock import patch

import pytest
from temporalio.service import RPCError

from fd_advisor.access.actors import Actor
from fd_advisor.access.messages import Role
from scripts.fixtures.histories import marks_of
from tests.support.gate import Gate
from tests.support.waiting import eventually

APP = Actor.of("app", Role.APP)


def marks(bank, workflow_id, run_id=None):
    try:
        handle = bank.client.get_workflow_handle(workflow_id, run_id=run_id)
        return list(marks_of(bank.background.run(handle.fetch_history())))
    except RPCError:
        return []


def passes(bank, workflow_id, mark):
    eventually(lambda: mark in marks(bank, workflow_id), f"{mark} in {workflow_id}")


def through_the_mailbox(bank):
    """As if every job had had to wait its turn."""
    outbox = bank.services.storage.outbox
    return patch.object(
        outbox, "start", lambda sql, conversation, _: outbox.wake(sql, conversation)
    )


def failing_once(service, name, error):
    errors, real = [error], getattr(service, name)

    def step(message):
        if errors:
            raise errors.pop()
        return real(message)

    return patch.object(service, name, step)


@contextmanager
def held_at(service, name):
    with pytest.MonkeyPatch.context() as monkeypatch:
        gate = Gate(monkeypatch, service, name)
        try:
            yield gate
        finally:
            gate.open()
