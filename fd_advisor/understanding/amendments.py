"""Whether a follow-up adds to what was said before, or takes its place."""

from collections.abc import Iterable, Sequence
from itertools import dropwhile, takewhile
from typing import Literal

from fd_advisor.advice.question import Portion
from fd_advisor.understanding.cues import Cues
from fd_advisor.understanding.phrases import Phrase

Relation = Literal["adds", "replaces", "narrows"]
"""A term that "narrows", after "only" or "but", replaces one of its own kind."""

# The first that fits wins: "sorry, also take out 1 lakh" adds, and "also, make it half" replaces.
_MARKERS: list[tuple[Relation, Cues]] = [
    ("replaces", Cues("instead|total|altogether; in all; make|change it|that|this")),
    ("adds", Cues("also|too|additionally|addition|both|reduce|TOPUP; as well; on top")),
    ("replaces", Cues("no|actually|sorry|oops|mean|meant|mind; change of plan")),
    ("narrows", Cues("only|just|but|sirf|bas")),
]
_AROUND_A_TERM = ("nothing", "also", "instead", "renew", "order", "deposit")
_IN_A_TERM = ("also", "reduce", "TOPUP")
_CLAUSE_ENDS = ((".",), (",",), ("and",), ("but",))


def relation_of(terms: Sequence[Phrase], every: Sequence[Phrase]) -> Relation | None:
    """By the words next to these terms, since another clause's "instead" is about its own."""
    first, last = every.index(terms[0]), every.index(terms[-1])
    before = list(takewhile(_is_around, reversed(every[:first])))[::-1]
    is_the_opening = len(before) == first
    if not is_the_opening:
        before = list(dropwhile(_is_in_a_clause, before))
    clause = list(takewhile(_is_in_a_clause, every[last + 1 :]))
    if len(terms) == 1 and terms[0].meaning == "tenure":
        clause = list(takewhile(_is_around, clause))
    words = _words([*before, *filter(_is_around, every[first:last]), *filter(_is_around, clause)])
    words += [word for each in terms for word in each.words if word in _IN_A_TERM]
    marked = marked_in(words)
    # Later in a message, "and" only joins its clauses.
    opens_with_and = is_the_opening and "and" in (*_words(before), terms[0].words[0])
    if opens_with_and and marked != "replaces":
        return None if marked == "narrows" else "adds"
    return marked


def marked_in(words: Sequence[str]) -> Relation | None:
    return next((relation for relation, cues in _MARKERS if cues.found_in(words)), None)


def amended(before: Portion, now: Portion, relation: Relation | None) -> Portion | None:
    """None if it could be either, or if the two cannot be put together."""
    was, said = _kinds(before), _kinds(now)
    if not was or (not said and relation != "adds"):
        return now
    if relation == "adds":
        return _together(before, now)
    if all(getattr(before, kind) == getattr(now, kind) for kind in said):
        # A term is repeated. After "no, just that", the others may or may not be meant to stay.
        return before if relation is None or was == said else None
    if was & said and not was <= said:
        return None  # It may correct the one term, or the whole.
    return now if relation == "replaces" or (relation and was <= said) else None


def _together(before: Portion, now: Portion) -> Portion | None:
    """Only sums that are taken out add up: a share is of a whole that the other term changes."""
    if before.exactly or now == Portion() or "percent" in _kinds(now):
        return None
    if now.of != before.of and now.of == "principal" and "percent" in _kinds(before):
        return None
    of = "principal" if "principal" in (before.of, now.of) else "proceeds"
    return before.model_copy(update={"of": of, "less": before.less + now.less})


def _kinds(portion: Portion) -> set[str]:
    return set(portion.model_dump(exclude_defaults=True))


def _is_in_a_clause(phrase: Phrase) -> bool:
    return phrase.words not in _CLAUSE_ENDS


def _is_around(phrase: Phrase) -> bool:
    return phrase.meaning in _AROUND_A_TERM


def _words(phrases: Iterable[Phrase]) -> list[str]:
    return [word for each in phrases for word in each.words]
