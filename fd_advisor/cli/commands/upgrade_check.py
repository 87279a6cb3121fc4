"""fd-advisor upgrade-check"""

import asyncio
import logging

import typer

from fd_advisor.cli.output import AsJson, print_json
from fd_advisor.runtime.settings import Settings, load_settings
from fd_advisor.runtime.temporal import connect
from fd_advisor.runtime.upgrade_check import UpgradeReport, check_open_workflows
from worker import RUNNER, queues_of


def command(as_json: AsJson = False) -> None:
    """Replay the open workflows against this release, and name those that it would break.

    Run it before a deploy, with the workers' settings. It changes nothing and needs no database.
    """
    # The SDK would log each failure again, with what the payloads held.
    logging.getLogger("temporalio").setLevel(logging.CRITICAL)
    report = asyncio.run(_check(load_settings()))
    if as_json:
        print_json(report)
    else:
        _show(report)
    if report.breaks:
        raise typer.Exit(1)


async def _check(settings: Settings) -> UpgradeReport:
    workflows = {each.name: each.workflows for each in queues_of(settings) if each.workflows}
    return await check_open_workflows(await connect(settings), workflows, RUNNER, settings)


def _show(report: UpgradeReport) -> None:
    for each in report.breaks:
        print(f"{each.workflow_id} ({each.workflow})\n  {each.reason}")
    if report.checked:
        print(f"Open workflows checked: {report.checked}. Would break: {len(report.breaks)}.")
    else:
        queues = ", ".join(report.task_queues)
        print(f"There is no open workflow to check in namespace {report.namespace}, on {queues}.")
    if report.pinned_elsewhere:
        print(f"Pinned to another build, and so not checked: {report.pinned_elsewhere}.")
