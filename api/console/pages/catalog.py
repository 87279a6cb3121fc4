"""Published cards and policies, and the changes that wait for a second person."""

from collections.abc import Callable

from fastapi import APIRouter, Response

from api.console.fields import build
from api.console.rendering import redirect
from api.console.visit import REFUSALS, Visit, Visitor, needs
from api.context import PathId
from fd_advisor.adapters.tables.limits import LARGEST_FILE
from fd_advisor.errors import AdvisorError
from fd_advisor.messages.catalog import WithdrawalRequest
from fd_advisor.services.actors import Actor, Permission

router = APIRouter()

_FOR_ADMINS = needs(Permission.CHANGE_CATALOG)


@router.get("/catalog")
def show_catalog(visit: Visitor) -> Response:
    return catalog_page(visit)


@router.get("/cards/{product}/{version}")
def show_card(product: PathId, version: int, visit: Visitor) -> Response:
    return _edition_page(visit, "rate_card", product, version)


@router.post("/cards/{product}/{version}/withdraw", dependencies=_FOR_ADMINS)
def withdraw_card(product: PathId, version: int, visit: Visitor) -> Response:
    try:
        reason = build(WithdrawalRequest, reason=visit.typed.text("reason")).reason
        visit.services.cards.withdraw(visit.actor, product, version, reason)
    except REFUSALS as refusal:
        return _edition_page(visit, "rate_card", product, version, refusal)
    return redirect(f"/cards/{product}/{version}")


@router.get("/policies/{policy}/{version}")
def show_policy(policy: PathId, version: int, visit: Visitor) -> Response:
    return _edition_page(visit, "policy", policy, version)


@router.get("/changes/{change_id}")
def show_change(change_id: PathId, visit: Visitor) -> Response:
    return _change_page(visit, change_id)


@router.post("/changes/{change_id}/confirm", dependencies=_FOR_ADMINS)
def confirm_change(change_id: PathId, visit: Visitor) -> Response:
    return _decide(visit.services.publishing.confirm, visit, change_id)


@router.post("/changes/{change_id}/discard", dependencies=_FOR_ADMINS)
def discard_change(change_id: PathId, visit: Visitor) -> Response:
    return _decide(visit.services.publishing.discard, visit, change_id)


def catalog_page(visit: Visit, refusal: AdvisorError | None = None) -> Response:
    shelf = visit.console.catalog.shelf(visit.actor)
    return visit.page("catalog.html", refusal, shelf=shelf, largest_file=LARGEST_FILE)


def _decide(
    decision: Callable[[Actor, str, str], object], visit: Visit, change_id: str
) -> Response:
    try:
        decision(visit.actor, change_id, visit.typed.idempotency_key)
    except REFUSALS as refusal:
        return _change_page(visit, change_id, refusal)
    return redirect(f"/changes/{change_id}")


def _edition_page(
    visit: Visit, kind: str, name: str, version: int, refusal: AdvisorError | None = None
) -> Response:
    opened = visit.console.catalog.edition(visit.actor, kind, name, version)
    return visit.page("edition.html", refusal, opened=opened)


def _change_page(visit: Visit, change_id: str, refusal: AdvisorError | None = None) -> Response:
    opened = visit.console.catalog.change(visit.actor, change_id)
    return visit.page("change.html", refusal, opened=opened)
