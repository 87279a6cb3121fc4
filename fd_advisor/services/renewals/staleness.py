"""What advice rested on when it was given, and whether that still holds."""

from sqlalchemy import Connection

from fd_advisor.adapters.store import audit
from fd_advisor.advice.answer import Answer
from fd_advisor.advice.pricing.renewal import repriced
from fd_advisor.advice.sources.catalog import Sources
from fd_advisor.deposits.customer import Customer, Deposit
from fd_advisor.errors import AdvisorError
from fd_advisor.messages.advisory import Pins, VersionsPinned
from fd_advisor.renewals.terms import RenewalTerms, how_worse


def pins_of(connection: Connection, job_id: str) -> Pins:
    """For a job that has an answer."""
    pinned = audit.output_of(connection, job_id, "pin_versions") or ""
    return VersionsPinned.model_validate_json(pinned).pins


def changes_since(
    answer: Answer,
    terms: RenewalTerms,
    deposit: Deposit,
    first_holder: Customer,
    then: Sources,
    now: Sources,
) -> list[str]:
    """Only those that make the advice unfit to accept."""
    # Paying out is not priced, so what the customer saw of the deposit is in the other options.
    shown = next(filter(None, (each.instruction for each in answer.options)), None)
    changes = []
    if shown and shown.proceeds != deposit.proceeds:
        changes.append("The deposit's amount has changed.")
    if shown and shown.on != then.catalog.bank.renewal_date(deposit.matures_on, then.today):
        changes.append("The deposit's maturity date has changed.")
    if used_a_withdrawn_card(answer, now):
        changes.append("Its rate card has been withdrawn.")
    try:
        return changes + how_worse(terms, repriced(terms.instruction, deposit, first_holder, now))
    except AdvisorError as error:
        return [*changes, error.message]


def used_a_withdrawn_card(answer: Answer, now: Sources) -> bool:
    listed = {(card.name, card.version) for card in now.catalog.cards}
    return any((card.product, card.version) not in listed for card in answer.rate_cards)
