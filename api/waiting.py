"""Lets requests wait on jobs, holding no thread and no connection meanwhile."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

import structlog

from fd_advisor.platform.sequences import batched
from fd_advisor.runtime.logs import describe

_POLL_SECONDS = 0.02
_MORE_FOR_EACH_JOB = 0.001
_SLOWEST_POLL_SECONDS = 0.5
_MOST_IDS_A_QUERY = 5000

log = structlog.get_logger()


class ChangeWatcher:
    """One query covers all the waiters, and it sees what other processes change."""

    def __init__(self, states_of: Callable[[list[str]], Mapping[str, object]]) -> None:
        self._states_of = states_of
        self._waiters: dict[str, dict[asyncio.Event, object]] = defaultdict(dict)
        self._polling: asyncio.Task[None] | None = None

    async def until_not(self, job_id: str, seen: object, seconds: float | None = None) -> None:
        with self._watching(job_id, seen) as changed, suppress(TimeoutError):
            await asyncio.wait_for(changed.wait(), seconds)

    @contextmanager
    def _watching(self, job_id: str, seen: object) -> Iterator[asyncio.Event]:
        changed = asyncio.Event()
        self._waiters[job_id][changed] = seen
        if self._polling is None or self._polling.done():
            self._polling = asyncio.create_task(self._poll())
        try:
            yield changed
        finally:
            del self._waiters[job_id][changed]
            if not self._waiters[job_id]:
                del self._waiters[job_id]

    async def _poll(self) -> None:
        while self._waiters:
            pause = _POLL_SECONDS + _MORE_FOR_EACH_JOB * len(self._waiters)
            await asyncio.sleep(min(pause, _SLOWEST_POLL_SECONDS))
            for batch in batched(list(self._waiters), _MOST_IDS_A_QUERY):
                await self._look_at(batch)

    async def _look_at(self, job_ids: list[str]) -> None:
        try:
            states = await asyncio.to_thread(self._states_of, job_ids)
        except Exception as error:
            log.warning("watching_jobs_failed", error=describe(error))
            await asyncio.sleep(1)
            return
        for job_id, state in states.items():
            for changed, seen in self._waiters.get(job_id, {}).items():
                if state != seen:
                    changed.set()


class JobWatcher:
    def __init__(self, ended_among: Callable[[list[str]], list[str]]) -> None:
        self._changes = ChangeWatcher(lambda job_ids: dict.fromkeys(ended_among(job_ids), "ended"))

    async def wait(self, job_id: str, seconds: float) -> None:
        await self._changes.until_not(job_id, "running", seconds)
