"""Where events are sent, and the log of what was sent."""

from typing import Annotated

from fastapi import APIRouter, Body, Response

from api.context import (
    App,
    Caller,
    IdempotencyKey,
    PageOf,
    PageSize,
    PathId,
    QueryId,
    read_as_json,
    reply,
)
from api.v1 import examples
from fd_advisor.platform.paging import Page
from fd_advisor.webhooks.messages import (
    Delivery,
    DeliveryState,
    NewWebhook,
    Webhook,
    WebhookRequest,
)

router = APIRouter(tags=["Webhooks"])


@router.post("/webhooks", status_code=201, response_model=NewWebhook)
def add_webhook(
    request: Annotated[
        WebhookRequest, read_as_json(WebhookRequest), Body(openapi_examples=examples.WEBHOOKS)
    ],
    app: App,
    caller: Caller,
    key: IdempotencyKey,
) -> Response:
    """Events are signed as Standard Webhooks, with the secret that only this reply shows."""
    return reply(app.services.webhooks.add(caller, request, key), 201)


@router.get("/webhooks", response_model=PageOf[Webhook])
def list_webhooks(app: App, caller: Caller) -> Response:
    return reply(Page(app.services.webhooks.all(caller)))


@router.delete("/webhooks/{webhook_id}", response_model=Webhook)
def disable_webhook(webhook_id: PathId, app: App, caller: Caller) -> Response:
    """Its log stays."""
    return reply(app.services.webhooks.disable(caller, webhook_id))


@router.get("/deliveries", response_model=PageOf[Delivery])
def list_deliveries(
    app: App,
    caller: Caller,
    webhook_id: QueryId = None,
    state: DeliveryState | None = None,
    cursor: QueryId = None,
    limit: PageSize = 50,
) -> Response:
    """Newest first."""
    return reply(
        app.services.webhooks.deliveries(
            caller, cursor=cursor, size=limit, webhook_id=webhook_id, state=state
        )
    )


@router.post("/deliveries/{delivery_id}/redeliver", status_code=202, response_model=Delivery)
def redeliver(delivery_id: PathId, app: App, caller: Caller, key: IdempotencyKey) -> Response:
    """Sends the event again, under the same webhook-id."""
    return reply(app.services.webhooks.redeliver(caller, delivery_id, key), 202)
