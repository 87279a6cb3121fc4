"""The flags that several commands share, and their parsers."""

import re
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import typer

from fd_advisor.deposits.tenure import Tenure
from fd_advisor.platform.values import LARGEST_AMOUNT

_GROUPED = re.compile(r"([0-9]+|[0-9]{1,3}(,[0-9]{2,3})*,[0-9]{3})(\.[0-9]+)?|\.[0-9]+")


def parse_decimal(text: str) -> Decimal:
    """Zero or more, with Indian or Western grouping if any."""
    if not _GROUPED.fullmatch(text.strip()):
        raise typer.BadParameter(f"{text!r} is not a number like 7.25, 100000 or 1,00,000")
    number = Decimal(text.replace(",", ""))
    if number > LARGEST_AMOUNT:
        raise typer.BadParameter(f"{text} is over {LARGEST_AMOUNT:,}")
    return number


def parse_tenure(text: str) -> Tenure:
    try:
        return Tenure.parse(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def parse_date(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a date like 2026-04-01") from None
    if not 1900 <= day.year <= 2200:
        raise typer.BadParameter(f"{text} is not between the years 1900 and 2200")
    return day


def local_today() -> date:
    """For commands that run with no bank file, and so have no bank's time zone."""
    return date.today()  # noqa: DTZ011


DataDir = Annotated[
    Path | None,
    typer.Option(help="The folder of an embedded stack.", show_default="your user data folder"),
]
Preview = Annotated[
    bool, typer.Option("--preview", help="Show the differences, and change nothing.")
]
EffectiveFrom = Annotated[
    date | None,
    typer.Option(
        parser=parse_date, metavar="DATE", help="By default the file's own date, or today."
    ),
]
