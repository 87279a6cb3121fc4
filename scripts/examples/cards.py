"""Real rate cards: each must be publishable, give its probes' rates, and have its labels read."""

import csv
import json
from decimal import Decimal
from pathlib import Path
from typing import Any

from fd_advisor.catalog.card_files.ranges import UnreadableLabel
from fd_advisor.catalog.card_files.tenure_labels import read_tenure
from fd_advisor.deposits.rate_card import TenureRange
from fd_advisor.deposits.tenure import Tenure
from scripts.examples.harness import CommandFailed, Outcome, run_command


def check(folder: Path) -> list[Outcome]:
    cards = folder / "cards"
    files = sorted(path for path in cards.iterdir() if path.suffix in (".csv", ".xlsx", ".html"))
    probes = [json.loads(line) for line in _lines(cards / "probes.jsonl")]
    labels = csv.DictReader(_lines(cards / "tenure-labels.tsv"), delimiter="\t")
    return [
        *(_check_card(file) for file in files),
        *(_check_probe(cards, probe) for probe in probes),
        *(_check_label(label) for label in labels),
    ]


def _lines(file: Path) -> list[str]:
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
    return [line for line in lines if line.strip()]


def _check_card(file: Path) -> Outcome:
    try:
        slabs = run_command("cards", "check", file)["slabs"]
    except CommandFailed as failure:
        return Outcome(file.name, False, str(failure))
    return Outcome(file.name, bool(slabs), f"{len(slabs)} slabs")


def _check_probe(cards: Path, probe: dict[str, Any]) -> Outcome:
    flags = ["--tenure", probe["tenure"], "--start", probe["start"]]
    flags += ["--senior"] if probe.get("senior") else []
    flags += ["--amount", probe["amount"]] if probe.get("amount") else []
    name = " ".join(map(str, [probe["card"], *flags]))
    try:
        rate = run_command("cards", "rate", cards / probe["card"], *flags)["rate"]
    except CommandFailed as failure:
        return Outcome(name, False, str(failure))
    passed = Decimal(rate) == Decimal(probe["rate"])
    return Outcome(name, passed, f"got {rate}, expected {probe['rate']}")


def _check_label(row: dict[str, str]) -> Outcome:
    expected = TenureRange(
        shortest=Tenure.parse(row["from"]) if row["from"] else None,
        longest=Tenure.parse(row["to"]) if row["to"] else None,
        includes_shortest=row["from_inclusive"] != "false",
        includes_longest=row["to_inclusive"] != "false",
    )
    try:
        ranges = read_tenure(row["label"]).ranges
    except UnreadableLabel as reason:
        return Outcome(row["label"], False, str(reason))
    got = ", ".join(tenures.in_words() for tenures in ranges)
    detail = f"got {got}, expected {expected.in_words()}"
    return Outcome(row["label"], ranges == (expected,), detail)
