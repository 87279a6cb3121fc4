"""Whether the installed code could carry on from a workflow's history."""

import re
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import dataclass

from google.protobuf.message import Message as Proto
from pydantic import ValidationError
from temporalio import workflow
from temporalio.api.common.v1 import Payload
from temporalio.client import WorkflowHistory
from temporalio.runtime import Runtime, TelemetryConfig
from temporalio.worker import Replayer, WorkflowRunner

from fd_advisor.platform.errors import NewerMessage
from fd_advisor.platform.values import describe_errors
from fd_advisor.runtime.cipher import Cipher, UnreadablePayload
from fd_advisor.runtime.codec import data_converter, label_of
from fd_advisor.runtime.message_registry import known_messages

_MISMATCH = re.compile(r"Nondeterminism error: (.*?)(?:\", source: |$)", re.DOTALL)
_ERROR_TYPE = re.compile(r'ApplicationFailureInfo \{ r#type: "(\w+)"')


@dataclass(frozen=True)
class Break:
    workflow_id: str
    run_id: str
    workflow: str
    code: str
    reason: str
    """Never quotes a payload, so it is fit for a deploy's log."""


def workflow_type_of(history: WorkflowHistory) -> str:
    return history.events[0].workflow_execution_started_event_attributes.workflow_type.name


def parts_of(whole: Proto) -> Iterator[Proto]:
    """It, and every protobuf message inside it."""
    yield whole
    for field, value in whole.ListFields():
        if field.message_type is None:
            continue
        if field.message_type.GetOptions().map_entry:
            inside = list(value.values())
        else:
            inside = [value] if isinstance(value, Proto) else list(value)
        for each in inside:
            if isinstance(each, Proto):
                yield from parts_of(each)


async def breaks_in(
    histories: AsyncIterator[WorkflowHistory],
    workflows: Sequence[type],
    runner: WorkflowRunner,
    cipher: Cipher,
) -> list[Break]:
    """Runs no activity, and holds one history at a time."""
    found: list[Break] = []
    names = {workflow._Definition.must_from_class(each).name for each in workflows}

    def note(history: WorkflowHistory, code: str, reason: str) -> None:
        kind = workflow_type_of(history)
        found.append(Break(history.workflow_id, history.run_id, kind, code, reason))

    async def worth_replaying() -> AsyncIterator[WorkflowHistory]:
        async for history in histories:
            if workflow_type_of(history) not in names:
                note(history, "unknown_workflow", "This release has no workflow of that name.")
            elif fault := _first_unreadable(history, cipher):
                note(history, *fault)
            elif decided := _as_far_as_decided(history):
                yield decided

    replayer = Replayer(
        workflows=workflows,
        workflow_runner=runner,
        data_converter=data_converter(cipher),
        # The SDK's own log would repeat each failure, payloads and all.
        runtime=Runtime(telemetry=TelemetryConfig(logging=None)),
    )
    async with replayer.workflow_replay_iterator(worth_replaying()) as results:
        async for result in results:
            if result.replay_failure:
                note(result.history, *_explained(result.replay_failure))
    return found


def _first_unreadable(history: WorkflowHistory, cipher: Cipher) -> tuple[str, str] | None:
    """A replay reads no activity's input, and nothing that the workflow has yet to take."""
    for event in history.events:
        for payload in (each for each in parts_of(event) if isinstance(each, Payload)):
            try:
                _read(cipher.decrypt(payload))
            except UnreadablePayload as error:
                return "unknown_key", f"Event {event.event_id}: {error}"
            except NewerMessage as error:
                return "newer_message", f"Event {event.event_id}: {error}"
            except ValidationError as error:
                faults = "; ".join(describe_errors(error.errors()[:3]))
                return "unreadable_message", f"Event {event.event_id}: {error.title}: {faults}"
    return None


def _read(payload: Payload) -> None:
    if label := label_of(payload):
        if label[0] not in known_messages():
            raise NewerMessage(*label)
        known_messages()[label[0]].model_validate_json(payload.data)


def _as_far_as_decided(history: WorkflowHistory) -> WorkflowHistory | None:
    """Without the task that is waiting or under way, which has bound no code to anything yet."""
    events = list(history.events)
    last = max(
        (n for n, e in enumerate(events) if e.HasField("workflow_task_completed_event_attributes")),
        default=None,
    )
    if last is None:
        return None
    for place in range(last, len(events)):
        if events[place].HasField("workflow_task_scheduled_event_attributes"):
            return WorkflowHistory(history.workflow_id, events[:place])
    return history


def _explained(failure: Exception) -> tuple[str, str]:
    """The SDK gives only text, with the whole failure printed inside it."""
    if isinstance(failure, workflow.NondeterminismError):
        said = _MISMATCH.search(str(failure))
        mismatch = said[1] if said else "it takes other steps"
        return "nondeterminism", f"The code differs from the history: {mismatch}"
    kind = _ERROR_TYPE.search(str(failure))
    return "workflow_error", f"The workflow's code raises {kind[1] if kind else 'an error'}."
