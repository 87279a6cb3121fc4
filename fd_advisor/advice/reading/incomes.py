"""The depositor's yearly income, and the interest that they earn here already."""

from decimal import Decimal

from fd_advisor.advice.reading.cues import Cues
from fd_advisor.advice.reading.message import Message
from fd_advisor.advice.reading.quantities import Quantity
from fd_advisor.advice.reading.said import Said, is_money, plain
from fd_advisor.values import ZERO

_TIMES_A_YEAR = {"monthly": 12, "quarterly": 4, "halfyearly": 2, "weekly": 52}
_EARNED = {often: Cues(f"_ ~ {often}; {often} ~ _") for often in _TIMES_A_YEAR}
_OFTEN = "monthly|quarterly|halfyearly"
# Here the frequency may be the deposit's: "income 10 lakh monthly payout".
_BESIDE_A_PAYOUT = Cues(f"""
    _ ~ {_OFTEN} payout|interest|option|compound; {_OFTEN} payout|option|compound ~ _
    _ ~ {_OFTEN} or|vs {_OFTEN}|yearly|cumulative|at; _ want|need|with|prefer|compound ~ {_OFTEN}
""")
_CALLED_INCOME = Cues("income ~ _; _ yearly|monthly|taxable|total|of* income !MONEY|is|of")
_SOURCES = "salary|pension|other|rent|rental|business|interest"
_ONE_SOURCE = Cues(f"{_SOURCES} ~ _; _ ~ {_SOURCES} !MONEY|is|of|income; _ {_SOURCES} income")
_ALL_TOLD = Cues("total|including|includes|overall")
_A_RELATIVES = Cues("spouse|child|parent|friend ~ _")
_ELSEWHERE = Cues("elsewhere; different|NUMBER bank; in another|other ,|.")


def read_income(message: Message, said: Said, *, is_anothers_deposit: bool) -> None:
    """Sources add up, as a pension and a salary do. A total is never added to its own parts."""
    if not (sums := message.find("MONEY", "income")):
        return
    totals, parts = set[Decimal](), list[Decimal]()
    for each in sums:
        is_total = message.around(each, _CALLED_INCOME) and not message.around(each, _ONE_SOURCE)
        (totals.add if is_total else parts.append)(_yearly(each, message))
    income = max(totals, default=sum(parts, ZERO))
    holds_the_parts = sum(parts) in (0, income) or (sum(parts) < income and message.says(_ALL_TOLD))
    is_own = is_anothers_deposit or not any(message.around(each, _A_RELATIVES) for each in sums)
    is_unclear = len(totals) > 1 or any(message.around(each, _BESIDE_A_PAYOUT) for each in sums)
    if is_unclear or not (holds_the_parts and is_own):
        said.doubt("What is the depositor's own yearly taxable income, in all?", "income")
    else:
        _note("income", income, sums, "taxable income", said)


def read_other_interest(message: Message, said: Said) -> None:
    sums = message.find("MONEY", "interest")
    # The threshold for withholding is per bank, so interest earned elsewhere must not count.
    if not sums or message.says(_ELSEWHERE):
        return
    # "5,000 a month, so 60,000 a year" says one sum twice.
    restated = {_yearly(each, message) for each in sums if _yearly(each, message) != each.value}
    total = sum((_yearly(each, message) for each in sums if each.value not in restated), ZERO)
    _note("other_interest", total, sums, "interest from other deposits here", said)


def describes_only_income(message: Message, often: str) -> bool:
    """The "monthly" of "my monthly income is 1 lakh" asks for no payout."""
    sums = message.find("MONEY", "income", "interest") if often in _EARNED else []
    earned = [each for each in sums if message.around(each, _EARNED[often])]
    is_clear = not any(message.around(each, _BESIDE_A_PAYOUT) for each in earned)
    return is_clear and 0 < message.words.count(often) <= len(earned)


def _yearly(money: Quantity, message: Message) -> Decimal:
    found = (_TIMES_A_YEAR[often] for often, cues in _EARNED.items() if message.around(money, cues))
    return money.value * next(found, 1)


def _note(name: str, total: Decimal, sums: list[Quantity], in_words: str, said: Said) -> None:
    if is_money(total) and all(is_money(each.value) for each in sums):
        said.note(name, plain(total))
    else:
        said.doubt(f"That figure looks like a slip. What is your yearly {in_words}?", name)
