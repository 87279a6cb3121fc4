"""The values that a message bears out. A model may give them roles, and may add none."""

from collections.abc import Iterator
from datetime import date, timedelta

from fd_advisor.advice.question import INCOMES, ConversationState, Question
from fd_advisor.deposits.tenure import add_months
from fd_advisor.understanding.amounts import SMALLEST_AMOUNT
from fd_advisor.understanding.parsed_message import ParsedMessage
from fd_advisor.understanding.quantities import Quantity

_SUMS = ("amount", "withdraw", *INCOMES, "other_interest")
_YEARLY = (*INCOMES, "other_interest")
_LENGTHS = ("tenures", "split", "horizon", "booked_tenure")
_DATES = ("turns_60_on", "booked_on", "needed_on")
_RATES = ("tax_rate", "booked_rate")
_NEVER_A_FIGURE = ("retracted", "deposit id")


def traceable(
    name: str, message: ParsedMessage, ruled: Question, earlier: ConversationState | None
) -> set[object]:
    """From the words, from what the rules made of them, and from the conversation."""
    said = (each for each in message.quantities if each.role not in _NEVER_A_FIGURE)
    values = {value for each in said for value in _readings(name, each, message)}
    for question in (ruled, *([earlier.question] if earlier else [])):
        for field in _LENGTHS if name in _LENGTHS else (name,):
            held = getattr(question, field, None)
            values.update(held if isinstance(held, tuple) else [held])
        if name in INCOMES:
            sums = [each for field in INCOMES if (each := getattr(question, field))]
            values.update([*sums, sum(sums)] if sums else [])
        for need in getattr(question, "cash_needs", ()):
            values.add({"needed_on": need.on, "withdraw": need.amount}.get(name))
    if earlier and name in _LENGTHS:
        values.update(earlier.option_tenures)
    return values - {None}


def _readings(name: str, said: Quantity, message: ParsedMessage) -> Iterator[object]:
    is_an_age = said.role in ("age", "age of another")
    if name in _SUMS and said.kind == "MONEY" and said.value >= SMALLEST_AMOUNT:
        yield said.value
        if name in _YEARLY and "monthly" in message.words:
            yield 12 * said.value
    elif name in _LENGTHS and not is_an_age:
        yield message.time_until(said.when.future(message.today)) if said.when else said.tenure
    elif name in _DATES and not is_an_age:
        yield from _dates(said, message.today, past=name == "booked_on")
    elif name == "age":
        if is_an_age or (said.kind == "NUMBER" and said.role != "count"):
            yield said.value
    elif name in _RATES and (said.kind == "PERCENT" or said.role in ("tax", "rate", "new rate")):
        yield said.value


def _dates(said: Quantity, today: date, *, past: bool) -> Iterator[date | None]:
    if said.when and past:
        yield said.when.past(today)
    elif said.when:
        yield from (said.when.future(today), said.when.future(today, usual_day=1))
    elif said.tenure and past:
        yield add_months(today - timedelta(said.tenure.days), -said.tenure.months)
    elif said.tenure:
        yield said.tenure.end(today)
