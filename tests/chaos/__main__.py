"""python -m tests.chaos"""

import argparse
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from fd_advisor.cli.stack.temporal_cli import find_temporal_cli
from fd_advisor.runtime.settings import load_settings
from tests.chaos import campaign, report
from tests.chaos.cluster import Cluster
from tests.support.background import Background

_MOST_PROBLEMS_SHOWN = 40


def main():
    plan = _plan()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = Path(tempfile.mkdtemp(prefix="fd-advisor-chaos-"))
    print(f"Running {plan.jobs} jobs and {plan.renewals} renewals in {folder}", file=sys.stderr)
    with Cluster(Background(), find_temporal_cli(load_settings()), folder) as cluster:
        outcome = campaign.run(cluster, plan)
        if problems := outcome.problems:
            (folder / "record.sql").write_text(cluster.postgres.dump(cluster.database_url))
    print(report.table(outcome))
    if problems:
        print("", *problems[:_MOST_PROBLEMS_SHOWN], sep="\n")
        (folder / "problems.txt").write_text("\n".join(problems))
        sys.exit(f"Problems: {len(problems)}. They are in {folder}, with the record and the logs.")
    shutil.rmtree(folder)


def _plan():
    usual = campaign.Plan()
    parser = argparse.ArgumentParser(
        "python -m tests.chaos",
        description="Runs jobs and renewals while it kills the servers, and checks the record.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--seed", type=int, default=usual.seed, help="picks the work and the faults")
    add("--jobs", type=int, default=usual.jobs, help="counting each renewal's advice")
    add("--renewals", type=int, default=usual.renewals, help="each of a deposit of its own")
    add("--clients", type=int, default=usual.clients, help="at work at once")
    add("--longest-outage", type=float, default=usual.longest_outage, help="in seconds")
    plan = campaign.Plan(**vars(parser.parse_args()))
    if min(plan.jobs, plan.clients) < 1:
        parser.error("--jobs and --clients must be 1 or more")
    if not 0 <= plan.renewals <= plan.jobs:
        parser.error("--renewals must be from 0 to --jobs, since each needs a job for its advice")
    if not 0 <= plan.longest_outage <= 100:
        parser.error("--longest-outage must be from 0 to 100, which the product should ride out")
    return plan


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Stopped.")
