"""How the depositor wants the interest paid."""

from fd_advisor.deposits.conventions import Payout
from fd_advisor.understanding.cues import Cues
from fd_advisor.understanding.intent_cues import OF_INTENT
from fd_advisor.understanding.parsed_message import ParsedMessage

# Beside these, a frequency describes something else: "compounded quarterly", "monthly rent".
_NOT_AFTER = "!compound|MONEY|PERCENT|my|rent|salary|pension"
_NOT_BEFORE = "!compound|rent|expense|salary|pension|emi|MONEY|rest|rests"
_ITSELF = "payout|interest|or|vs"

_NAMED: dict[Payout, Cues] = {
    "monthly": Cues(f"{_NOT_AFTER} monthly {_NOT_BEFORE}; !compound monthly {_ITSELF}"),
    "quarterly": Cues(f"{_NOT_AFTER} quarterly {_NOT_BEFORE}; !compound quarterly {_ITSELF}"),
    "half-yearly": Cues(f"!compound halfyearly {_NOT_BEFORE}"),
    "yearly": Cues(
        "yearly interest? payout|option; payout|paid|take|credited ~ yearly; or|vs yearly"
        "; !MONEY yearly or|vs"
    ),
    "maturity": Cues("cumulative; interest|payout|paid|everything ~ at|on maturity"),
}
_AT_THE_END = Cues(
    """
    at|on|till|to the? maturity|end; end|maturity|last me|pe|par; lumpsum|reinvest|accumulate
    let|leave ~ compound|grow|ride; leave it in; or stay|remain|leave|keep ~ in|inside
    or|vs|than ~ compound; compound or|vs; growth option
    compare|instead|over to|with? compound; wait|waiting; all at once
    """
)
_PAID_OUT = Cues("""
    payout|noncumulative; regular income|interest; interest ~ paid|credited
    take|withdraw|draw ~ interest
""")
_A_CHOICE = Cues(
    "or|vs|compare|better|against|difference|instead|than|lose|loss|gain|between|more|less"
)
_PERIODIC = "monthly|quarterly|halfyearly|payout|cumulative"
# One payout against something that is no figure: "monthly, or just let it be?".
_WEIGHED = Cues(f"""
    with or without ~ {_PERIODIC}; {_PERIODIC} ~ me|se loss|gain
    !MONEY|compound {_PERIODIC} ~ ,? or|vs !PERIOD|MONEY|NUMBER|PERCENT|a|for|not|nahi|split
    if ... {_PERIODIC} ... less|lose|loss; lose|loss|less ... if|by|with ~ {_PERIODIC}
""")
_LEFT_IN = Cues("if i do not take|withdraw|draw the? interest; if i leave|keep the interest")


def named_payouts(message: ParsedMessage) -> tuple[Payout, ...]:
    return tuple(payout for payout, cues in _NAMED.items() if message.says(cues))


def compared_payouts(message: ParsedMessage) -> tuple[Payout, ...]:
    """Empty, for all that the product offers, unless two or more are named."""
    payouts = named_payouts(message)
    if "maturity" not in payouts and message.says(_AT_THE_END):
        payouts += ("maturity",)
    return payouts if len(payouts) > 1 else ()


def weighs_payouts(message: ParsedMessage) -> bool:
    if message.says(OF_INTENT["payout_choice"]) or all(map(message.says, (_LEFT_IN, _A_CHOICE))):
        return True
    named = named_payouts(message)
    if named and message.says(_WEIGHED) and len(message.find("PERIOD", None, "rebook")) < 2:
        return True
    in_general = message.says(_PAID_OUT) and message.says(_AT_THE_END) and not named
    against_cumulative = named == ("maturity",) and message.says(_PAID_OUT)
    has_two = bool(compared_payouts(message)) or in_general or against_cumulative
    return has_two and message.says(_A_CHOICE)
