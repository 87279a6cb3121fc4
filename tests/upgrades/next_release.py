"""`python -m tests.upgrades.next_release MIGRATIONS DATABASE_URL...`

Migrates each database with another folder of migrations, at the same moment as one rival.
"""

import os
import sys
import time
from pathlib import Path

import fd_advisor.cli.commands.migrate  # noqa: F401  Slow to import, so it is done before the start.
from fd_advisor.cli.main import main
from fd_advisor.platform.store import schema
from tests.support.waiting import PATIENCE

if __name__ == "__main__":
    folder, *urls = sys.argv[1:]
    schema.MIGRATIONS = folder
    for race, url in enumerate(urls):
        os.environ["FD_ADVISOR_DATABASE_URL"] = url
        Path(folder, f"ready-{race}-{os.getpid()}").touch()
        deadline = time.monotonic() + PATIENCE
        while len(list(Path(folder).glob(f"ready-{race}-*"))) < 2 and time.monotonic() < deadline:
            time.sleep(0.001)
        try:
            main(["migrate", "--json"])
        except SystemExit as ended:
            if ended.code:
                raise
