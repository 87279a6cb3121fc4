"""fd-advisor replace-audit-key"""

from typing import Annotated

import typer

from fd_advisor.access.audit_key import replace_lost_key
from fd_advisor.cli.backends import services_for
from fd_advisor.cli.options import DataDir
from fd_advisor.cli.output import AsJson, console, print_json


def command(
    reason: Annotated[str, typer.Option(help="How the old key was lost, for the audit.")],
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Go on under a new audit key, when the old one is lost. Its entries can never be verified."""
    with services_for(data_dir, new_audit_key=True) as (services, actor):
        case_id = replace_lost_key(services.storage, actor, reason)
    if as_json:
        print_json({"audit_case": case_id})
    else:
        console().print(f"The new key signs from now on. The audit has this as {case_id}.")
