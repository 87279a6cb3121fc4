"""How workflows call activities: timeouts, retries, and failures that name their step."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import timedelta
from typing import Any, TypeVar, overload

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import (
    ActivityError,
    ApplicationError,
    FailureError,
    is_cancelled_exception,
)

In = TypeVar("In")
Out = TypeVar("Out")

STEP_TIMEOUT = timedelta(seconds=10)
_HELD = ("NewerMessage", "UnreadablePayload")
_FIRST_HOLD, _LONGEST_HOLD = timedelta(seconds=1), timedelta(minutes=1)
_FIRST_RETRY = timedelta(milliseconds=200)

# About two minutes in all, which outlasts a database failover.
FOR_A_WHILE = RetryPolicy(
    initial_interval=_FIRST_RETRY, maximum_interval=timedelta(seconds=10), maximum_attempts=18
)
# For steps that cannot be given up, such as writing down that a job has failed.
UNTIL_DONE = RetryPolicy(initial_interval=_FIRST_RETRY, maximum_interval=timedelta(seconds=30))


class StepFailed(ApplicationError):
    def __init__(self, step: str, code: str, reason: str) -> None:
        super().__init__(f"{step}: {reason}", type=code, non_retryable=True)
        self.step, self.code, self.reason = step, code, reason


@overload
async def local_activity(
    step: Callable[[Any, In], Awaitable[Out]], message: In, summary: str, retry: RetryPolicy = ...
) -> Out: ...
@overload
async def local_activity(
    step: Callable[[Any, In], Out], message: In, summary: str, retry: RetryPolicy = ...
) -> Out: ...
async def local_activity(
    step: Callable[[Any, In], Any], message: In, summary: str, retry: RetryPolicy = FOR_A_WHILE
) -> Any:
    """A local activity. Await one at a time: their replay order is not reliable in parallel."""

    def call() -> Awaitable[Any]:
        return workflow.execute_local_activity_method(
            step,
            message,
            summary=summary,
            start_to_close_timeout=STEP_TIMEOUT,
            # Retried here, a held step would keep one of this worker's few workflow slots.
            retry_policy=replace(retry, non_retryable_error_types=_HELD),
        )

    return await naming_failure(step.__name__, call)


async def regular_activity(step: Callable[[Any, In], Out], message: In, summary: str) -> Out:
    """A regular activity, which the Temporal UI shows with its input, attempts and result."""

    def call() -> Awaitable[Out]:
        return workflow.execute_activity_method(
            step,
            message,
            summary=summary,
            start_to_close_timeout=STEP_TIMEOUT,
            retry_policy=FOR_A_WHILE,
        )

    return await naming_failure(step.__name__, call)


async def _once_readable(call: Callable[[], Awaitable[Out]]) -> Out:
    """A message that only another worker can read uses up no step's attempts for good."""
    pause = _FIRST_HOLD
    while True:
        try:
            return await call()
        except FailureError as error:
            if not _is_held(error):
                raise
        await workflow.sleep(pause, summary="Wait for a worker that can read the message")
        pause = min(2 * pause, _LONGEST_HOLD)


def _is_held(error: BaseException | None) -> bool:
    if isinstance(error, ApplicationError) and error.type in _HELD:
        return True
    return error is not None and _is_held(error.__cause__)


async def naming_failure(step: str, call: Callable[[], Awaitable[Out]]) -> Out:
    try:
        return await _once_readable(call)
    except FailureError as error:
        if is_cancelled_exception(error):
            raise
        cause = error.cause if isinstance(error, ActivityError) else error
        if isinstance(cause, ApplicationError) and cause.non_retryable:
            raise StepFailed(step, cause.type or "step_failed", cause.message) from error
        # An unexpected error's own text is for operators, who find it in the history.
        kind = cause.type if isinstance(cause, ApplicationError) else type(cause).__name__
        raise StepFailed(step, "step_failed", f"It failed on every attempt ({kind}).") from error
