"""How much of a deposit is to be renewed: all of it, the principal, a share, or all but a sum."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from fd_advisor.advice.question import Portion
from fd_advisor.advice.reading.cues import Cues
from fd_advisor.advice.reading.extracted_fields import ExtractedFields, Fields, plain
from fd_advisor.advice.reading.instruction_grammar import Meaning
from fd_advisor.advice.reading.parsed_message import ParsedMessage
from fd_advisor.advice.reading.phrases import Phrase, phrases_of
from fd_advisor.values import HUNDRED

PORTIONS: tuple[Meaning, ...] = ("all", "principal", "take out", "share", "share out")

_IN_A_QUESTION = Cues("""
    renew|reinvest it? only|just? the|my? principal|half|rest|balance|left|remainder
    only|just the|my? principal; principal only|alone; renew ~ without the? interest
""")


@dataclass
class Phrases:
    """A message's phrases, less those that have been found not to fit with the others."""

    every: list[Phrase]
    unfit: list[Phrase] = field(default_factory=list)

    def meaning(self, *meanings: Meaning | None) -> list[Phrase]:
        return [each for each in self.every if each.meaning in meanings and each not in self.unfit]

    def reject(self, phrases: Sequence[Phrase]) -> None:
        self.unfit += phrases

    def recast(self, was: Meaning, now: Meaning) -> None:
        self.every = [replace(x, meaning=now) if x.meaning == was else x for x in self.every]

    def reject_if_they_differ(self, *meanings: Meaning) -> None:
        if len({value_of(each) for each in self.meaning(*meanings)}) > 1:
            self.reject(self.meaning(*meanings))

    def value(self, *meanings: Meaning) -> Decimal | None:
        return next(map(value_of, self.meaning(*meanings)), None)

    @property
    def not_understood(self) -> list[Phrase]:
        return self.meaning(None) + self.unfit


def value_of(phrase: Phrase) -> Decimal:
    """Its sum, or the percentage that it leaves to be renewed."""
    value = plain(phrase.quantity.value) if phrase.quantity else Decimal(50)
    return HUNDRED - value if phrase.meaning == "share out" else value


def portion_in(phrases: Phrases, before: Portion | None) -> Portion | None:
    """None if nothing is said of it. What is said adds to `before`, unless it comes "instead"."""
    phrases.reject_if_they_differ("share", "share out")
    if len(phrases.meaning("take out")) > 1:
        phrases.reject(phrases.meaning("take out"))
    if phrases.meaning("all") and phrases.meaning("principal"):
        phrases.reject(phrases.meaning("all", "principal"))
    if phrases.meaning("principal", "take out"):
        phrases.reject(phrases.meaning("share out"))
    if not phrases.meaning(*PORTIONS):
        return None
    if before is None or before.exactly or phrases.meaning("all", "instead"):
        before = Portion()
    return Portion(
        of="principal" if phrases.meaning("principal") else before.of,
        percent=phrases.value("share", "share out") or before.percent,
        less=phrases.value("take out") or before.less,
    )


def read_portion(message: ParsedMessage, known: Fields, said: ExtractedFields) -> None:
    """For a question, which unlike an instruction may hold any other words as well."""
    if not message.says(_IN_A_QUESTION) or message.with_role("part", "share"):
        return
    phrases = Phrases(phrases_of(message, strict=False))
    if len(phrases.meaning("share")) > 1 or {"or", "vs"} & _beside(phrases, message):
        return  # A split, or one of two ways to renew.
    if portion := portion_in(phrases, known.get("portion")):
        said.note("portion", portion)
        for each in phrases.meaning("take out", "share", "share out"):
            if each.quantity:
                each.quantity.role = "aside"


def _beside(phrases: Phrases, message: ParsedMessage) -> set[str]:
    return {message.words[at] for x in phrases.meaning(*PORTIONS) for at in (x.start - 1, x.end)}
