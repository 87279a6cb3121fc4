"""The steps that call a model. They run on a task queue of their own."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from temporalio import activity
from temporalio.exceptions import ApplicationError

from fd_advisor.advisory import model_messages as models
from fd_advisor.advisory.claude.client import ModelFailed
from fd_advisor.advisory.model_work import ModelWork


class ModelActivities:
    def __init__(self, work: ModelWork) -> None:
        self._work = work

    @activity.defn
    def read_with_model(self, turn: models.Turn) -> models.ModelRead:
        with _retried_by_temporal():
            return self._work.read(turn, activity.info().attempt)

    @activity.defn
    def write_with_model(self, turn: models.WriteWithModel) -> models.ModelWrote:
        with _retried_by_temporal():
            return self._work.write(turn, activity.info().attempt)


@contextmanager
def _retried_by_temporal() -> Iterator[None]:
    try:
        yield
    except ModelFailed as failure:
        info, wait = activity.info(), timedelta(seconds=failure.wait or 0)
        # The next model, or the rules, can answer sooner than a long wait would.
        is_soon = wait <= (info.start_to_close_timeout or wait) / 2
        raise ApplicationError(
            failure.reason,
            failure.wait,
            type=models.MODEL_FAILED,
            non_retryable=not (failure.retry and is_soon),
            next_retry_delay=wait or None,
        ) from None
