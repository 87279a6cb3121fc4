"""Finds a question on the bank's rules inside a message that also asks for figures."""

import re
from datetime import date

from fd_advisor.understanding import intent_cues as cues
from fd_advisor.understanding.cues import Cues
from fd_advisor.understanding.intent_weights import likeliest, weigh_intents
from fd_advisor.understanding.parser import parse_message
from fd_advisor.understanding.roles import PRINCIPAL_ROLES

_BETWEEN_REQUESTS = re.compile(
    r"(?<=[?\n\u0964])\s*|(?<=[.!])(?<!\brs\.)(?<!\bvs\.)\s+(?=[a-z])"
    r"|(?<=\w),? (?=(?:and|also|but|aur) (?:can|could|is|are|what|how|do|does|will|kya)\b)",
    re.IGNORECASE,
)
_HELD = Cues("have|hold|my|booked|existing|mature|hai")
_ASKING = Cues("what if|happens; tell me; explain")


def requests_in(text: str) -> list[str]:
    return [piece for piece in _BETWEEN_REQUESTS.split(text) if piece.strip()]


def split_off_policy(text: str, today: date) -> tuple[str, str]:
    """The rest of the message, and its questions on policy. Either may be empty."""
    pieces = requests_in(text)
    policy = [piece for piece in pieces if len(pieces) > 1 and _asks_a_rule(piece, today)]
    return " ".join(piece for piece in pieces if piece not in policy), " ".join(policy).strip()


def asks_for_figures(text: str, today: date) -> bool:
    """As opposed to describing a deposit, before asking about its rules."""
    message = parse_message(text, today)
    if message.has_question_mark or message.says(cues.FIGURES) or message.says(cues.COMPARING):
        return True
    is_complete = message.find("MONEY", *PRINCIPAL_ROLES) and message.find("PERIOD", None)
    return bool(is_complete) and not message.says(_HELD)


def _asks_a_rule(piece: str, today: date) -> bool:
    message = parse_message(piece, today)
    asks = message.has_question_mark or message.says(cues.GENERAL_QUESTION) or message.says(_ASKING)
    if not (asks and message.says(cues.POLICY_TOPICS)):
        return False
    return likeliest(weigh_intents(message)) == "policy_question"
