"""fd-advisor reconcile"""

import asyncio
import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from fd_advisor.cli.backends import services_for
from fd_advisor.cli.options import DataDir
from fd_advisor.cli.output import AsJson, print_json
from fd_advisor.cli.target import target_of
from fd_advisor.runtime.production import require_settings
from fd_advisor.runtime.reconcile.reconciler import Reconciler, Report


def command(
    repair: Annotated[bool, typer.Option("--repair", help="Mend what needs no person.")] = False,
    pause: Annotated[
        int, typer.Option(min=0, max=600, help="Seconds that a difference must last to count.")
    ] = 5,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Compare accepted work with its outcomes and with Temporal. Exits 1 if a difference stays."""
    target = target_of(data_dir)
    if not target.embedded:  # With no payload key, it would start workflows in plain text.
        require_settings(target.settings, calls_out=False)

    with services_for(data_dir, needs_a_person=repair) as (services, actor):

        async def reconcile() -> Report:
            client = await target.temporal()
            reconciler = Reconciler(client, services, target.settings, actor, repair=repair)
            return await reconciler.run(pause)

        with redirect_stdout(sys.stderr):  # A logged warning must not break up the report.
            report = asyncio.run(reconcile())
    (print_json if as_json else _show)(report)
    if not all(each.repaired for each in report.differences):
        raise typer.Exit(1)


def _show(report: Report) -> None:
    if not report.differences:
        print("The record and Temporal agree.")
        return
    for each in report.differences:
        label = "Repaired" if each.repaired else "With --repair" if each.repairable else "To do"
        print(f"{each.subject_id}  {each.kind}\n  {each.message}\n  {label}: {each.remedy}\n")
    repaired = sum(each.repaired for each in report.differences)
    audited = f" The audit has the repairs as {report.audit_case}." if report.audit_case else ""
    print(f"{len(report.differences)} found, {repaired} repaired.{audited}")
