"""The adviser's question, from words or from the form."""

import re
from collections.abc import Callable

from api.console import labels
from api.console.consent_form import consent_given
from api.console.fields import Fields, build, fault, whole_number
from fd_advisor.advice.intent import intents
from fd_advisor.customers.export_files.numbers import Amount, AmountReader
from fd_advisor.customers.export_files.parsed_import import BadValue
from fd_advisor.deposits.tenure import Tenure
from fd_advisor.jobs.messages import JobRequest
from fd_advisor.platform.errors import InvalidInput

_BETWEEN_TENURES = re.compile(r"[,;]|\b(?:or|vs)\b\.?", re.IGNORECASE)
_UNIT = re.compile(r"\s*(?:(y)(?:ea)?r?|(m)(?:onth|o)?|(d)(?:ay)?)s?\s*", re.IGNORECASE)
_SUMS = ("amount", "income", "withdraw")


def job_request(typed: Fields, customer_id: str | None) -> JobRequest:
    context = {
        "customer_id": customer_id,
        "conversation_id": typed.identifier("conversation_id"),
        "reply_to": typed.identifier("reply_to"),
        "consent": consent_given(typed) if typed.text("channel") else None,
    }
    if intent := typed.choice("intent", labels.INTENTS):
        return build(JobRequest, question=_question(typed, intent), **context)
    if not typed.text("message"):
        raise InvalidInput("Type a question first.", field="message")
    return build(JobRequest, message=typed.text("message"), **context)


def _question(typed: Fields, intent: str) -> dict[str, object]:
    """The form hides the other intents' fields, but a browser still sends them."""
    own = intents()[intent].model_fields
    sums = {name: found for name in _SUMS if name in own and (found := typed.read(name, _amount))}
    signs = {"USD" if each.currency == "$" else each.currency for each in sums.values()} - {None}
    if len(signs) > 1:
        raise fault("amount", "the sums are in different currencies")
    question: dict[str, object] = {
        "intent": intent,
        **{name: each.value for name, each in sums.items()},
        "currency": next(iter(signs), None),
        "product": typed.identifier("product"),
        "deposit_id": typed.identifier("deposit_id"),
        "tenures": typed.read("tenures", _tenures),
        "payout": typed.text("payout") or None,
        "tax_rate": typed.read("tax_rate", _percent),
        "regime": typed.text("regime") or None,
        "age": typed.read("age", whole_number),
    }
    readers: dict[str, Callable[[str], object]] = {
        "split": _tenures,
        "horizon": _tenure,
        "goal": str,
        "booked_rate": _percent,
        "booked_tenure": _tenure,
    }
    if "booked_on" in own:
        question["booked_on"] = typed.day("booked_on")
    question |= {name: typed.read(name, read) for name, read in readers.items() if name in own}
    return {name: value for name, value in question.items() if value is not None}


def _amount(text: str) -> Amount:
    try:
        return AmountReader("point").amount(text)
    except BadValue:
        raise ValueError("write a sum such as 50,000, 10,00,000.50 or 5 lakh") from None


def _percent(text: str) -> str:
    if not (match := re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]{1,4})?) ?%?", text)):
        raise ValueError("write a percentage such as 30 or 7.25")
    return match[1]


def _tenures(text: str) -> list[Tenure]:
    return [_tenure(part) for part in _BETWEEN_TENURES.split(text) if part.strip()]


def _tenure(text: str) -> Tenure:
    try:
        return Tenure.parse(_UNIT.sub(lambda unit: unit[1] or unit[2] or unit[3], text))
    except ValueError:
        raise ValueError(
            f"“{text.strip()[:40]}” is not a tenure such as 2 years, 18 months or 444 days"
        ) from None
