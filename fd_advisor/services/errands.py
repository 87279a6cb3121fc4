"""The dispatcher's side of the outbox."""

from datetime import timedelta

from fd_advisor.adapters.store import chat_replies, outbox, renewals, webhooks
from fd_advisor.messages.events import Errand
from fd_advisor.services.record import Record

_BATCH = 100
# Longer than the longest pause between two attempts at a delivery.
_DELIVERY_FORGOTTEN = timedelta(hours=3)


class Errands:
    def __init__(self, record: Record) -> None:
        self._record = record

    def pending(self, after: int) -> dict[int, Errand]:
        with self._record.database.reading() as connection:
            return outbox.oldest(connection, after, _BATCH)

    def done(self, errand_ids: list[int]) -> None:
        with self._record.database.writing() as connection:
            outbox.remove(connection, errand_ids)

    def claim_stalled(self, patience: timedelta) -> tuple[list[Errand], list[Errand]]:
        """The renewals, and the chats, whose workflows have not acted in time and may be lost.

        They are left to this process for a while, and are then claimed again if still stalled.
        """
        now = self._record.clock.now()
        with self._record.database.writing() as connection:
            overdue = renewals.claim_overdue(connection, now - patience, now + 10 * patience)
            unanswered = chat_replies.claim_forgotten(connection, now - 10 * patience, now)
        return (
            [Errand(workflow="renewal", subject_id=each) for each in overdue],
            [Errand(workflow="chat", subject_id=each) for each in unanswered],
        )

    def revive_deliveries(self) -> None:
        """Starts again those that nothing has tried for hours. A running one is not disturbed."""
        now = self._record.clock.now()
        with self._record.database.writing() as connection:
            for each in webhooks.claim_forgotten(connection, now - _DELIVERY_FORGOTTEN, now):
                self._record.outbox.send(connection, Errand(workflow="delivery", subject_id=each))
