"""A renewal in the terminal."""

from collections.abc import Iterator
from decimal import Decimal

from fd_advisor.cli.api_client import Json
from fd_advisor.deposits.money import format_money, format_rate
from fd_advisor.deposits.tenure import Tenure


def describe_renewal(renewal: Json, *, with_terms: bool = True) -> str:
    lines = [f"Renewal {renewal['id']} is {renewal['state'].replace('_', ' ')}."]
    if renewal["reason"]:
        lines.append(renewal["reason"]["message"])
    if renewal["stall"]:
        lines.append(f"Its next step keeps failing. {renewal['stall']['cause']}")
    if with_terms:
        lines += _terms(renewal)
    for decision in renewal["decisions"]:
        verb = "Approved" if decision["decision"] == "approve" else "Rejected"
        earlier = "" if decision["terms_hash"] == renewal["terms_hash"] else " on earlier terms"
        why = f": {decision['reason']}" if decision["reason"] else ""
        lines.append(f"{verb} by {decision['approver']}{earlier}{why}")
    for booking in renewal["bookings"]:
        lines.append(f"Booked as {booking['reference']}: {_deposit(booking, renewal)}")
    return "\n  ".join(lines)


def money_of(amount: str, renewal: Json) -> str:
    return format_money(Decimal(amount), renewal["terms"]["currency"])


def _terms(renewal: Json) -> Iterator[str]:
    terms, instruction = renewal["terms"], renewal["terms"]["instruction"]
    yield (
        f"Deposit {renewal['deposit_id']} of {', '.join(terms['holders'])} pays "
        f"{money_of(renewal['amount'], renewal)} on {renewal['matures_on']}."
    )
    if covered := terms["proceeds_range"]:
        least, most = (money_of(covered[end], renewal) for end in ("least", "most"))
        yield f"Consent covers proceeds of {least} to {most}."
    for new in instruction["deposits"]:
        yield f"Renew {_deposit(new, renewal)} or more."
    if Decimal(instruction["paid_out"]):
        yield f"Pay {money_of(instruction['paid_out'], renewal)} to {terms['payout_account']}."
    yield from terms["disclosures"]
    for consent in renewal["consents"]:
        how = f"{consent['channel']} ({consent['reference']})"
        yield f"{consent['customer_id']} consented by {how}, recorded by {consent['recorded_by']}."
    if renewal["wait"]:
        yield f"It expires at {renewal['wait']['expires_at'][:16].replace('T', ' ')} UTC."
    yield f"Terms hash: {renewal['terms_hash']}"


def _deposit(new: Json, renewal: Json) -> str:
    tenure, rate = Tenure.parse(new["tenure"]).in_words(), format_rate(Decimal(new["rate"]))
    return f"{money_of(new['principal'], renewal)} for {tenure} at {rate}"
