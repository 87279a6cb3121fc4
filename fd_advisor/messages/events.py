"""What is committed with the record, to be delivered afterwards."""

from datetime import datetime
from typing import Annotated, ClassVar, Literal

from pydantic import Field, JsonValue, StringConstraints

from fd_advisor.messages.message import Message, version
from fd_advisor.values import Value

EventType = Literal["job.ended", "approval.needed", "renewal.changed", "maturity.near"]
DeliveryState = Literal["pending", "delivered", "failed"]


class Errand(Message):
    """Something for the dispatcher to tell Temporal."""

    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    workflow: Literal["renewal", "delivery", "chat"]
    subject_id: str
    decision: dict[str, JsonValue] | None = None
    """For a renewal, the input of its `decide` signal."""


class Event(Message):
    type: EventType
    timestamp: datetime
    data: dict[str, JsonValue]


class WebhookRequest(Message):
    url: Annotated[str, StringConstraints(max_length=2000, pattern=r"^https?://[!-~]+$")]
    events: Annotated[tuple[EventType, ...], Field(max_length=10)] = ()
    """Empty means all."""


class Webhook(Message):
    id: str
    url: str
    events: tuple[EventType, ...]
    created_at: datetime
    disabled_at: datetime | None = None


class NewWebhook(Webhook):
    secret: str


class Attempt(Value):
    at: datetime
    outcome: str
    """An HTTP status, or the kind of failure."""


class Delivery(Message):
    id: str
    webhook_id: str
    event_id: str
    """Sent as webhook-id. It is the same on every retry and redelivery."""
    event: Event
    state: DeliveryState
    attempts: tuple[Attempt, ...]
    """The latest ones."""


class DeliveryRef(Message):
    delivery_id: str


class DeliveryResult(Message):
    state: DeliveryState
