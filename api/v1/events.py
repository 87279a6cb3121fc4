"""A job's phases as server-sent events. They carry no text, so no draft can leak through them."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent

from api.context import App, Caller, PathId
from api.waiting import ChangeWatcher
from fd_advisor.access.actors import Actor
from fd_advisor.jobs.messages import Phase
from fd_advisor.jobs.progress import JobProgress, Trail

router = APIRouter(prefix="/jobs", tags=["Jobs"])

_LAST_ID = "end"
_RECONNECT_MILLISECONDS = 1000

LastEventId = Annotated[
    str,
    Header(
        alias="Last-Event-ID",
        pattern=rf"^([0-9]{{0,4}}|{_LAST_ID})$",
        description="The id of the last event received. The stream goes on from the next.",
    ),
]


@dataclass(frozen=True)
class PhaseStreams:
    progress: JobProgress
    watcher: ChangeWatcher

    async def open(
        self, actor: Actor, job_id: str, last_id: str, response: Response
    ) -> AsyncIterator[ServerSentEvent]:
        """Apart from the stream, so that a refusal can still have its own status."""
        trail = await run_in_threadpool(self.progress.trail, actor, job_id)
        if last_id == _LAST_ID:
            response.status_code = 204  # This tells a browser to stop reconnecting.
        return self._events(actor, job_id, trail, last_id)

    async def _events(
        self, actor: Actor, job_id: str, trail: Trail, last_id: str
    ) -> AsyncIterator[ServerSentEvent]:
        if last_id == _LAST_ID:
            return
        sent = int(last_id or 0)
        while True:
            for phase in trail.worked[sent:]:
                sent += 1
                yield _event(str(sent), job_id, phase)
            if trail.has_ended:
                break
            await self.watcher.until_not(job_id, trail.now)
            trail = await run_in_threadpool(self.progress.trail, actor, job_id)
        yield _event(_LAST_ID, job_id, trail.now)


def _event(event_id: str, job_id: str, phase: Phase) -> ServerSentEvent:
    data = {"job_id": job_id, "phase": phase.value, "ended": event_id == _LAST_ID}
    return ServerSentEvent(event="phase", id=event_id, data=data, retry=_RECONNECT_MILLISECONDS)


async def _streams(request: Request, app: App) -> PhaseStreams:
    """One for the application, so that all its streams share one query."""
    if not hasattr(request.app.state, "phase_streams"):
        progress = JobProgress(app.services.storage)
        request.app.state.phase_streams = PhaseStreams(progress, ChangeWatcher(progress.phases_of))
    streams: PhaseStreams = request.app.state.phase_streams
    return streams


Streams = Annotated[PhaseStreams, Depends(_streams)]


async def _opened(
    job_id: PathId, caller: Caller, streams: Streams, response: Response, last_id: LastEventId = ""
) -> AsyncIterator[ServerSentEvent]:
    return await streams.open(caller, job_id, last_id, response)


@router.get(
    "/{job_id}/events",
    response_class=EventSourceResponse,
    responses={204: {"description": "The last event has already been received"}},
)
async def stream_phases(
    events: Annotated[AsyncIterator[ServerSentEvent], Depends(_opened)],
) -> AsyncIterator[ServerSentEvent]:
    """One `phase` event for each phase, from the first: `{"job_id", "phase", "ended"}`.

    The stream closes after the event whose `ended` is true. Then read the job for its outcome.
    """
    async for event in events:
        yield event
