"""fd-advisor changes"""

import typer

from fd_advisor.cli.backends import services_for
from fd_advisor.cli.change_view import show_change
from fd_advisor.cli.options import DataDir
from fd_advisor.cli.output import AsJson, console, print_json

command = typer.Typer()

_MOST_LISTED = 200


@command.command("list")
def list_changes(data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """List the changes that wait for a second person."""
    with services_for(data_dir) as (services, actor):
        page = services.publishing.changes(actor, state="proposed", cursor=None, size=_MOST_LISTED)
    if as_json:
        print_json(page)
        return
    for change in page.items:
        names = ", ".join(f"{item.name} ({item.kind})" for item in change.items if item.changed)
        console().print(
            f"{change.id}  {change.proposed_at:%Y-%m-%d}  {change.proposed_by}: {names}"
        )
    if page.next_cursor:
        console().print(f"More wait behind these {_MOST_LISTED}.")
    if not page.items:
        console().print("No change is waiting.")


@command.command()
def show(change_id: str, data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """Show what a change would do."""
    with services_for(data_dir) as (services, actor):
        show_change(services.publishing.change(actor, change_id), as_json=as_json)


@command.command()
def confirm(change_id: str, data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """Publish a change that someone else proposed."""
    with services_for(data_dir) as (services, actor):
        show_change(services.publishing.confirm(actor, change_id), as_json=as_json)


@command.command()
def discard(change_id: str, data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """Drop a proposed change."""
    with services_for(data_dir) as (services, actor):
        show_change(services.publishing.discard(actor, change_id), as_json=as_json)
