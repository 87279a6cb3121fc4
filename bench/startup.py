"""How long each command that needs no server takes, from launch to exit."""

import os
import subprocess
import sys
import time
from importlib.resources import files
from statistics import median

from bench.targets import verdicts

TARGET_SECONDS = 0.5
RUNS = 9
CARD = str(files("fd_advisor.demo") / "inr-rates.csv")
COMMANDS = {
    "interest": ["interest", "--amount=100000", "--rate=7", "--tenure=2y"],
    "tax": ["tax", "--year=2026-27", "--regime=new", "--age=45", "--income=1500000"],
    "tds": ["tds", "--year=2026-27", "--age=45", "--interest=80000"],
    "read": ["read", "5 lakh for 1 year or 444 days?"],
    "cards check": ["cards", "check", CARD],
    "cards rate": ["cards", "rate", CARD, "--tenure=444d"],
}


def seconds_for(arguments: list[str]) -> float:
    # An installed copy has its bytecode, so the first run must be free to write it.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    started = time.perf_counter()
    command = [sys.executable, "-m", "fd_advisor.cli", *arguments]
    subprocess.run(command, check=True, capture_output=True, env=environment)
    return time.perf_counter() - started


def main() -> int:
    targets = {}
    for name, arguments in COMMANDS.items():
        seconds_for(arguments)
        p50 = median(seconds_for(arguments) for _ in range(RUNS))
        targets[f"{name}: {p50:.2f} s, against {TARGET_SECONDS}"] = p50 < TARGET_SECONDS
    return verdicts(targets)


if __name__ == "__main__":
    sys.exit(main())
