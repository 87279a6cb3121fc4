"""fd-advisor doctor"""

import asyncio
import sys
from contextlib import redirect_stdout

import typer

from fd_advisor.cli.options import DataDir
from fd_advisor.cli.output import AsJson, print_json
from fd_advisor.cli.target import target_of
from fd_advisor.platform.errors import AdvisorError
from fd_advisor.runtime.doctor.check import Check, failed
from fd_advisor.runtime.doctor.examination import examine


def command(data_dir: DataDir = None, as_json: AsJson = False) -> None:
    """Check each dependency, and say what to mend. It changes nothing, and exits 1 on a fault."""
    try:
        with redirect_stdout(sys.stderr):  # A logged error must not break up the report.
            checks = asyncio.run(examine(target_of(data_dir)))
    except AdvisorError as error:
        checks = [failed("settings", error)]
    faults = sum(each.status == "fault" for each in checks)
    if as_json:
        print_json({"healthy": not faults, "checks": checks})
    else:
        print(*map(_lines, checks), f"\nFaults: {faults or 'none'}.", sep="\n")
    if faults:
        raise typer.Exit(1)


def _lines(check: Check) -> str:
    status = check.status.upper() if check.status == "fault" else check.status
    mends = (f"{'':28}-> {each}" for each in check.mend)
    return "\n".join([f"{status:<9}{check.name:<19}{check.found}", *mends])
