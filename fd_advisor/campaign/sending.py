"""Stores priced offers as finished jobs, with their audit and their events."""

from collections.abc import Sequence

from sqlalchemy import Connection

from fd_advisor.audit.store import audit
from fd_advisor.campaign.messages import CampaignRun, DepositOutcome, OfferMade
from fd_advisor.campaign.pricing import PricedOffer
from fd_advisor.campaign.store import offers
from fd_advisor.campaign.store.offers import OfferRow
from fd_advisor.catalog.messages import Pins
from fd_advisor.catalog.store import catalog
from fd_advisor.deposits.customer import Deposit
from fd_advisor.jobs.messages import OFFER_STEP, JobEnding, Phase, VersionsPinned
from fd_advisor.platform.ids import new_id
from fd_advisor.storage import Storage
from fd_advisor.webhooks.store import webhooks


def send(
    storage: Storage,
    connection: Connection,
    run: CampaignRun,
    pins: Pins,
    priced: Sequence[tuple[Deposit, PricedOffer]],
) -> dict[str, DepositOutcome]:
    """Inside the caller's transaction."""
    if not priced:
        return {}
    now, versions = storage.clock.now(), pins.model_dump_json()
    pinned = VersionsPinned(pins=pins).model_dump_json()
    cards = catalog.versions(connection, kind="rate_card")
    card_ids = {(card.name, card.version): each for each, card in cards.items()}
    is_wanted = bool(webhooks.subscribed_to(connection, "maturity.near"))
    rows, outcomes = [], {}
    entries: list[audit.AuditRow] = []
    for deposit, offer in priced:
        row = OfferRow(
            deposit=deposit,
            job_id=new_id("J"),
            conversation_id=new_id("CV"),
            request=offer.request,
            answer=offer.answer,
            so_far=offer.so_far,
            card_ids=[card_ids[card] for card in offer.cards],
        )
        rows.append(row)
        steps = (
            ("accept_job", offer.request),
            ("pin_versions", pinned),
            ("plan_options", offer.planned),
            ("check_citations", offer.answer),
            (OFFER_STEP, OfferMade(run_id=run.run_id, summary=offer.summary).model_dump_json()),
            ("finish_job", JobEnding(job_id=row.job_id, phase=Phase.FINISHED).model_dump_json()),
        )
        entries += storage.audit.new_case(
            row.job_id, steps, actor=run.started_by, at=now, versions=versions
        )
        outcomes[deposit.id] = DepositOutcome(
            deposit=deposit, outcome="offered", job_id=row.job_id, summary=offer.summary
        )
        if is_wanted:
            _announce(storage, connection, row, offer)
    offers.add(connection, rows, run, now)
    audit.append_all(connection, entries)
    return outcomes


def _announce(storage: Storage, connection: Connection, row: OfferRow, offer: PricedOffer) -> None:
    storage.outbox.emit(
        connection,
        "maturity.near",
        job_id=row.job_id,
        conversation_id=row.conversation_id,
        customer_id=row.deposit.customer_id,
        deposit_id=row.deposit.id,
        branch=row.deposit.branch,
        matures_on=row.deposit.matures_on.isoformat(),
        valid_until=offer.summary.valid_until.isoformat(),
    )
