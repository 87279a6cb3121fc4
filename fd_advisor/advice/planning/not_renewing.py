"""Answers to "cancel my renewal" and "close it at maturity", which words cannot yet carry out."""

from datetime import date

from fd_advisor.advice.case import Case
from fd_advisor.advice.evidence import Finding
from fd_advisor.advice.wording import day
from fd_advisor.deposits.customer import Deposit
from fd_advisor.deposits.money import format_money

_CANCELLING = (
    "I cannot cancel a renewal in a conversation, so nothing has been changed, and any renewal "
    "that you agreed to still stands. It can be cancelled at no cost until it is booked: do that "
    "where the bank shows your renewals, or ask the bank's staff. The deposit then follows its "
    "standing instruction, which may be to renew it, so ask for it to be paid out if you want the "
    "money. Once a renewal is booked, ending it is an early closure, which I can price."
)
_HOW_TO_CLOSE = (
    "Ask the bank to pay it out at maturity, in place of any renewal that you have agreed to. "
    "To take only a part, tell me how much to take out and for how long to renew the rest."
)
_UNCHANGED = "I cannot arrange that in a conversation, so nothing has been changed."


def not_renewing_notice(case: Case) -> Finding:
    is_cancelling = case.question.intent == "cancel_instruction"
    return Finding(key="not_renewing", text=_CANCELLING if is_cancelling else _closing(case))


def _closing(case: Case) -> str:
    deposit = case.deposit
    if deposit is None:
        return (
            f"A deposit that is closed at maturity bears no penalty. {_UNCHANGED} {_HOW_TO_CLOSE}"
        )
    pays = _what_it_pays(deposit, case.start)
    if case.obstacle:
        held = f"{case.obstacle} It cannot be paid out until the bank releases it."
        return f"{held} Once released: {pays} {_UNCHANGED} Ask the bank what a release needs."
    if deposit.standing_instruction == "pay_out":
        return (
            f"{pays} Its standing instruction is already to pay it out, and nothing has been "
            "changed. If you have agreed to a renewal since, ask the bank to cancel it."
        )
    what = "it" if deposit.standing_instruction == "renew" else "its principal"
    return f"{pays} {_UNCHANGED} Its standing instruction is to renew {what}. {_HOW_TO_CLOSE}"


def _what_it_pays(deposit: Deposit, today: date) -> str:
    proceeds, due = format_money(deposit.proceeds, deposit.currency), day(deposit.matures_on)
    if deposit.matures_on < today:
        return (
            f"Your deposit {deposit.id} matured on {due} at {proceeds}. There is no penalty on "
            "taking that, unless the bank has renewed it since."
        )
    return (
        f"Closed at maturity, your deposit {deposit.id} pays {proceeds} on {due}, with no penalty."
    )
