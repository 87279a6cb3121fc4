"""Turns an instruction's phrases into fields. A phrase that changes none of them is rejected."""

from fd_advisor.advice.intents.renew_instruction import Part
from fd_advisor.advice.question import MOST_OPTIONS, Portion
from fd_advisor.advice.reading.amounts import accept_amount
from fd_advisor.advice.reading.extracted_fields import (
    ExtractedFields,
    Fields,
    distinct,
    either,
    show_number,
)
from fd_advisor.advice.reading.extraction import as_tenures, read_deposit_id
from fd_advisor.advice.reading.parsed_message import ParsedMessage
from fd_advisor.advice.reading.phrases import Phrase
from fd_advisor.advice.reading.portions import PORTIONS, Phrases, portion_in, value_of
from fd_advisor.advice.reading.quantities import Quantity, is_currency
from fd_advisor.advice.reading.tenures import checked_tenures
from fd_advisor.deposits.conventions import Payout
from fd_advisor.values import ZERO

_EACH_PART = "What is each part's amount and tenure? Say, 3 lakh for 1 year and 7 lakh for 3 years."
_PAYOUTS: dict[str, Payout] = {
    "monthly": "monthly",
    "quarterly": "quarterly",
    "halfyearly": "half-yearly",
    "yearly": "yearly",
}
_NO_PARTS = {"parts": (), "rest_for": None}


def read_terms(
    phrases: Phrases, message: ParsedMessage, known: Fields, said: ExtractedFields
) -> None:
    """`known` is the instruction so far."""
    read_deposit_id(message, said)
    _read_currency(phrases, message, said)
    _read_payout(phrases, said)
    for each in phrases.meaning("product"):
        said.note("product", "tax-saver" if "taxsaver" in each.words else "non-callable")
    phrases.reject_if_they_differ("whole")
    sums = phrases.meaning("sum", "placed", "rest", "share")
    if len(phrases.meaning("tenure")) > 1 and (len(sums) > 1 or phrases.meaning("rest", "split")):
        _read_parts(phrases, known, said)
        return
    phrases.reject(phrases.meaning("split"))
    _read_sums(phrases, known, said)
    _read_tenure(phrases, message, said)
    if known.get("parts") and "tenures" not in said.fields and _changes_the_sums(known, said):
        _ask_for_each_part(said)


def _changes_the_sums(known: Fields, said: ExtractedFields) -> bool:
    """A part that takes the rest absorbs a change of portion, but not a sum to renew."""
    if known.get("rest_for"):
        return "amount" in said.fields and not said.fields.get("portion")
    return not said.fields.keys().isdisjoint(("amount", "portion"))


def _read_currency(phrases: Phrases, message: ParsedMessage, said: ExtractedFields) -> None:
    named = {
        each: each.quantity.currency if each.quantity else _currency_in(each, message)
        for each in phrases.meaning("whole", "sum", "placed", "take out", "currency")
    }
    currencies = distinct(filter(None, named.values()))
    if len(currencies) > 1:
        phrases.reject(list(named))
    elif currencies:
        said.note("currency", currencies[0])


def _currency_in(phrase: Phrase, message: ParsedMessage) -> str:
    return next(filter(is_currency, message.words[phrase.start : phrase.end]))


def _read_payout(phrases: Phrases, said: ExtractedFields) -> None:
    payouts = distinct(
        next((_PAYOUTS[word] for word in each.words if word in _PAYOUTS), "maturity")
        for each in phrases.meaning("payout")
    )
    if len(payouts) > 1:
        phrases.reject(phrases.meaning("payout"))
    elif payouts:
        said.note("payout", payouts[0])


def _read_tenure(phrases: Phrases, message: ParsedMessage, said: ExtractedFields) -> None:
    periods = [each.quantity for each in phrases.meaning("tenure") if each.quantity]
    said.note("tenures", checked_tenures(message, periods, said))
    numbers = phrases.meaning("number")
    number = numbers[0].quantity if len(numbers) == 1 and not periods else None
    if number and (choices := as_tenures(number)):
        question = f"By {show_number(number.value)}, do you mean {either(choices)}?"
        said.doubt(question, "tenures", choices=choices)
    else:
        phrases.reject(numbers)
    withdrawn = [x for x in phrases.meaning("withdrawn") if x.quantity and x.quantity.tenure]
    if periods:
        phrases.reject(phrases.meaning("same tenure"))
    elif withdrawn or phrases.meaning("same tenure"):
        said.doubt("For how many months or years should I renew it?", "tenures")
    if not phrases.meaning("whole", "sum", "placed", *PORTIONS):
        phrases.reject([each for each in phrases.meaning("withdrawn") if each not in withdrawn])


def _read_sums(phrases: Phrases, known: Fields, said: ExtractedFields) -> None:
    """With a portion, the amount only says which deposit. Without one, it is what is renewed."""
    before: Portion | None = known.get("portion")
    is_under_way = known.get("intent") == "renew_instruction" or phrases.meaning("renew", "pick")
    if is_under_way or not phrases.meaning("tenure"):
        phrases.reject(phrases.meaning("placed"))  # "Renew it and put 2 lakh" may be a top-up.
    if before and before.less and not phrases.meaning("renew", "tenure", *PORTIONS):
        phrases.reject(phrases.meaning("sum"))  # "Make it 3 lakh" may be the sum to take out.
    phrases.reject_if_they_differ("sum", "placed")
    portion = portion_in(phrases, before)
    whole, stated = phrases.value("whole"), phrases.value("sum", "placed")
    taken = phrases.value("take out")
    if stated and portion and (phrases.meaning("rest") or not taken):
        # "10 lakh, only the principal" names the deposit.
        if whole not in (None, stated):
            phrases.reject(phrases.meaning("sum", "placed"))
        whole, stated = whole or stated, None
    elif stated and taken:
        if whole not in (None, stated + taken) or portion != Portion(less=taken):
            phrases.reject(phrases.meaning("sum", "placed", "take out"))
            return
        whole = stated + taken
    is_less = stated or (portion or before or Portion()) != Portion()
    if not is_less or (taken and not stated):
        phrases.reject(phrases.meaning("rest out"))
    if not (taken or phrases.meaning("principal", "share out")) and not (before and before.less):
        phrases.reject(phrases.meaning("rest"))

    if whole and stated:
        portion = Portion(exactly=stated)
    elif whole and not portion and (before or whole != known.get("amount")):
        portion = before or Portion()
    if amount := whole or stated:
        accept_amount(Quantity("MONEY", amount), said)
        said.fields["portion"] = portion
    elif portion:
        said.fields["portion"] = portion
        if known.get("deposit_id") and phrases.meaning("all", "principal"):
            said.fields["amount"] = None


def _read_parts(phrases: Phrases, known: Fields, said: ExtractedFields) -> None:
    """Sums and tenures alternate, in either order."""
    items = phrases.meaning("sum", "placed", "rest", "share", "tenure", "number")
    firsts, seconds = items[::2], items[1::2]
    sums, periods = (seconds, firsts) if items[0].meaning == "tenure" else (firsts, seconds)
    tenures = [x.quantity.tenure for x in periods if x.meaning == "tenure" and x.quantity]
    are_paired = len(sums) == len(periods) == len(list(filter(None, tenures))) <= MOST_OPTIONS
    if not are_paired or any(each.meaning not in ("sum", "placed", "rest") for each in sums):
        _ask_for_each_part(said)
        return
    pairs = [(each, tenure) for each, tenure in zip(sums, tenures, strict=True) if tenure]
    rests = [tenure for each, tenure in pairs if each.meaning == "rest"]
    parts = tuple(Part(amount=value_of(x), tenure=t) for x, t in pairs if x.meaning != "rest")
    whole, portion = phrases.value("whole"), portion_in(phrases, known.get("portion"))
    total = sum((part.amount for part in parts), ZERO)
    left = whole - total if whole else None
    if portion:
        adds_up = (
            portion.less > 0 and portion == Portion(less=portion.less) and left == portion.less
        )
    else:
        adds_up = left in (None, 0) or bool(left and left > 0 and phrases.meaning("rest out"))
    if len(rests) == 1 and not phrases.meaning("rest out"):
        portion = portion or known.get("portion") or Portion()
        said.fields |= {"parts": parts, "rest_for": rests[0], "tenures": ()}
        said.fields |= {"amount": whole, "portion": portion}
    elif not rests and adds_up:
        said.fields |= {"parts": parts, "tenures": tuple(part.tenure for part in parts)}
        said.fields |= {"rest_for": None, "portion": None}
        accept_amount(Quantity("MONEY", total), said)
    else:
        _ask_for_each_part(said)


def _ask_for_each_part(said: ExtractedFields) -> None:
    said.fields |= _NO_PARTS | {"portion": None}
    said.doubt(_EACH_PART, "amount", "tenures")
