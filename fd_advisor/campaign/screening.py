"""Which maturing deposits get no offer, and why."""

from collections.abc import Sequence

from sqlalchemy import Connection

from fd_advisor.campaign.messages import DepositOutcome
from fd_advisor.campaign.store import offers
from fd_advisor.deposits.customer import Deposit
from fd_advisor.deposits.obstacles import obstacle_to


def passed_over(
    connection: Connection, batch: Sequence[Deposit], run_id: str
) -> dict[str, DepositOutcome]:
    """By deposit id, with the first reason that applies."""
    made = offers.already_made(connection, batch)
    holders = offers.holders_of(connection, batch)
    renewing = offers.with_renewals(connection, batch)
    found = {}
    for deposit in batch:
        if deposit.id in made:
            job_id, made_by, audited = made[deposit.id]
            found[deposit.id] = DepositOutcome(
                deposit=deposit,
                # A run that resumes meets the offers that it made just before it crashed.
                outcome="offered" if made_by == run_id else "already_offered",
                job_id=job_id,
                summary=audited.summary if audited else None,
            )
        elif obstacle := obstacle_to(deposit, [holders[each] for each in deposit.holders]):
            found[deposit.id] = DepositOutcome.model_validate(
                {"deposit": deposit, "outcome": obstacle.code}
            )
        elif holders[deposit.customer_id].opted_out:
            found[deposit.id] = DepositOutcome(deposit=deposit, outcome="opted_out")
        elif deposit.id in renewing:
            found[deposit.id] = DepositOutcome(deposit=deposit, outcome="has_renewal")
    return found
