"""What stops a deposit from being renewed at all."""

from collections.abc import Sequence
from datetime import date

from fd_advisor.deposits.customer import Customer, Deposit
from fd_advisor.deposits.instruction import Instruction
from fd_advisor.deposits.tenure import age_on
from fd_advisor.platform.values import Value

AGE_OF_MAJORITY = 18


class Reason(Value):
    code: str
    message: str


def obstacle_to(deposit: Deposit, holders: Sequence[Customer]) -> Reason | None:
    checks = (
        (deposit.status == "closed", "deposit_closed", "The deposit has been closed."),
        (deposit.status == "renewed", "already_renewed", "The deposit has already been renewed."),
        (
            deposit.status == "missing",
            "deposit_missing",
            "The bank's latest records no longer list the deposit, so please ask your branch.",
        ),
        (
            any(each.deceased for each in holders),
            "holder_deceased",
            "A holder has died, so the bank must settle the deposit.",
        ),
        (
            deposit.frozen or any(each.frozen for each in holders),
            "deposit_frozen",
            "The deposit is frozen.",
        ),
        (deposit.pledged, "deposit_pledged", "The deposit is pledged as security."),
    )
    return next((Reason(code=code, message=why) for applies, code, why in checks if applies), None)


def is_minor(holder: Customer, on: date) -> bool:
    born = holder.birth_date if holder.holder_type == "individual" else None
    return born is not None and age_on(on, born) < AGE_OF_MAJORITY


def obstacle_to_consent(
    deposit: Deposit, holders: Sequence[Customer], customer_id: str | None, on: date
) -> Reason | None:
    """To that holder's consent, or under `jointly` to anyone's."""
    needed = [each for each in holders if deposit.mandate == "jointly" or each.id == customer_id]
    if not any(is_minor(each, on) for each in needed):
        return None
    return Reason(
        code="holder_is_minor",
        message=f"A holder under {AGE_OF_MAJORITY} cannot give an instruction. Their guardian can "
        "give one at a branch.",
    )


def obstacle_to_paying_out(instruction: Instruction, deposit: Deposit) -> Reason | None:
    pays = instruction.paid_out or any(new.payout != "maturity" for new in instruction.deposits)
    if pays and deposit.payout_account is None:
        return Reason(
            code="no_linked_account", message="The deposit has no linked account to pay to."
        )
    return None
