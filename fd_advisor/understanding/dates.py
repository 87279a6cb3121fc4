"""Dates as people write them, often with the day or the year left out."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta

from fd_advisor.deposits.tenure import add_months
from fd_advisor.understanding.cues import word_set
from fd_advisor.understanding.numerals import Tokens, is_unit

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {form: n for n, name in enumerate(_NAMES.split(), 1) for form in (name, name[:3])}
_MONTHS["sept"] = 9
_BEFORE_A_MONTH = word_set("in by on next last since till this coming from of")
_DAYS_AWAY = {"yesterday": -1, "tomorrow": 1, "last week": -7, "next week": 7}
_MONTHS_AWAY = {"last month": -1, "this month": 0, "next month": 1, "agle month": 1}
_NUMERIC = re.compile(r"(\d+)[/.-](\d+)[/.-](\d+)")
_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th)?")
_YEARS = range(1900, 2200)


@dataclass(frozen=True)
class PartialDate:
    month: int
    day: int | None = None
    year: int | None = None

    def past(self, today: date) -> date | None:
        """The latest such date. A bare month takes today's day, as "4 months ago" does."""
        days = self._dates((today.year, today.year - 1), self.day or today.day)
        return next((day for day in days if day <= today), None)

    def future(self, today: date, *, usual_day: int = 31) -> date | None:
        """The next such date. A bare month takes `usual_day`, or its last day if shorter."""
        days = self._dates((today.year, today.year + 1), self.day or usual_day)
        return next((day for day in days if day > today), None)

    def _dates(self, years: tuple[int, int], day: int) -> list[date]:
        dates = []
        for year in years if self.year is None else (self.year,):
            if year in _YEARS and 1 <= self.month <= 12 and self.day != 0:
                last = calendar.monthrange(year, self.month)[1]
                if day <= last or self.day is None:
                    dates.append(date(year, self.month, min(day, last)))
        return dates


def read_date(
    tokens: Tokens, at: int, today: date, *, month_first: bool
) -> tuple[PartialDate, int] | None:
    """The date that starts here, and the position after it."""
    if numeric := _NUMERIC.fullmatch(tokens[at]):
        return _numeric(*map(int, numeric.groups()), month_first=month_first), at + 1
    return _relative(tokens, at, today) or _named(tokens, at, today)


def _numeric(first: int, second: int, last: int, *, month_first: bool) -> PartialDate:
    if first > 99:
        return PartialDate(second, last, first)
    year = last if last > 99 else 2000 + last
    if second > 12 or (month_first and first <= 12):
        return PartialDate(first, second, year)
    return PartialDate(second, first, year)


def _relative(tokens: Tokens, at: int, today: date) -> tuple[PartialDate, int] | None:
    for length in (1, 2):
        phrase = " ".join(tokens[at : at + length])
        if phrase in _DAYS_AWAY:
            day = today + timedelta(_DAYS_AWAY[phrase])
            return PartialDate(day.month, day.day, day.year), at + length
        if phrase in _MONTHS_AWAY:
            day = add_months(today, _MONTHS_AWAY[phrase])
            return PartialDate(day.month, None, day.year), at + length
    return None


def _named(tokens: Tokens, start: int, today: date) -> tuple[PartialDate, int] | None:
    day = _day(tokens, start)
    at = start if day is None else start + 1 + (tokens.at(start + 1) == "of")
    name = tokens.at(at)
    if name not in _MONTHS:
        return None
    at += 1
    if day is None and (day := _day(tokens, at)) is not None:
        at += 1
    year, at = _year(tokens, at, today)
    is_a_verb = name in ("may", "mar") and tokens.at(start - 1) not in _BEFORE_A_MONTH
    if is_a_verb and year is None and (day is None or tokens.at(at) in ("i", "be")):
        return None
    return PartialDate(_MONTHS[name], day, year), at


def _day(tokens: Tokens, at: int) -> int | None:
    written = _DAY.fullmatch(tokens.at(at))
    if not written or is_unit(tokens.at(at + 1)) or int(written[1]) > 31:
        return None
    return int(written[1])


def _year(tokens: Tokens, at: int, today: date) -> tuple[int | None, int]:
    after_comma = at + (tokens.at(at) in (",", "of"))
    if re.fullmatch(r"(19|20)\d\d", tokens.at(after_comma)):
        return int(tokens[after_comma]), after_comma + 1
    for phrase, away in (("last year", -1), ("this year", 0), ("next year", 1)):
        if tokens.has(after_comma, phrase):
            return today.year + away, after_comma + 2
    return None, at
