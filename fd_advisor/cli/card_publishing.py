"""The card commands that work on the bank's record."""

import sys
from datetime import date
from pathlib import Path

import typer
from rich import box
from rich.table import Table

from fd_advisor.catalog.card_files.reading import CardChoices
from fd_advisor.catalog.publishing import CardUpload
from fd_advisor.cli.backends import services_for
from fd_advisor.cli.change_view import show_bookings, show_change
from fd_advisor.cli.output import console, print_json
from fd_advisor.platform.table_files.limits import read_file


def publish_card(
    file: Path,
    product: str,
    choices: CardChoices,
    effective_from: date | None,
    preview: bool,
    data_dir: Path | None,
    as_json: bool,
) -> None:
    """At a terminal, it shows the differences and asks first."""
    upload = CardUpload(product, read_file(file), file.name, choices, effective_from)
    with services_for(data_dir) as (services, actor):
        if not (preview or as_json) and sys.stdin.isatty():
            change = services.publishing.publish_card(actor, upload, preview=True)
            show_change(change, as_json=False)
            if change.state == "unchanged":
                return
            typer.confirm("Publish it?", abort=True)
        show_change(
            services.publishing.publish_card(actor, upload, preview=preview), as_json=as_json
        )


def list_cards(data_dir: Path | None, as_json: bool) -> None:
    with services_for(data_dir) as (services, actor):
        cards = services.cards.versions(actor)
    if as_json:
        print_json({"items": cards})
        return
    table = Table("Product", "Version", "From", "Withdrawn because", box=box.SIMPLE_HEAD)
    for card in cards:
        table.add_row(
            card.name, str(card.version), str(card.effective_from), card.withdrawal_reason
        )
    console().print(table)


def withdraw_card(
    product: str, version: int, reason: str, data_dir: Path | None, as_json: bool
) -> None:
    with services_for(data_dir) as (services, actor):
        withdrawal = services.cards.withdraw(actor, product, version, reason)
    if as_json:
        print_json(withdrawal)
        return
    print(f"Version {version} of {product} is withdrawn.")
    show_bookings("These were booked on it, and stay as they are:", withdrawal.bookings)
    print("This advice used it:" if withdrawal.advice else "No advice used it.")
    for each in withdrawal.advice:
        print(f"  {each.job_id}  {each.at:%Y-%m-%d %H:%M} UTC  {each.customer_id or 'guest'}")
