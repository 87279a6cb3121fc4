"""A policy as it is indexed."""

import hashlib
import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from fd_advisor.catalog.policy import Clause, Policy
from fd_advisor.catalog.policy_index.vocabulary import terms_of, words_of

_SENTENCE_END = re.compile(r"(?<=[a-z)]{2}[.;])\s+")
_LIST = re.compile(r",|&|\band\b", re.IGNORECASE)
# Embedding models read only the start of a long text, and blur one that says many things.
_PASSAGE_WORDS = 80
_TITLE_WEIGHT = 2


@dataclass(frozen=True)
class Entry:
    number: str
    passages: tuple[str, ...]
    counts: Counter[str]
    title_terms: frozenset[str]
    title_subjects: frozenset[str]
    currencies: frozenset[str]


@dataclass(frozen=True)
class Document:
    digest: str
    """Of all that is indexed, so a change to the text or the vocabulary makes new points."""
    entries: tuple[Entry, ...]
    words: frozenset[str]


@lru_cache(maxsize=64)
def document_of(policy: Policy) -> Document:
    entries = tuple(_entry(clause) for clause in policy.clauses)
    indexed = json.dumps([(entry.passages, entry.counts) for entry in entries])
    words = words_of(" ".join(f"{clause.title} {clause.text}" for clause in policy.clauses))
    return Document(hashlib.sha256(indexed.encode()).hexdigest(), entries, words)


def _entry(clause: Clause) -> Entry:
    title = terms_of(clause.title)
    terms = title * _TITLE_WEIGHT + terms_of(clause.text) + terms_of(_scope(clause))
    return Entry(
        number=clause.number,
        passages=_passages(clause),
        counts=Counter(term.key for term in terms),
        title_terms=frozenset(term.key for term in title),
        title_subjects=frozenset(term.key for term in title if term.is_subject),
        currencies=frozenset(term.key for term in terms if term.is_currency),
    )


def _scope(clause: Clause) -> str:
    """A heading such as "Nominees and loans" says nothing sure of any one clause under it."""
    return " ".join(each for each in clause.section.split(" / ") if not _LIST.search(each))


def _passages(clause: Clause) -> tuple[str, ...]:
    lead = f"{clause.title}. " if clause.title else ""
    pieces = [
        " ".join(words[start : start + _PASSAGE_WORDS])
        for words in map(str.split, (clause.text, *_SENTENCE_END.split(clause.text)))
        for start in range(0, len(words), _PASSAGE_WORDS)
    ]
    return tuple(dict.fromkeys(lead + piece for piece in pieces or [""]))
