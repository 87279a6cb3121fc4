"""A renewal agreed in words: the terms as they are stated, and what counts as a yes.

Rules alone read the reply. No model has a part in moving money.
"""

import re
from typing import Literal

from fd_advisor.advice.evidence import Finding
from fd_advisor.advice.intents.quote import Quote
from fd_advisor.advice.question import SHARED_FIELDS, Earlier, Question
from fd_advisor.advice.wording import day, how_often, listed
from fd_advisor.deposits.money import format_money, format_rate
from fd_advisor.renewals.renewal import Renewal, State
from fd_advisor.renewals.terms import RenewalTerms

CONFIRMATION = "confirmation"

Reply = Literal["yes", "no", "unclear"]

_YES = r"yes|yeah|yep|haan|han|हाँ|हां|(i )?(confirm|agree|accept)|confirmed|agreed"
_NO = r"no|nope|nahi|nahin|नहीं|not now|not yet|cancel|stop|(don'?t|do not)( (renew|book))?( it)?"
_HALF_HEARTED = r"ok|okay|k|y|sure|fine|alright|theek hai|thik hai|ha|ji|go ahead|proceed|do it|👍"
_MANNERS = r"please|pls|thanks|thank you|sir|madam|(to )?(the|these|those) terms"
_CARRY_ON = r"(renew|book) it|kar ?do|and"


def _said_alone(needed: str, *besides: str) -> re.Pattern[str]:
    any_of = "|".join((needed, _MANNERS, *besides))
    return re.compile(rf"(?=.*(?<!\S)({needed}) )(({any_of}) )+")


_REPLIES: dict[Reply, re.Pattern[str]] = {
    "yes": _said_alone(_YES, _HALF_HEARTED, _CARRY_ON),
    "no": _said_alone(_NO),
    "unclear": _said_alone(f"{_HALF_HEARTED}|{_YES}", r"\?"),
}
_LONGEST_REPLY = 80

DECLINED = Finding(
    key=CONFIRMATION, text="All right: I have changed nothing, and nothing has been booked."
)
_WHAT_NEXT = {
    State.AWAITING_APPROVAL: "It now waits for the bank's approval, and is booked after that.",
    State.SCHEDULED: "It will be booked as of {on}.",
    State.AWAITING_CONSENT: "It now waits for the consent of {others}.",
}


def reply_in(text: str) -> Reply | None:
    """None for a message with anything else in it, such as a condition or a figure."""
    if len(text) > _LONGEST_REPLY:
        return None
    words = re.sub(r"[.,!“”\"]", " ", text.casefold().replace("’", "'")).replace("?", " ? ").split()
    said = " ".join([*words, ""])
    return next((reply for reply, form in _REPLIES.items() if form.fullmatch(said)), None)


def reply_to_terms(text: str, earlier: Earlier | None) -> Reply | None:
    was_instructed = earlier and earlier.question.intent == "renew_instruction"
    reply = reply_in(text) if was_instructed else None
    # While a question is open there are no terms to accept, but the customer may still give up.
    return None if earlier and earlier.asked and reply != "no" else reply


def after_reply(instructed: Question) -> Earlier:
    """The facts stay for a follow-up. The instruction does not, so a second yes does nothing."""
    return Earlier(question=Quote(**{name: getattr(instructed, name) for name in SHARED_FIELDS}))


def terms_to_confirm(terms: RenewalTerms, replaces: str | None) -> Finding:
    instruction, currency = terms.instruction, terms.currency
    lines = [
        f"Renew {format_money(new.principal, currency)} for {new.tenure.in_words()} "
        f"at {format_rate(new.rate)}, with interest paid {how_often(new.payout)}."
        for new in instruction.deposits
    ]
    if instruction.paid_out:
        lines.append(f"Pay out {format_money(instruction.paid_out, currency)}.")
    if covered := terms.proceeds_range:
        least, most = (format_money(each, currency) for each in (covered.least, covered.most))
        absorbs = "paid out" if instruction.paid_out else "renewed"
        lines.append(
            f"This holds if the deposit pays between {least} and {most}. Any difference changes "
            f"the sum that is {absorbs}."
        )
    lines.append("If it can only be booked after the days of grace, it starts on that day.")
    if replaces:
        lines.append(f"This replaces your earlier instruction, {replaces}.")
    text = "\n- ".join(
        [
            f"These are the terms for your deposit {instruction.deposit_id}, "
            f"as of {day(instruction.on)}:",
            *lines,
            *terms.disclosures,
        ]
    )
    return Finding(key=CONFIRMATION, text=f"{text}\n\nReply “yes” to agree to them, or “no”.")


def not_agreed_yet(why: str, terms: Finding) -> Finding:
    return Finding(key=CONFIRMATION, text=f"{why} Nothing has been agreed. {terms.text}")


def cannot_renew(reason: str) -> Finding:
    return Finding(key=CONFIRMATION, text=f"I cannot start this renewal. {reason}")


def renewal_started(renewal: Renewal) -> Finding:
    what_next = _WHAT_NEXT[renewal.state].format(
        on=day(renewal.terms.instruction.on), others=listed(renewal.consent_needed_from)
    )
    text = f"Thank you. Your renewal is {renewal.id}. {what_next} Until then you can cancel it."
    return Finding(key=CONFIRMATION, text=text)
