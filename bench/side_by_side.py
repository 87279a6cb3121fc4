"""The product beside LangGraph, on this machine.

`python -m bench.side_by_side [--quick]`. The quick run is 20 clients with no model, and ends
with the throughput ratio. Exits with 1 if the full run misses a target.
"""

import argparse
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice

from bench.load import Client, Timings, drive, questions
from bench.sides import Ours, Peer, Side
from bench.targets import verdicts
from tests.support.claude import Says, StandInClaude

CLIENTS, USUAL_CLIENTS = (1, 20, 200), 20
ROUNDS, WARM_UP_SECONDS = 3, 5
KILLED_JOBS, RECOVERY_SECONDS = 100, 60
MODEL_SECONDS = 1
_FALLBACKS = "audit_entries WHERE step = 'fallback'"


@dataclass(frozen=True)
class Round:
    seconds: float
    ramp_seconds: float = 0


# Clients that began together would all wait for the model together, while the cores stood idle.
NO_MODEL, WITH_MODEL = Round(7), Round(15, ramp_seconds=3)


@dataclass(frozen=True)
class Run:
    timings: Timings
    cpu_per_job: dict[str, float]
    megabytes: dict[str, float]
    fallbacks: int
    """Steps that gave up on the model under the load, which flatters the times."""


@dataclass(frozen=True)
class Result:
    runs: dict[int, Run]
    """By the number of clients."""
    killed: tuple[int, int] | None
    """Jobs that were unended at the kill, and how many of those then finished."""


def measure(
    loads: Sequence[int], each: Round, settings: Mapping[str, object], *, kill: bool
) -> list[Result]:
    # The peer has no policy search, and loading its model would count against the first jobs.
    with Ours({**settings, "FD_ADVISOR_WARM_POLICY_INDEX": False}) as ours, Peer(settings) as peer:
        sides = (ours, peer)
        for side in sides:
            drive(side.urls, side.key, USUAL_CLIENTS, WARM_UP_SECONDS)
        runs = {clients: _in_turns(sides, clients, each) for clients in loads}
        return [
            Result(
                {clients: both[side] for clients, both in runs.items()},
                _kill_and_restart(side) if kill else None,
            )
            for side in sides
        ]


def _in_turns(sides: Sequence[Side], clients: int, each: Round) -> dict[Side, Run]:
    """A shared machine's speed drifts, so each side gets a share of every minute."""
    print(f"Measuring {clients} at once ...", file=sys.stderr)
    timings = dict.fromkeys(sides, Timings())
    before = {side: (side.cpu_seconds(), side.count(_FALLBACKS)) for side in sides}
    for _ in range(ROUNDS):
        for side in sides:
            timings[side] += drive(
                side.urls, side.key, clients, each.seconds, ramp_seconds=each.ramp_seconds
            )
            time.sleep(1)  # What it leaves to finish must not slow the other.
    return {side: _run_of(side, timings[side], *before[side]) for side in sides}


def _run_of(
    side: Side, timings: Timings, cpu_before: Mapping[str, float], fallbacks_before: int
) -> Run:
    jobs = len(timings.milliseconds)
    cpu = {name: 1000 * (now - cpu_before[name]) / jobs for name, now in side.cpu_seconds().items()}
    return Run(timings, cpu, side.megabytes(), side.count(_FALLBACKS) - fallbacks_before)


def _kill_and_restart(side: Side) -> tuple[int, int]:
    """The clients have been told 202, so none of them sends anything again."""
    with closing(Client(side.urls[0], side.key)) as client:
        for body in islice(questions(), KILLED_JOBS):
            client.post("/v1/jobs", body)
    side.kill_python()
    unfinished = "jobs WHERE phase != 'finished'"
    caught = side.count(unfinished)
    side.start_python()
    deadline = time.monotonic() + RECOVERY_SECONDS
    while side.count(unfinished) and time.monotonic() < deadline:
        time.sleep(1)
    return caught, caught - side.count(unfinished)


def compare(title: str, ours: Result, peer: Result) -> None:
    print(f"\n| {title} | {Ours.name} | {Peer.name} | Ratio |\n|---|---|---|---|")
    for row in _rows(ours, peer):
        print(f"| {' | '.join(row)} |")


def _rows(ours: Result, peer: Result) -> Iterator[tuple[str, ...]]:
    for clients in ours.runs:
        one, other = ours.runs[clients].timings, peer.runs[clients].timings
        load = f"{clients} client{'s' * (clients > 1)}"
        yield _figures(f"{load}: jobs a second", one.per_second, other.per_second, ".1f")
        yield _figures(f"{load}: p50, ms", one.p50, other.p50)
        yield _figures(f"{load}: p99, ms", one.p99, other.p99)
        if any(gave_up := [each.runs[clients].fallbacks for each in (ours, peer)]):
            yield f"{load}: steps that gave up on the model", *map(str, gave_up), ""
    usual = ours.runs[USUAL_CLIENTS], peer.runs[USUAL_CLIENTS]
    yield _by_process("CPU a job, ms", *(each.cpu_per_job for each in usual))
    yield _by_process("Memory, MB", *(each.megabytes for each in usual))
    if ours.killed and peer.killed:
        finished = (f"{done} of {caught}" for caught, done in (ours.killed, peer.killed))
        yield "Jobs caught by `kill -9` that finish unaided", *finished, ""


def _figures(label: str, ours: float, peer: float, form: str = ",.0f") -> tuple[str, ...]:
    return label, f"{ours:{form}}", f"{peer:{form}}", f"{ours / peer:.2f}"


def _by_process(label: str, *sides: Mapping[str, float]) -> tuple[str, ...]:
    ours, peer = totals = [sum(each.values()) for each in sides]
    cells = (
        f"{total:.0f} ({', '.join(f'{name} {value:.0f}' for name, value in side.items())})"
        for total, side in zip(totals, sides, strict=True)
    )
    return label, *cells, f"{ours / peer:.2f}"


def _throughput_ratio(ours: Result, peer: Result) -> float:
    return ours.runs[USUAL_CLIENTS].timings.per_second / peer.runs[USUAL_CLIENTS].timings.per_second


def quick() -> int:
    ours, peer = measure([USUAL_CLIENTS], NO_MODEL, {}, kill=False)
    compare("No model", ours, peer)
    print(f"\nthroughput ratio: {_throughput_ratio(ours, peer):.2f}")
    return 0


def full() -> int:
    return verdicts(with_no_model() | with_a_model())


def with_no_model() -> dict[str, bool]:
    ours, peer = measure(CLIENTS, NO_MODEL, {}, kill=True)
    compare("No model", ours, peer)
    ratio, p50 = _throughput_ratio(ours, peer), ours.runs[1].timings.p50
    return {
        f"No model: {ratio:.2f} times the peer's jobs a second, against 0.5": ratio >= 0.5,
        f"No model: p50 {p50:.0f} ms alone, against 200": p50 < 200,
    }


def with_a_model() -> dict[str, bool]:
    with StandInClaude() as model:
        model.otherwise = lambda _request: Says(delay=MODEL_SECONDS)
        settings = model.environment | {"FD_ADVISOR_USE_MODEL": 1, "FD_ADVISOR_MODEL_SLOTS": 256}
        ours, peer = measure(CLIENTS, WITH_MODEL, settings, kill=True)
    compare(f"A model that takes {MODEL_SECONDS} s a call", ours, peer)
    targets = {}
    for clients in CLIENTS:
        run = ours.runs[clients]
        ratio = run.timings.p50 / peer.runs[clients].timings.p50
        found = f"p50 {ratio:.2f} times, against 1.1, with {run.fallbacks} fallbacks"
        targets[f"Model, {clients} at once: {found}"] = ratio <= 1.1 and not run.fallbacks
    return targets


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    sys.exit(quick() if parser.parse_args().quick else full())
