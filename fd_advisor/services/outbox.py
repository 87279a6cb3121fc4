"""Commits errands and events with the record, and rings for the dispatcher afterwards."""

from functools import partial
from typing import Protocol

from pydantic import JsonValue
from sqlalchemy import Connection

from fd_advisor.adapters.store import outbox, webhooks
from fd_advisor.adapters.store.database import after_commit
from fd_advisor.messages.events import Delivery, Errand, Event, EventType
from fd_advisor.services.clock import Clock
from fd_advisor.services.ids import new_id


class Listener(Protocol):
    """Called after a commit, on the thread that made it."""

    def queue_changed(self, caller: str) -> None: ...

    def job_may_start(self, conversation_id: str, job_id: str) -> None: ...

    def conversation_waits(self, conversation_id: str) -> None: ...

    def errands_wait(self) -> None: ...


class Outbox:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.listener: Listener | None = None
        """This process's dispatcher, if it has one. Otherwise another's sweep finds the work."""

    def send(self, connection: Connection, errand: Errand) -> None:
        outbox.add(connection, errand)
        if listener := self.listener:
            after_commit(connection, listener.errands_wait)

    def release(self, connection: Connection, caller: str) -> None:
        """For a caller who has a new job or a free slot. Some job's turn may have come."""
        if listener := self.listener:
            after_commit(connection, partial(listener.queue_changed, caller))

    def start(self, connection: Connection, conversation_id: str, job_id: str) -> None:
        """For a released job. It needs no errand: the sweep finds unended jobs."""
        if listener := self.listener:
            after_commit(connection, partial(listener.job_may_start, conversation_id, job_id))

    def wake(self, connection: Connection, conversation_id: str) -> None:
        """For a conversation whose jobs must take turns."""
        if listener := self.listener:
            after_commit(connection, partial(listener.conversation_waits, conversation_id))

    def emit(self, connection: Connection, event_type: EventType, **data: JsonValue) -> None:
        """One delivery for each webhook that wants this type of event."""
        for_whom = webhooks.subscribed_to(connection, event_type)
        if for_whom:
            event, event_id = (
                Event(type=event_type, timestamp=self._clock.now(), data=data),
                new_id("EV"),
            )
            for webhook_id in for_whom:
                self.deliver(connection, webhook_id, event_id, event)

    def deliver(
        self, connection: Connection, webhook_id: str, event_id: str, event: Event
    ) -> Delivery:
        delivery = Delivery(
            id=new_id("D"),
            webhook_id=webhook_id,
            event_id=event_id,
            event=event,
            state="pending",
            attempts=(),
        )
        webhooks.add_delivery(connection, delivery, self._clock.now())
        self.send(connection, Errand(workflow="delivery", subject_id=delivery.id))
        return delivery
