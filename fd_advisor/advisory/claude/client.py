"""One request to Claude for one structured value. It never retries: Temporal does."""

from __future__ import annotations

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import BaseModel

from fd_advisor.advisory.claude.enums import in_schema_case

if TYPE_CHECKING:
    import anthropic
    from anthropic.resources import Messages
    from anthropic.types import Message, OutputConfigParam

Shape = TypeVar("Shape", bound=BaseModel)

# Thinking spends from the same allowance as the reply.
_MOST_TOKENS = 4096
_LONGEST_WAIT = 3600
_BY_STATUS = {
    401: "bad_key",
    402: "billing",
    403: "forbidden",
    404: "unknown_model",
    408: "request_timeout",
    409: "conflict",
    429: "rate_limited",
    529: "overloaded",
}
# These end only when someone pays or raises a limit. Most come as a 400 with no code of their own.
_BY_TEXT = {
    "spend_limit": re.compile(r"spend_limit_reached|specified (workspace )?API usage limits"),
    "billing": re.compile(r"credit balance is too low"),
}
# The models from before `effort`, which answer it with a 400. Every later one takes it.
_WITHOUT_EFFORT = re.compile(r"claude-(3|haiku-4|sonnet-4(?!-6)|opus-4(?!-[5-9]))")
_STOPS = (
    "end_turn",
    "max_tokens",
    "stop_sequence",
    "tool_use",
    "pause_turn",
    "refusal",
    "model_context_window_exceeded",
    "schema_enforcement_failed",
)


class ModelFailed(Exception):
    """Carries only our own word for the failure, since the API's text may repeat the prompt."""

    def __init__(self, reason: str, *, retry: bool = False, wait: float | None = None) -> None:
        super().__init__(reason)
        self.reason, self.retry, self.wait = reason, retry, wait


@dataclass(frozen=True)
class Prompt(Generic[Shape]):
    version: str
    instructions: str
    shape: type[Shape]


@dataclass(frozen=True)
class Reply(Generic[Shape]):
    value: Shape | None
    outcome: str
    """The stop reason, or `malformed` for a finished reply that does not fit the shape."""
    input_tokens: int
    cached_tokens: int
    output_tokens: int

    @property
    def is_worth_resending(self) -> bool:
        return self.outcome == "schema_enforcement_failed"


class Claude:
    """Safe to share between threads. The SDK takes seconds to import, so only a process that
    will ask does so."""

    def __init__(self, api_key: str, base_url: str | None, timeout: float) -> None:
        self._api_key, self._base_url, self._timeout = api_key, base_url, timeout
        self._client: anthropic.Anthropic | None = None
        self._lock = threading.Lock()

    def load(self) -> None:
        """Does now what the first request would otherwise spend its time limit on."""
        with suppress(ModelFailed):  # Each request reports it, and the job falls back.
            self._messages()

    def ask(self, model: str, prompt: Prompt[Shape], content: str) -> Reply[Shape]:
        import anthropic

        output: OutputConfigParam = {
            "format": {"type": "json_schema", "schema": _schema_of(prompt.shape)}
        }
        if not _WITHOUT_EFFORT.search(model):
            output["effort"] = "low"  # Reading and selecting need little thought.
        try:
            # Not `parse`, which hides the stop reason of a reply that was cut short.
            message = self._messages().create(
                model=model,
                max_tokens=_MOST_TOKENS,
                system=[
                    {
                        "type": "text",
                        "text": prompt.instructions,
                        "cache_control": {"type": "ephemeral"},
                    }
                ],
                messages=[{"role": "user", "content": content}],
                output_config=output,
            )
            return _reply(message, prompt.shape)
        except anthropic.APITimeoutError:
            # A second wait would use up the time that the next model needs.
            raise ModelFailed("timeout") from None
        except anthropic.APIConnectionError:
            raise ModelFailed("connection", retry=True) from None
        except anthropic.APIStatusError as error:
            raise _failure(error) from None
        except (anthropic.APIError, AttributeError, TypeError, ValueError):
            # The SDK does not validate a 200, such as a proxy's own page.
            raise ModelFailed("bad_response", retry=True) from None

    def close(self) -> None:
        with self._lock:
            if self._client:
                self._client.close()

    def _messages(self) -> Messages:
        import anthropic

        with self._lock:
            try:
                self._client = self._client or anthropic.Anthropic(
                    api_key=self._api_key,
                    base_url=self._base_url,
                    timeout=self._timeout,
                    max_retries=0,
                )
            except Exception:  # A malformed address or proxy comes as another library's error.
                raise ModelFailed("connection") from None
            return self._client.messages


@cache
def _schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    import anthropic

    return anthropic.transform_schema(shape)


def _reply(message: Message, shape: type[Shape]) -> Reply[Shape]:
    value = None
    outcome = str(message.stop_reason) if message.stop_reason in _STOPS else "unknown_stop"
    if outcome == "end_turn":
        text = "".join(block.text for block in message.content if block.type == "text")
        try:
            value = shape.model_validate(in_schema_case(json.loads(text), _schema_of(shape)))
        except ValueError:
            outcome = "malformed"
    usage = message.usage
    return Reply(
        value,
        outcome,
        input_tokens=int(usage.input_tokens) + (usage.cache_creation_input_tokens or 0),
        cached_tokens=usage.cache_read_input_tokens or 0,
        output_tokens=int(usage.output_tokens),
    )


def _failure(error: anthropic.APIStatusError) -> ModelFailed:
    status, headers = error.status_code, error.response.headers
    for reason, text in _BY_TEXT.items():
        if text.search(str(error.body)):
            return ModelFailed(reason)
    reason = _BY_STATUS.get(status, "server_error" if status >= 500 else "bad_request")
    usually = status in (408, 409, 429) or status >= 500
    retry = {"true": True, "false": False}.get(headers.get("x-should-retry", ""), usually)
    return ModelFailed(reason, retry=retry, wait=_seconds(headers.get("retry-after", "")))


def _seconds(retry_after: str) -> float | None:
    """The header holds either seconds or a date."""
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
        except (TypeError, ValueError):
            return None
    return min(seconds, _LONGEST_WAIT) if seconds > 0 else None
