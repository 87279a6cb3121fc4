"""A job's dealings with models: the fast one, then the strong one, within one time budget.

Nothing here fails a job. When it gives no result, the rules read and the template writes.
"""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import (
    ActivityError,
    ApplicationError,
    TimeoutError,
    TimeoutType,
    is_cancelled_exception,
)

from workflows.steps import local_activity

with workflow.unsafe.imports_passed_through():
    from activities.advisory import AdvisoryActivities as Do
    from activities.models import ModelActivities
    from fd_advisor.advice.question import Reading
    from fd_advisor.advice.writing.draft import Draft
    from fd_advisor.advisory import model_messages as models
    from fd_advisor.advisory.messages import Step
    from fd_advisor.jobs.messages import ModelPlan, Phase
    from fd_advisor.understanding.proposal import Language

In = TypeVar("In", bound=models.Turn)
Out = TypeVar("Out")

_REWRITES = 2
_MOST_SIMPLE_OPTIONS = 3
_RETRY = RetryPolicy(initial_interval=timedelta(milliseconds=300), maximum_attempts=2)
_LONGEST_IN_QUEUE = timedelta(seconds=2)
_LEAST_WORTH_TRYING = timedelta(milliseconds=500)
# For the record's reads and the audit, around the request itself.
_MARGIN = timedelta(seconds=3)
_NO_WORKER = "no_worker"
_ABOUT_ONE_REQUEST = ("bad_request", "schema_enforcement_failed", "out_of_time", "step_failed")


@dataclass(frozen=True)
class _Miss:
    reason: str
    is_outage: bool = False
    retry_after: float | None = None


class Models:
    def __init__(self, step: Step, plan: ModelPlan, enter: Callable[[Phase], None]) -> None:
        self._job_id, self._pins, self._plan, self._enter = step.job_id, step.pins, plan, enter
        self._left = timedelta(seconds=plan.budget_seconds)
        self._resting = set(plan.resting)
        self._language: Language = "english"
        self.policy_in_english = ""

    async def read(self) -> Reading | None:
        plan = self._plan
        order = {"simple": [plan.fast, plan.strong], "hard": [plan.strong], None: []}[plan.reading]
        for number, model, then in _turns(order, "rules"):
            turn = models.Turn(job_id=self._job_id, pins=self._pins, model=model, number=number)
            read = await self._call(ModelActivities.read_with_model, turn, "Read the message")
            if not isinstance(read, _Miss):
                self._language, self.policy_in_english = read.language, read.policy_in_english
                if read.reading:
                    return read.reading
                read = _Miss(str(read.failure))
            await self._fall_back("read", turn, read, then)
        return None

    async def write(self, options: int) -> str | None:
        """The audit's key for a selection of the answer's passages that has passed the check."""
        plan, refused = self._plan, None
        is_simple = self._language == "english" and options <= _MOST_SIMPLE_OPTIONS
        order = [plan.fast if is_simple else plan.strong, *[plan.strong] * _REWRITES]
        for number, model, then in _turns(order, "template"):
            turn = models.WriteWithModel(
                job_id=self._job_id,
                pins=self._pins,
                model=model,
                number=number,
                refused=refused,
            )
            wrote = await self._call(ModelActivities.write_with_model, turn, "Arrange the answer")
            if isinstance(wrote, _Miss) or wrote.draft is None:
                miss = wrote if isinstance(wrote, _Miss) else _Miss(str(wrote.failure))
                # Only a refused draft gives a model anything new to go on.
                then = "template" if then == model else then
            elif refused := await self._check(turn, wrote.draft):
                miss = _Miss("refused_draft")
            else:
                return turn.draft_key
            if then != model:
                await self._fall_back("write", turn, miss, then)
            if then == "template":
                break
        return None

    async def _check(self, turn: models.WriteWithModel, draft: Draft) -> models.RefusedDraft | None:
        self._enter(Phase.CHECKING)
        step = models.CheckDraft(
            job_id=self._job_id,
            pins=self._pins,
            model=turn.model,
            number=turn.number,
            draft=draft,
        )
        judged = await local_activity(Do.check_draft, step, "Check the model's selection")
        if judged.refused:
            self._enter(Phase.WRITING)
        return judged.refused

    async def _call(self, step: Callable[[Any, In], Out], turn: In, summary: str) -> Out | _Miss:
        if turn.model in self._resting:
            return _Miss("recent_outage")
        if self._left < _LEAST_WORTH_TRYING:
            return _Miss("out_of_time")
        started = workflow.now()
        call: Awaitable[Out] = workflow.execute_activity_method(
            step,
            turn,
            task_queue=self._plan.task_queue,
            summary=f"{summary} ({turn.model})",
            schedule_to_start_timeout=_LONGEST_IN_QUEUE,
            start_to_close_timeout=timedelta(seconds=self._plan.timeout_seconds) + _MARGIN,
            schedule_to_close_timeout=self._left,
            retry_policy=_RETRY,
        )
        try:
            return await call
        except ActivityError as error:
            if is_cancelled_exception(error):
                raise
            return _miss_of(error.cause)
        finally:
            self._left -= workflow.now() - started

    async def _fall_back(self, work: models.Work, turn: models.Turn, miss: _Miss, to: str) -> None:
        out_of_action = {turn.model} if miss.is_outage else set()
        if miss.reason == _NO_WORKER:
            out_of_action = {self._plan.fast, self._plan.strong}
        self._resting |= out_of_action
        step = models.RecordFallback(
            job_id=self._job_id,
            pins=self._pins,
            work=work,
            number=turn.number,
            fallback=models.Fallback(model=turn.model, reason=miss.reason, to=to),
            # This job has no time to wait again, but one slow request says little of the next.
            out_of_action=() if miss.reason == models.TIMEOUT else tuple(sorted(out_of_action)),
            retry_after=miss.retry_after,
        )
        await local_activity(Do.record_fallback, step, f"Fall back to {to}: {miss.reason}")


def _turns(order: list[str], last_resort: str) -> Iterator[tuple[int, str, str]]:
    """Each turn's number and model, with what comes after it."""
    for number, model in enumerate(order, 1):
        yield number, model, [*order, last_resort][number]


def _miss_of(cause: BaseException | None) -> _Miss:
    reason, wait = "step_failed", None
    if isinstance(cause, ApplicationError) and cause.type == models.MODEL_FAILED:
        reason, wait = cause.message, cause.details[0]
    elif isinstance(cause, TimeoutError):
        reasons = {
            TimeoutType.SCHEDULE_TO_START: _NO_WORKER,
            TimeoutType.START_TO_CLOSE: models.TIMEOUT,
        }
        reason = reasons.get(cause.type or TimeoutType.SCHEDULE_TO_CLOSE, "out_of_time")
    return _Miss(reason, is_outage=reason not in _ABOUT_ONE_REQUEST, retry_after=wait)
