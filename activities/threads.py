"""Keeps Temporal from raising inside an activity's thread."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from temporalio import activity
from temporalio.exceptions import CancelledError


def uninterrupted(step: Callable[..., Any]) -> Callable[..., Any]:
    """The same activity, which runs to its end once it has begun.

    The SDK stops a late or cancelled activity by raising in its thread at any line, such as one
    that holds a lock, commits or imports. Every step is safe to repeat, so a late one may as well
    finish. A long one looks at `activity.is_cancelled()` where it can stop.
    """
    if inspect.iscoroutinefunction(step):
        return step

    @activity.defn(no_thread_cancel_exception=True)
    @wraps(step, updated=())  # Its __dict__ holds the definition that this one replaces.
    def run(*arguments: Any) -> Any:
        # Late steps keep their threads, so attempts can time out while they wait for one.
        if activity.is_cancelled():
            raise CancelledError("It was cancelled before it began.")
        return step(*arguments)

    return run
