"""Which of the things on offer a reply picks: by ordinal, id, amount, date or name."""

import re
from collections.abc import Sequence

from fd_advisor.deposits.tenure import Tenure
from fd_advisor.understanding.cues import Cues, word_set
from fd_advisor.understanding.parsed_message import ParsedMessage
from fd_advisor.understanding.parser import parse_message
from fd_advisor.understanding.quantities import Quantity

_ORDINALS = """
    first|1st|former|pehla|pehli|pahla second|2nd|dusra|doosra|dusri|doosri third|3rd|teesra|teesri
    fourth|4th fifth|5th sixth|6th seventh|7th eighth|8th ninth|9th tenth|10th eleventh|11th
    twelfth|12th
"""
_AS_A_PICK = "one|option|deposit|plan|wali|please|.|,|and|or|vs|for|with|then|is|instead"
_PICKS = {
    place: Cues(f"!not|at the {words} {_AS_A_PICK}; !not|at|the {words} {_AS_A_PICK}")
    for place, words in [*enumerate(_ORDINALS.split()), (-1, "last|latter")]
}
_NUMBERED = Cues("option|number _")
_REFUSING = Cues("not|nahi|neither|except|other")
_AGREEING = word_set("yes yeah yep correct right haan ha ok okay sure")
_MANNERS = word_set(". , please ji sir madam thanks")
_BY_SIZE = {max: Cues("bigger|biggest|larger|largest|big"), min: Cues("smaller|smallest|small")}
_BY_LENGTH = {
    max: Cues("!not the longer|longest|long one|option|.|please"),
    min: Cues("!not the shorter|shortest|short one|option|.|please"),
}
_UNTELLING = word_set(". , the a one deposit of on in for my please MONEY DATE NUMBER PERIOD ID")


def picked_places(message: ParsedMessage, count: int) -> list[int]:
    """The places named, from 0. One may lie beyond the `count` on offer."""
    places = [index for index, cues in _PICKS.items() if message.says(cues)]
    numbers = [each for each in message.quantities if each.kind == "NUMBER"]
    places += [int(each.value) - 1 for each in numbers if message.around(each, _NUMBERED)]
    return sorted({count - 1 if place == -1 else place for place in places})


def picked_options(message: ParsedMessage, tenures: Sequence[Tenure]) -> list[int]:
    """The places named, or else that of "the longer one" or "the shortest"."""
    if places := picked_places(message, len(tenures)):
        return places
    ends = [tenure.end(message.today) for tenure in tenures]
    picked = [extreme(ends) for extreme, cues in _BY_LENGTH.items() if ends and message.says(cues)]
    return [ends.index(end) for end in picked]


def picked_choice(
    reply: ParsedMessage, text: str, choices: Sequence[str], *, named: bool
) -> str | None:
    """The one choice that the reply points to. `named` choices start with an id or a code."""
    if reply.says(_REFUSING):
        return None
    if named and (by_id := _by_id(text, choices)):
        return by_id[0] if len(by_id) == 1 else None
    places = picked_places(reply, len(choices))
    if reply.words == [".", "NUMBER", "."] and 1 <= reply.quantities[0].value <= len(choices):
        places = [int(reply.quantities[0].value) - 1] if named else places
    if len(places) == 1 and 0 <= places[0] < len(choices):
        return choices[places[0]]
    if len(choices) == 1 and _is_a_plain_yes(reply):
        return choices[0]
    return _by_description(reply, choices, named=named)


def id_of(choice: str) -> str:
    return choice.partition(":")[0].strip()


def _is_a_plain_yes(reply: ParsedMessage) -> bool:
    """With no condition, question or other matter beside it."""
    words = set(reply.words) - _MANNERS
    return bool(words) and words <= _AGREEING and not reply.has_question_mark


def _by_id(text: str, choices: Sequence[str]) -> list[str]:
    def spaced(written: str) -> str:
        return " ".join(["", *re.findall(r"[a-z]+|\d+", written.lower()), ""])

    found = [choice for choice in choices if spaced(id_of(choice)) in spaced(text)]
    # "inr-fd-plus" holds "inr-fd" too, and names only the longer.
    ids = [spaced(id_of(choice)) for choice in found]
    return [c for c, own in zip(found, ids, strict=True) if sum(own in other for other in ids) == 1]


def _by_description(reply: ParsedMessage, choices: Sequence[str], *, named: bool) -> str | None:
    if not named and any(each.kind != "NUMBER" for each in reply.quantities):
        return None  # "7 lakh" is an answer of its own.
    described = {choice: parse_message(choice, reply.today) for choice in choices}
    sums = {
        choice: money.value
        for choice, description in described.items()
        for money in description.quantities
        if money.kind == "MONEY"
    }
    for extreme, cues in _BY_SIZE.items():
        if reply.says(cues) and len(set(sums.values())) == len(choices):
            return extreme(sums, key=sums.__getitem__)
    scores = {choice: _likeness(reply, description) for choice, description in described.items()}
    best = [choice for choice, score in scores.items() if score == max(scores.values()) > 0]
    return best[0] if len(best) == 1 else None


def _likeness(reply: ParsedMessage, description: ParsedMessage) -> int:
    figures = [each for each in reply.quantities if each.kind in ("MONEY", "DATE", "NUMBER")]
    matched = sum(any(_same(one, other) for other in description.quantities) for one in figures)
    if matched < len(figures):
        return 0
    return 3 * matched + len((_telling_words(reply) & _telling_words(description)) - _UNTELLING)


def _telling_words(message: ParsedMessage) -> set[str]:
    marks = (each.currency or each.unit for each in message.quantities)
    return {*message.words, *filter(None, marks)}


def _same(said: Quantity, offered: Quantity) -> bool:
    if said.when and offered.when:
        return said.when.month == offered.when.month and (
            said.when.day in (None, offered.when.day)
            and said.when.year in (None, offered.when.year)
        )
    if offered.kind == "ID":
        return len(said.written) > 2 and offered.written.endswith(said.written)
    return not said.when and not offered.when and said.value == offered.value
