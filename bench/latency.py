"""How long `up` takes to start, and one job through it: `python -m bench.latency`."""

import sys
from statistics import median

from bench.load import drive
from bench.stack import running_stack
from bench.targets import verdicts

TARGET_MS, TARGET_SECONDS_TO_READY = 200, 5
STARTS, WARM_UP_SECONDS, SECONDS = 3, 2, 20


def seconds_to_ready() -> float:
    with running_stack() as stack:
        return stack.seconds_to_ready


def main() -> int:
    ready = median(seconds_to_ready() for _ in range(STARTS))
    with running_stack() as stack:
        drive([stack.url], stack.keys["app"], 1, WARM_UP_SECONDS)
        jobs = drive([stack.url], stack.keys["app"], 1, SECONDS)
    return verdicts(
        {
            f"up is ready in {ready:.1f} s, against {TARGET_SECONDS_TO_READY}": (
                ready < TARGET_SECONDS_TO_READY
            ),
            f"A job: p99 {jobs.p99:.0f} ms, and p50 {jobs.p50:.0f} against {TARGET_MS}": (
                jobs.p50 < TARGET_MS
            ),
        }
    )


if __name__ == "__main__":
    sys.exit(main())
