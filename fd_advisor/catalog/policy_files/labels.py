"""The number that opens a line, and how one number follows another."""

import re
from dataclasses import dataclass

from fd_advisor.catalog.policy_files.blocks import TextBlock

_LABEL = re.compile(
    r"(?P<word>(?:clause|section|article|para(?:graph)?|rule|§)\s*)?"
    r"(?P<number>\d{1,3}(?:\.\d{1,3}){0,5})(?P<suffix>(?-i:[A-Z])\b)?(?P<mark>[.):])?"
    r"(?:\s+(?:[-–—:]\s+)?|$|(?=(?-i:[A-Z][a-z])))(?P<rest>.*)",
    re.IGNORECASE,
)
_QUANTITY = re.compile(
    r"%|(?:per ?cent|percentage points?|p\.a|per annum|lakhs?|lacs?|crores?|million|bps"
    r"|(?-i:times|points?|days?|months?|years?|and|or|to|of|above|below))\b",
    re.IGNORECASE,
)
_DIVISION = re.compile(
    r"(?P<kind>annexure|annex|appendix|schedule|part|chapter)[\s\-–]+"
    r"(?P<id>(?-i:[IVX]{1,5}|[A-Z])|\d{1,2})\b[\s.:\-–—]*(?P<rest>.*)",
    re.IGNORECASE,
)
LARGEST_SKIP = 3


@dataclass(frozen=True)
class ClauseLabel:
    """The number that opens a line, and the rest of the line."""

    number: str
    parts: tuple[int, ...]
    mark: str
    is_named: bool
    """As in "Clause 4"."""
    rest: str

    @property
    def is_dotted(self) -> bool:
        return len(self.parts) > 1

    @property
    def is_quantity(self) -> bool:
        return bool(_QUANTITY.match(self.rest))


@dataclass(frozen=True)
class Division:
    """An annexure or a chapter, whose clauses may be numbered afresh."""

    name: str
    title: str
    is_annex: bool


def label_of(block: TextBlock) -> ClauseLabel | None:
    match = _LABEL.fullmatch(block.cells[0] if block.cells else block.text)
    if match is None:
        return None
    return ClauseLabel(
        number=match["number"] + (match["suffix"] or ""),
        parts=tuple(int(part) for part in match["number"].split(".")),
        mark=match["mark"] or "",
        is_named=bool(match["word"]),
        rest=match["rest"],
    )


def division_of(block: TextBlock) -> Division | None:
    match = None if block.cells else _DIVISION.fullmatch(block.text)
    if match is None:
        return None
    stands_alone = not block.is_wrapped and (block.text.isupper() or not match["rest"])
    if not (block.level or block.bold == block.text or stands_alone):
        return None
    kind = match["kind"].capitalize()
    return Division(f"{kind} {match['id']}", match["rest"], kind not in ("Part", "Chapter"))


def follows(previous: ClauseLabel | None, label: ClauseLabel, skip: int = LARGEST_SKIP) -> bool:
    """Whether `label` could come next, allowing for a few deleted clauses."""
    before = previous.parts if previous else ()
    for place, part in enumerate(label.parts):
        was = before[place] if place < len(before) else 0
        if part != was:
            return 0 < part - was <= skip and set(label.parts[place + 1 :]) <= {0, 1}
    return previous is not None and label.parts == before and label.number > previous.number
