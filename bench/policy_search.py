"""How often policy search finds the clause, and how often it answers when it should not.

With --misses it lists the questions that went wrong.
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from importlib.resources import files
from pathlib import Path
from statistics import median

from fd_advisor.catalog.model import Published
from fd_advisor.catalog.policy import Policy
from fd_advisor.catalog.policy_files.reader import read_policy
from fd_advisor.catalog.policy_index import DEFAULT_MODEL
from fd_advisor.catalog.policy_index.index import MOST_HITS, PolicyIndex
from fd_advisor.runtime.settings import Settings

QUESTIONS = Path(__file__).parent / "policy_questions"
NO_MODEL = "none"
"""A name that fastembed does not know, which leaves search by keyword."""


@dataclass(frozen=True)
class Labelled:
    text: str
    clauses: frozenset[str]


@dataclass
class Tally:
    answerable: int = 0
    ranked: int = 0
    quoted: int = 0
    misquoted: int = 0
    quotes: int = 0
    unanswerable: int = 0
    answered_anyway: int = 0
    seconds: list[float] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)


def demo_policy() -> Published[Policy]:
    content = (files("fd_advisor.demo") / "policy.md").read_bytes()
    return Published("deposit-policy", 1, date.min, read_policy(content, "policy.md"))


def policy_for(name: str) -> Published[Policy]:
    """The policy that a set of questions is put to."""
    if not name.startswith("other-bank"):
        return demo_policy()
    file = QUESTIONS / "other-bank.md"
    return Published("other-bank", 1, date.min, read_policy(file.read_bytes(), file.name))


def sets(kind: str) -> list[str]:
    return sorted(file.stem for file in QUESTIONS.glob(f"*{kind}.txt"))


def ready_index(model: str) -> PolicyIndex:
    index = PolicyIndex(model, Settings().cache_dir / "models", patience=600)
    if model != NO_MODEL and index.search("interest", [demo_policy()]).keyword_only:
        raise SystemExit(f"{model} could not be loaded.")
    return index


def labelled(name: str) -> list[Labelled]:
    lines = (QUESTIONS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split(" | ") for line in lines if not line.startswith("#"))
    return [Labelled(text, frozenset(labels.split()) - {"none"}) for labels, text in rows]


def measure(index: PolicyIndex, policy: Published[Policy], questions: Sequence[Labelled]) -> Tally:
    tally = Tally()
    for question in questions:
        started = time.perf_counter()
        quoted = [hit.number for hit in index.search(question.text, [policy]).hits]
        tally.seconds.append(time.perf_counter() - started)
        if question.clauses:
            ranked = [hit.number for hit in index.rank(question.text, [policy]).hits[:MOST_HITS]]
            is_right = not question.clauses.isdisjoint(quoted)
            tally.answerable += 1
            tally.ranked += not question.clauses.isdisjoint(ranked)
            tally.quoted += is_right
            tally.misquoted += bool(quoted) and not is_right
            tally.quotes += len(quoted) if is_right else 0
        else:
            is_right = not quoted
            tally.unanswerable += 1
            tally.answered_anyway += bool(quoted)
        if not is_right:
            tally.misses.append(f"{question.text}: wanted {sorted(question.clauses)}, got {quoted}")
    return tally


def report(title: str, tally: Tally) -> None:
    print(title)
    for name, count, total, target in (
        ("recall at 3, before abstaining", tally.ranked, tally.answerable, "90% or more"),
        ("recall at 3, after abstaining", tally.quoted, tally.answerable, "90% or more"),
        ("answerable, only wrong clauses", tally.misquoted, tally.answerable, ""),
        ("unanswerable, answered anyway", tally.answered_anyway, tally.unanswerable, "under 10%"),
    ):
        aim = f"  target {target}" if target else ""
        print(f"  {name:<32}{count:>4}/{total:<4}{count / total:>7.1%}{aim}")
    print(f"  {'clauses in a right answer':<32}{tally.quotes / (tally.quoted or 1):>16.2f}")
    print(f"  {'median search':<32}{median(tally.seconds) * 1000:>13.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--sets", choices=("held-out", "tuning"), default="held-out")
    arguments = parser.parse_args()
    for mode, model in (("hybrid", arguments.model), ("keyword only", NO_MODEL)):
        index = ready_index(model)
        for name in sets(arguments.sets):
            tally = measure(index, policy_for(name), labelled(name))
            report(f"{name}, {mode}", tally)
            for miss in tally.misses if arguments.misses else ():
                print(f"    {miss}")
        index.close()


if __name__ == "__main__":
    main()
