"""Consent covers one term of a deposit. A core may start the next one under the same id."""

from datetime import date

from fd_advisor.deposits.customer import DATE_SLACK, Deposit
from fd_advisor.deposits.holidays import Holidays


def is_term_ending(deposit: Deposit, maturity: date, holidays: Holidays) -> bool:
    """Whether the deposit is in the term that matures then, give or take holidays."""
    is_put_off = deposit.matures_on == holidays.next_working_day(maturity)
    return is_put_off or _is_near(deposit.matures_on, maturity)


def is_term_starting(deposit: Deposit, maturity: date) -> bool:
    """Whether the deposit is in the term that follows that maturity.

    The core's contract gives no booking date, so a maturity one tenure later counts too.
    """
    is_a_tenure_later = _is_near(deposit.matures_on, deposit.tenure.end(maturity))
    return deposit.matures_on > maturity + DATE_SLACK and (
        is_a_tenure_later or _is_near(deposit.booked_on, maturity)
    )


def before_auto_renewal(deposit: Deposit, maturity: date) -> Deposit:
    """The term that matured, from the one that followed it. What was renewed is all it has left."""
    status = "renewed" if deposit.status == "active" else deposit.status
    return deposit.model_copy(
        update={"status": status, "matures_on": maturity, "proceeds": deposit.principal}
    )


def _is_near(one: date, other: date) -> bool:
    return abs(one - other) <= DATE_SLACK
