"""A number takes the unit of its neighbour: "1, 2 or 3 years", "5 or 7 lakh"."""

from collections.abc import Iterator
from itertools import groupby

from fd_advisor.understanding.cues import Cues, word_set
from fd_advisor.understanding.parsed_message import ParsedMessage
from fd_advisor.understanding.quantities import Quantity, tenure_of

_LINKS = word_set("or vs and to over against / ,")
_FILLERS = word_set(
    "a an the for maybe even just go deposit with say is enough do karu keep ki keliye wali"
    " really worth it"
)
# What a bare number may be, for it to borrow its neighbour's unit. "18 months or 2" is unclear.
_PLAUSIBLE = {"year": (1, 10), "month": (3, 120), "week": (1, 52), "day": (7, 3660)}
_LEAST_AFTER = {"month": 6, "day": 30}

_FOR_YEARS = Cues("""
    more|longer|less than _ .|,; thinking of? _ .|,; for _ .|,|or|and|vs|instead
    between _ and NUMBER; between PERIOD and _
""")
_FROM_TO = Cues("from PERIOD to _")


def share_units(message: ParsedMessage) -> None:
    """Gives "1, 2 or 3 years" and "one year or three" the units that were left unsaid."""
    pairs = list(_neighbours(message))
    in_a_list = False
    for first, second, link in reversed(pairs):
        # A comma alone joins nothing: "Homemaker, 48, 12 months".
        in_a_list = link != "," or in_a_list or (first.value < second.value and first.value < 25)
        if link and in_a_list and first.kind == "NUMBER" and first.role is None:
            _borrow(first, second, message, least=0)
        in_a_list = in_a_list and bool(link)
    for first, second, link in pairs:
        is_linked = link not in ("", ",", "to") or message.around(second, _FROM_TO)
        if is_linked and second.kind == "NUMBER" and second.role is None:
            _borrow(second, first, message, least=_LEAST_AFTER.get(first.unit, 0))
    _continue_in_years(message)


def _continue_in_years(message: ParsedMessage) -> None:
    """The last 3 of "3 lakh for 1 year and 7 lakh for 3"."""
    for _, sentence in groupby(message.quantities, key=message.sentence_of):
        lender = None
        for each in sentence:
            if each.kind == "PERIOD" and each.unit != "year":
                break
            if each.kind == "PERIOD":
                lender = each
            elif (
                lender
                and (each.kind, each.role) == ("NUMBER", None)
                and message.around(each, _FOR_YEARS)
            ):
                _borrow(each, lender, message, least=1)


def _neighbours(message: ParsedMessage) -> Iterator[tuple[Quantity, Quantity, str]]:
    """Each quantity with the next, and the word that links them in a list, if one does."""
    for first, second in zip(message.quantities, message.quantities[1:], strict=False):
        between = [word for word in message.words[first.at + 1 : second.at] if word not in _FILLERS]
        if between == ["instead"]:
            between = ["or"]
        yield first, second, between[-1] if between and _LINKS.issuperset(between) else ""


def _borrow(number: Quantity, lender: Quantity, message: ParsedMessage, *, least: int) -> None:
    if lender.kind == "PERIOD" and lender.unit in _PLAUSIBLE:
        if not tenure_of(number.value, lender.unit):
            return  # The 6.8 of "1 year pays 6.8 and 3 years 7.1".
        shortest, longest = _PLAUSIBLE[lender.unit]
        is_close = number.value <= lender.value <= 6 and not least  # "1 or 3 months"
        if is_close or max(shortest, least) <= number.value <= longest:
            number.unit, number.tenure = lender.unit, tenure_of(number.value, lender.unit)
            message.recast(number, "PERIOD")
    elif (
        lender.kind == "MONEY" and lender.scale > 1 and "," not in _between(number, lender, message)
    ):
        number.value, number.scale = number.value * lender.scale, lender.scale
        number.currency = lender.currency
        message.recast(number, "MONEY")
    elif lender.kind == "PERCENT" and "," not in _between(number, lender, message):
        message.recast(number, "PERCENT")


def _between(one: Quantity, other: Quantity, message: ParsedMessage) -> list[str]:
    return message.words[min(one.at, other.at) + 1 : max(one.at, other.at)]
