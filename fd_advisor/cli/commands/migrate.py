"""fd-advisor migrate"""

from dataclasses import asdict

from fd_advisor.cli.output import AsJson, console, print_json
from fd_advisor.runtime.settings import load_settings
from fd_advisor.runtime.wiring import open_database


def command(as_json: AsJson = False) -> None:
    with open_database(load_settings()) as (_, revisions):
        if as_json:
            print_json(asdict(revisions))
        elif revisions.stored == revisions.installed:
            console().print(f"The database is already at revision {revisions.installed}.")
        else:
            was = f"revision {revisions.stored}" if revisions.stored else "empty"
            console().print(f"The database was {was}, and is now at {revisions.installed}.")
