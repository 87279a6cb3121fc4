"""What this process counts about chats, for Prometheus. docs/operations.md describes each."""

import structlog
from prometheus_client import Counter

MESSAGES = Counter("fd_advisor_chat_messages", "Messages taken from chats.", ["channel"])
REPLIES = Counter(
    "fd_advisor_chat_replies", "Replies to chats, by how they ended.", ["channel", "state"]
)
_ERRORS = Counter(
    "fd_advisor_chat_provider_errors", "Provider's errors that concern no one reply.", ["channel"]
)

# A series that first appears at 1 shows no increase, so an alert would miss it.
for _channel in ("telegram", "whatsapp"):
    MESSAGES.labels(_channel)
    _ERRORS.labels(_channel)
    for _state in ("sent", "failed", "withheld"):
        REPLIES.labels(_channel, _state)

log = structlog.get_logger()


def report_provider_error(channel: str, outcome: str) -> None:
    log.error("chat_provider_error", channel=channel, outcome=outcome)
    _ERRORS.labels(channel).inc()
