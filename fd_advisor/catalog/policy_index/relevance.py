"""Whether a clause answers a question. A fused rank cannot say: some clause always comes first."""

import math
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

import numpy

from fd_advisor.catalog.policy_index import Vector
from fd_advisor.catalog.policy_index.documents import Document, Entry
from fd_advisor.catalog.policy_index.vocabulary import Term, terms_of, terms_of_question

_SHORTHAND = re.compile(r"\b(?:fd|cd|td)(s?)\b", re.IGNORECASE)
_LONGEST_QUESTION = 1000
_PLAIN_WORD, _OWN_FIGURE = 0.5, 0.1

Mode = Literal["hybrid", "keyword"]


class Signs(NamedTuple):
    """What speaks for and against a clause."""

    likeness: float
    """Cosine with the clause's nearest passage, averaged over the question's wordings."""
    likeness_lead: float
    """Over the best other clause. A lead means the same in any policy, as a cosine does not."""
    matched: float
    """Grows with the weight of the terms that the question and the clause share."""
    matched_lead: float
    coverage: float
    """The share of the question's weight that the clause holds."""
    title_coverage: float
    foreign_share: float
    """The share of the question's weight that no clause holds."""
    foreign_subject: float
    """The question names a subject that no clause does, such as lockers."""
    subjects_missed: float
    narrower: float
    """The clause's title names a subject that the question does not."""
    other_currency: float


@dataclass(frozen=True)
class Scale:
    weights: Signs
    threshold: float

    def relevance(self, signs: Signs) -> float:
        """Above zero, the clause answers."""
        return sum(w * sign for w, sign in zip(self.weights, signs, strict=True)) - self.threshold


@cache
def scale_for(mode: Mode) -> Scale:
    fitted = tomllib.loads((files(__package__) / "weights.toml").read_text(encoding="utf-8"))[mode]
    threshold = fitted.pop("threshold")
    return Scale(Signs(**fitted), threshold)


class Query:
    """A question, weighed against the policies that it is put to."""

    def __init__(self, question: str, documents: Sequence[Document], currency: str | None) -> None:
        question = question[:_LONGEST_QUESTION]
        entries = [entry for document in documents for entry in document.entries]
        words = frozenset().union(*(document.words for document in documents))
        terms = terms_of_question(question, words)
        holding = {t.key: sum(t.key in entry.counts for entry in entries) for t in terms}
        self.weights = {t.key: _weight(t, holding[t.key], len(entries)) for t in terms}
        # The bare terms carry a question in Hinglish, which an English model cannot read.
        self.wordings = (
            _SHORTHAND.sub(r"deposit\1", question),
            "deposit " + " ".join(term.wording for term in terms),
        )
        self._foreign = {key for key, clauses in holding.items() if not clauses}
        self._subjects = {term.key for term in terms if term.is_subject}
        named = {term.key for term in terms if term.is_currency}
        self._currencies = named or {term.key for term in terms_of(currency or "")}

    def signs(
        self, asked: Sequence[Vector], rivals: Sequence[tuple[Entry, Sequence[Vector]]]
    ) -> list[Signs]:
        """For each of the rival clauses, given with its passages' vectors."""
        alone = [self._signs_alone(entry, asked, passages) for entry, passages in rivals]
        likeness, matched = [each.likeness for each in alone], [each.matched for each in alone]
        return [
            each._replace(likeness_lead=_lead(likeness, at), matched_lead=_lead(matched, at))
            for at, each in enumerate(alone)
        ]

    def _signs_alone(
        self, entry: Entry, asked: Sequence[Vector], passages: Sequence[Vector]
    ) -> Signs:
        total = sum(self.weights.values())
        matched = sum(weight for key, weight in self.weights.items() if key in entry.counts)
        in_title = entry.title_terms & self.weights.keys()
        currencies = entry.currencies
        return Signs(
            likeness=_nearest(asked, passages) if asked else 0,
            likeness_lead=0,
            matched=math.log1p(matched),
            matched_lead=0,
            coverage=matched / total,
            title_coverage=len(in_title) / (len(entry.title_terms) or 1),
            foreign_share=sum(self.weights[key] for key in sorted(self._foreign)) / total,
            foreign_subject=bool(self._subjects & self._foreign),
            subjects_missed=len(self._subjects - entry.counts.keys()),
            narrower=bool(entry.title_subjects - self._subjects),
            other_currency=bool(self._currencies and currencies)
            and currencies.isdisjoint(self._currencies),
        )


def _weight(term: Term, holding: int, clauses: int) -> float:
    """Rarity up to 1, whatever the policy's size. A word from outside the trade counts for less,
    since it is often the customer's story and not their question. So does their own figure."""
    rarity = math.log((clauses + 10) / max(holding, 1)) / math.log(clauses + 10)
    if term.is_known:
        return rarity
    return rarity * (_OWN_FIGURE if term.key[0].isdigit() and not holding else _PLAIN_WORD)


def _lead(values: Sequence[float], at: int) -> float:
    return values[at] - max([*values[:at], *values[at + 1 :]], default=values[at])


def _nearest(asked: Sequence[Vector], passages: Sequence[Vector]) -> float:
    left, right = numpy.array(asked), numpy.array(passages)
    lengths = numpy.outer(numpy.linalg.norm(left, axis=1), numpy.linalg.norm(right, axis=1))
    return float((left @ right.T / lengths).max(axis=1).mean())
