"""Proposed changes to the bank file, cards and policies."""

from fastapi import APIRouter, Response

from api.context import App, Caller, IdempotencyKey, PageOf, PageSize, PathId, QueryId, reply
from fd_advisor.catalog.messages import Change, ChangeState

router = APIRouter(prefix="/changes", tags=["Changes"])


@router.get("", response_model=PageOf[Change])
def list_changes(
    app: App,
    caller: Caller,
    state: ChangeState | None = None,
    cursor: QueryId = None,
    limit: PageSize = 50,
) -> Response:
    """Newest first."""
    return reply(app.services.publishing.changes(caller, state=state, cursor=cursor, size=limit))


@router.get("/{change_id}", response_model=Change)
def get_change(change_id: PathId, app: App, caller: Caller) -> Response:
    return reply(app.services.publishing.change(caller, change_id))


@router.post("/{change_id}/confirm", response_model=Change)
def confirm_change(change_id: PathId, app: App, caller: Caller, key: IdempotencyKey) -> Response:
    """Publishes it. The caller must not be the person who proposed it."""
    return reply(app.services.publishing.confirm(caller, change_id, key))


@router.post("/{change_id}/discard", response_model=Change)
def discard_change(change_id: PathId, app: App, caller: Caller, key: IdempotencyKey) -> Response:
    return reply(app.services.publishing.discard(caller, change_id, key))
