"""What a customer wants paid out, said before they ask to renew: "I want to withdraw 2 lakh"."""

from collections.abc import Sequence

from fd_advisor.advice.intent import intent_of
from fd_advisor.advice.question import ConversationState, Portion, Reading
from fd_advisor.platform.values import HUNDRED
from fd_advisor.understanding.carry_over import fields_of
from fd_advisor.understanding.cues import Cues
from fd_advisor.understanding.extracted_fields import ExtractedFields, show_number
from fd_advisor.understanding.instruction_terms import read_terms
from fd_advisor.understanding.parsed_message import ParsedMessage
from fd_advisor.understanding.phrases import phrases_of, quoted
from fd_advisor.understanding.portions import Phrases

_PAYING_OUT = Cues("""
    withdraw|payout|pay|send|credit|transfer|give|take|keep|need|want ~ MONEY|half|PERCENT|principal
    withdraw|payout|pay|send|credit|transfer me|out|the|my|all* interest !rate
    MONEY|interest ~ paid|payout|credited|transferred|withdraw|chahiye
""")
_PAYING_A_SUM = Cues("withdraw|pay|send|give|spend me? MONEY !monthly|yearly|tax|rent|in|into")
_TAKING_BACK = Cues("""
    never|changed my? mind; not|no ~ need|want|withdraw|take|payout
    forget|scrap|ignore|cancel|skip|leave it|that|this
""")
_KEPT = ("portion", "payout")


def with_wishes(
    reading: Reading,
    statements: Sequence[tuple[str, ParsedMessage]],
    earlier: ConversationState | None,
) -> tuple[Reading, list[str]]:
    """The reading with each wish that is certain, and the words of the others, to ask about."""
    question, unkept = reading.question, []
    intent, known = intent_of(question), fields_of(earlier.question) if earlier else {}
    is_withdrawn = not intent.is_priced and any(each.says(_TAKING_BACK) for _, each in statements)
    if known.get("portion") and (is_withdrawn or not intent.takes_portion):
        question = question.model_copy(update={"portion": None})
        return reading.model_copy(update={"question": question}), [_in_words(known["portion"])]
    if intent.is_instruction or intent.amount_is_target or "cash_needs" in fields_of(question):
        return reading, []
    if question.portion not in (None, known.get("portion")):
        return reading, []  # The question has priced it.
    for text, message in statements:
        phrases, said = Phrases(phrases_of(message)), ExtractedFields()
        is_paid_out = phrases.meaning("take out", "share out", "principal")
        is_loosely_so = message.says(_PAYING_A_SUM if intent.is_priced else _PAYING_OUT)
        if not (is_paid_out or is_loosely_so or (intent.is_aside and phrases.meaning("payout"))):
            continue
        read_terms(phrases, message, known, said)
        is_certain = not (phrases.not_understood or phrases.is_unsure or said.doubts)
        terms = {name: said.fields[name] for name in _KEPT if said.fields.get(name)}
        if is_certain and terms and intent.is_aside and not said.fields.get("amount"):
            question = question.model_copy(update=terms)
            known |= terms
        elif is_paid_out or is_loosely_so:
            unkept.append(quoted(text))
    return reading.model_copy(update={"question": question}), unkept


def _in_words(portion: Portion) -> str:
    if portion.exactly:
        return f"renew {show_number(portion.exactly)}"
    share = "" if portion.percent == HUNDRED else f"{show_number(portion.percent)}% of "
    less = f" less {show_number(portion.less)}" if portion.less else ""
    return f"renew {share}the {portion.of}{less}"
