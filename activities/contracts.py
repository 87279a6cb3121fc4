"""Stops a step that breaks its contract, and says which field broke it."""

from collections.abc import Callable
from functools import cache
from typing import Any, get_type_hints

import structlog
from pydantic import ValidationError
from temporalio import activity
from temporalio.exceptions import ApplicationError
from temporalio.worker import ActivityInboundInterceptor, ExecuteActivityInput, Interceptor

from fd_advisor.platform import metrics
from fd_advisor.platform.errors import AdvisorError, NewerMessage
from fd_advisor.platform.message import Message
from fd_advisor.platform.values import describe_errors

CONTRACT_VIOLATION = "contract_violation"
_CASE_IDS = ("job_id", "renewal_id")


class ContractInterceptor(Interceptor):
    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:
        return _ValidateResult(next)


class _ValidateResult(ActivityInboundInterceptor):
    """Runs before the result is serialised. After that, a joined string looks like money, and
    a result that the workflow cannot decode would be retried for ever."""

    async def execute_activity(self, input: ExecuteActivityInput) -> Any:
        info = activity.info()
        message = input.args[0] if input.args else None
        case = {name: getattr(message, name) for name in _CASE_IDS if hasattr(message, name)}
        with structlog.contextvars.bound_contextvars(
            step=info.activity_type, workflow_id=info.workflow_id, **case
        ):
            try:
                result = await super().execute_activity(input)
                return _result_type(input.fn).model_validate(result)
            except ValidationError as error:
                # `from None`: pydantic's own text repeats the values, which may be personal.
                reason = f"{error.title}: {'; '.join(describe_errors(error.errors()))}"
                raise ApplicationError(
                    reason, type=CONTRACT_VIOLATION, non_retryable=True
                ) from None
            except AdvisorError as error:
                reason = " ".join((error.message, *error.problems))
                raise ApplicationError(reason, type=error.code, non_retryable=True) from None
            except NewerMessage as error:
                metrics.count_held(error)
                raise


@cache
def _result_type(step: Callable[..., Any]) -> type[Message]:
    declared: type[Message] = get_type_hints(step)["return"]
    return declared
