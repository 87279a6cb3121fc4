"""The flags and output that the tax and tds commands share."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Annotated, Any

import typer

from fd_advisor.cli.options import local_today, parse_decimal
from fd_advisor.deposits.holder import HolderType, Residency
from fd_advisor.deposits.money import round_money
from fd_advisor.tax.payer import Regime
from fd_advisor.tax.rules import RuleBook, RuleCitation
from fd_advisor.tax.years import TaxYear, indian_tax_year, tax_year_of


def rupees_option(help: str) -> Any:
    return typer.Option(parser=parse_decimal, metavar="RUPEES", help=help, show_default=False)


YearOption = Annotated[
    str | None, typer.Option(help="The April-to-March year, such as 2026-27. By default, this one.")
]
AgeOption = Annotated[
    int | None,
    typer.Option(min=0, max=120, help="The highest age reached in the year, or on 1 April after."),
]
RegimeOption = Annotated[Regime, typer.Option(case_sensitive=False, help="The tax regime.")]
ResidencyOption = Annotated[
    Residency, typer.Option(case_sensitive=False, help="For a non-resident, the kind of account.")
]
HolderOption = Annotated[
    HolderType, typer.Option(case_sensitive=False, help="Only an individual or HUF is covered.")
]
OtherInterestOption = Annotated[
    Decimal | None, rupees_option("The year's interest from other deposits at the bank.")
]


def chosen_year(label: str | None) -> TaxYear:
    return tax_year_of(local_today(), "india") if label is None else indian_tax_year(label)


def birth_date_for(age: int | None, year: TaxYear) -> date | None:
    return None if age is None else year.ends.replace(year=year.ends.year - age)


def notes_on(year: TaxYear, book: RuleBook, *, age_unknown: bool) -> list[str]:
    rules = book.for_year(year)
    notes = []
    if rules.year != year.label:
        notes.append(
            f"No rules are on file for {year.label}, so those of {rules.year} are assumed."
        )
    if local_today() > book.review_by:
        notes.append(f"The rules were due for review by {book.review_by}, and may be out of date.")
    if age_unknown:
        notes.append(f"No --age was given, so under {rules.senior_age} is assumed.")
    return notes


def cited(ids: Iterable[str], book: RuleBook) -> list[RuleCitation]:
    return [book.citation(id) for id in dict.fromkeys(ids)]


def print_notes(notes: list[str], citations: list[RuleCitation]) -> None:
    if notes or citations:
        print()
    for note in notes:
        print(f"Note: {note}")
    for title in dict.fromkeys(citation.title for citation in citations):
        print(f"Source: {title}")
    for citation in citations:
        if citation.unverified:
            print(f"Not verified: {citation.unverified}")


def json_rupees(amount: Decimal | None) -> str | None:
    return None if amount is None else f"{round_money(amount, 'INR'):f}"


def json_percent(rate: Decimal) -> str:
    return f"{rate.normalize():f}"
