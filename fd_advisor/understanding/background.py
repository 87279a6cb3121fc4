"""Figures that belong to the depositor's story, when another sentence holds the request."""

from collections.abc import Sequence
from itertools import groupby

from fd_advisor.understanding.cues import Cues
from fd_advisor.understanding.parsed_message import ParsedMessage
from fd_advisor.understanding.quantities import Quantity

_HISTORY = Cues("""
    last|previous year|time; previously|earlier; used to; i|we already have|hold MONEY
    child|friend|spouse|parent did|got|made|took|booked; MONEY is with !you|your
""")
_STILL_IN_PLAY = Cues("mature|renew|due|ending|ends|now|want|same|also|too|both|together")
_OF_A_TENURE = Cues("""
    deposit|put|keep|lock|invest|tenure|rate|option|scheme|special|offer|renew|interest|get|earn|NUMBER
    ID|quote|calculate|price|compare|book|reinvest|return|yield|payout; you do PERIOD
    thinking|considering|planning|leaning|prefer|say|suggest|recommend|maybe|or|vs|better
    go|going for|with|to PERIOD|a|the
    MONEY ,|for|in|ki|ko? PERIOD; PERIOD ,|for|on? MONEY; how|what|which
""")
_WEIGHING = Cues("or|vs|better|instead|compare|than|more|also; what if; . and")
_ANOTHER_BANKS_RATE = Cues("elsewhere ... PERCENT|NUMBER; PERCENT ... elsewhere")
_OF_THE_MONEY = Cues("""
    it|that|this|money|MONEY|lakh|crore|thousand|time|fine|ok|okay|good|enough|want|like|make|keliye
""")
_SHORTEST_STORY = 4


def sums_in_play(message: ParsedMessage, sums: Sequence[Quantity]) -> list[Quantity]:
    """Less those of an earlier deposit, or of somebody else's."""
    sentences = _by_sentence(message, sums)
    return [q for words, found in sentences if not _is_history(words) for q in found] or list(sums)


def periods_in_play(message: ParsedMessage, periods: Sequence[Quantity]) -> list[Quantity]:
    """Less those such as "been with you 15 years", in a sentence with nothing of a deposit."""
    sentences = [
        (words, found)
        for words, found in _by_sentence(message, periods)
        if not (_is_history(words) or _is_story(words) or _is_another_banks_offer(words))
    ]
    kept = [each for _, found in sentences for each in found]
    # A lone tenure in "or is 3 years better?" needs the other sentence's.
    is_enough = len(kept) > 1 or (kept and not _WEIGHING.found_in(sentences[0][0]))
    return kept if is_enough else list(periods)


def is_only_mentioned(message: ParsedMessage, period: Quantity) -> bool:
    """Whether nothing ties it to the deposit, as in "My visa is valid for 2 years"."""
    words = message.words_around(period)
    return _is_story(words) and not _OF_THE_MONEY.found_in(words)


def _is_history(words: Sequence[str]) -> bool:
    return _HISTORY.found_in(words) and not _STILL_IN_PLAY.found_in(words)


def _is_another_banks_offer(words: Sequence[str]) -> bool:
    return _ANOTHER_BANKS_RATE.found_in(words) and {"MONEY", "you", "your"}.isdisjoint(words)


def _is_story(words: Sequence[str]) -> bool:
    return len(words[1:-1]) >= _SHORTEST_STORY and not _OF_A_TENURE.found_in(words)


def _by_sentence(
    message: ParsedMessage, quantities: Sequence[Quantity]
) -> list[tuple[list[str], list[Quantity]]]:
    groups = [list(found) for _, found in groupby(quantities, key=message.sentence_of)]
    return [(message.words_around(found[0]), found) for found in groups]
