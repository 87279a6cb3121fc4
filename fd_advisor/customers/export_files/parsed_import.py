"""The customers and deposits in a file or a request, before the database is consulted."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from fd_advisor.platform.errors import InvalidInput

PAN = re.compile(r"(?<![A-Z0-9])[A-Z]{5}[0-9]{4}[A-Z](?![A-Z0-9])", re.IGNORECASE)
MOST_PROBLEMS = 100
_MOST_OF_A_KIND = 10
_LONGEST_QUOTE = 60

Fields = dict[str, Any]
"""By field of Customer or Deposit."""


class ImportRefused(InvalidInput):
    """An import with problems, of which nothing was loaded."""


class BadValue(Exception):
    """What is wrong with a value, and how to mend it. The catcher adds its row and column."""


class ParsedRecord(NamedTuple):
    """One customer or deposit, as the import gives it."""

    place: int | str
    """A row's number, or a path in a JSON body."""
    stated: Fields
    """A field that is missing stays as it is on record."""


def without_pans(text: str) -> str:
    return PAN.sub("[a PAN]", text)


def quoted(text: str) -> str:
    text = without_pans(text)
    return f'"{text[:_LONGEST_QUOTE]}{"..." if len(text) > _LONGEST_QUOTE else ""}"'


def place_in_words(place: int | str) -> str:
    return f"Row {place}" if isinstance(place, int) else place


class ImportMessages:
    """An import's problems or warnings: a few of each kind, so that none crowds out the rest."""

    def __init__(self) -> None:
        self.count = 0
        self._kept: list[tuple[int | str, str]] = []
        self._of_kind: dict[str, int] = {}

    def add(self, place: int | str, kind: str, text: str) -> None:
        self.count += 1
        self._of_kind[kind] = self._of_kind.get(kind, 0) + 1
        if self._of_kind[kind] <= _MOST_OF_A_KIND and len(self._kept) < MOST_PROBLEMS:
            self._kept.append((place, without_pans(text)))

    def lines(self) -> tuple[str, ...]:
        in_order = sorted(self._kept, key=lambda each: each[0] if isinstance(each[0], int) else 0)
        lines = [f"{place_in_words(place)}: {text}" for place, text in in_order]
        if left_out := self.count - len(lines):
            lines.append(f"And {left_out:,} more like these.")
        return tuple(lines)

    def refuse_if_any(self) -> None:
        if self.count:
            problems = "1 problem" if self.count == 1 else f"{self.count:,} problems"
            raise ImportRefused(
                f"Nothing was loaded, because of {problems}.", problems=self.lines()
            )


@dataclass
class ParsedImport:
    """The customers and deposits of one import, by id, with its problems and warnings."""

    customers: dict[str, ParsedRecord] = field(default_factory=dict)
    deposits: dict[str, ParsedRecord] = field(default_factory=dict)
    unreadable_customers: set[str] = field(default_factory=set)
    """Already reported, so that their deposits need not complain of them again."""
    blanks: dict[str, Fields] = field(default_factory=dict)
    """For "customer" and "deposit": what the file's empty cells would set, if they count."""
    blanks_clear: bool = False
    declaration_year: str | None = None
    """If set, the file says nothing of declarations for other years."""
    default_product: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    ignored_columns: tuple[str, ...] = ()
    problems: ImportMessages = field(default_factory=ImportMessages)
    warnings: ImportMessages = field(default_factory=ImportMessages)
