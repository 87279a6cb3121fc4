"""A split that gives each part its own sum: "3 lakh for 1 year and the rest for 3"."""

from bisect import bisect
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby

from fd_advisor.deposits.tenure import Tenure
from fd_advisor.understanding.cues import word_set
from fd_advisor.understanding.parsed_message import ParsedMessage
from fd_advisor.understanding.quantities import Quantity
from fd_advisor.understanding.roles import PRINCIPAL_ROLES
from fd_advisor.understanding.vocabulary import THE_REST

SHARE_ROLES = (*PRINCIPAL_ROLES, "part")

_JOINING = word_set("""
    for in into at on to of a an the it that ki ko ke me se deposit separate separately aside
    apart goes go can stay put keep lock renew money amount ,
""")
_ALTERNATIVES = word_set("or vs than instead .")
_TENURE_ROLES = (None, "rebook")


@dataclass(frozen=True)
class StatedPart:
    money: Quantity | None
    """Absent for "the rest"."""
    tenure: Tenure
    at: int


def stated_parts(message: ParsedMessage) -> list[StatedPart]:
    """Two or more sums, each with its tenure, that are not alternatives to one another."""
    periods = [each for each in message.quantities if each.kind == "PERIOD"]
    sums = {each.at: each for each in message.find("MONEY", *SHARE_ROLES)}
    edges = edges_of_alternatives(message)
    for step in (-1, 1):
        found = [part for each in periods if (part := _part(message, each, sums, step))]
        for _, together in groupby(found, key=lambda part: bisect(edges, part.at)):
            parts = _without_the_whole(list(together))
            if len(parts) > 1 and parts[0].money and not _is_a_comparison(message, parts):
                return parts
    return []


def edges_of_alternatives(message: ParsedMessage) -> list[int]:
    return [at for at, word in enumerate(message.words) if word in _ALTERNATIVES]


def total_of(parts: list[StatedPart]) -> Quantity | None:
    """None if one of them is "the rest"."""
    sums = [part.money for part in parts if part.money]
    if not sums or len(sums) < len(parts):
        return None
    return replace(sums[0], value=sum((each.value for each in sums), Decimal(0)))


def _part(
    message: ParsedMessage, period: Quantity, sums: dict[int, Quantity], step: int
) -> StatedPart | None:
    """With the sum that stands before the period, or after it."""
    at = period.at + step
    while message.words[at] in _JOINING:
        at += step
    if not period.tenure or (step > 0 and "," in message.words[period.at : at]):
        return None
    if step < 0 and message.words[at] in THE_REST and period.role in (*_TENURE_ROLES, "left"):
        return StatedPart(None, period.tenure, period.at)
    money = sums.get(at)
    is_a_part = money and period.role in _TENURE_ROLES
    return StatedPart(money, period.tenure, period.at) if is_a_part else None


def _without_the_whole(parts: list[StatedPart]) -> list[StatedPart]:
    """There are two parts in "10 lakh for 3 years, as 4 lakh for 1 year and 6 lakh for 3"."""
    first, others = parts[0].money, total_of(parts[1:])
    is_whole = len(parts) > 2 and first and others and first.value == others.value
    differ = len({part.tenure for part in parts}) < len(parts)
    return parts[1:] if is_whole and differ else parts


def _is_a_comparison(message: ParsedMessage, parts: list[StatedPart]) -> bool:
    """There is one sum in "compare 5 lakh for 1 year and 5 lakh for 3"."""
    sums = {each.value for each in message.find("MONEY", *SHARE_ROLES)}
    compares = not {"compare", "difference", "between", "better", "which"}.isdisjoint(message.words)
    return compares and len(sums) == 1 and all(part.money for part in parts)
