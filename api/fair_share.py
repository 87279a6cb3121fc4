"""Shares one API process's threads between callers, and between each caller's customers."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

from fd_advisor.access.actors import Actor
from fd_advisor.jobs.queue import BacklogLimits


@dataclass
class _Queue:
    slots: asyncio.Semaphore
    requests: int = 0


class FairShare:
    """Threads share one interpreter, so many at once would only slow everyone else's.

    A request waits for its customer's slot and then for its caller's, holding no thread. Only a
    customer's first few are in the caller's queue, so customers are served in rotation.
    """

    def __init__(self, what: str, *, per_customer: int, per_key: int) -> None:
        self._what, self._per_customer, self._per_key = what, per_customer, per_key
        self._queues: dict[tuple[str | None, ...], _Queue] = {}

    @asynccontextmanager
    async def slot(
        self, actor: Actor, customer_id: str | None, limits: BacklogLimits
    ) -> AsyncIterator[None]:
        customer_id = actor.customer_id or customer_id
        with (
            self._joining((actor.caller,), self._per_key) as key,
            self._joining((actor.caller, customer_id), self._per_customer) as customer,
        ):
            limits.refuse_beyond(
                self._what, key.requests - 1, customer.requests - 1, is_guest=customer_id is None
            )
            async with customer.slots, key.slots:
                yield

    @contextmanager
    def _joining(self, whose: tuple[str | None, ...], slots: int) -> Iterator[_Queue]:
        queue = self._queues.setdefault(whose, _Queue(asyncio.Semaphore(slots)))
        queue.requests += 1
        try:
            yield queue
        finally:
            queue.requests -= 1
            if not queue.requests:
                del self._queues[whose]
