"""Clients that each wait for a reply before they send again."""

import json
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection
from itertools import count
from statistics import median
from typing import Any
from urllib.parse import urlsplit

Body = dict[str, Any]

_WAIT_SECONDS, _MOST_WAITS = 60, 5


class Client:
    """On the standard library, which takes least CPU from the servers that share the machine."""

    def __init__(self, url: str, key: str) -> None:
        self._connection = HTTPConnection(urlsplit(url).netloc, timeout=_WAIT_SECONDS * _MOST_WAITS)
        self._headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}

    def close(self) -> None:
        self._connection.close()

    def post(self, path: str, body: Body, *, wait: int = 0) -> Body:
        return self._send("POST", path, json.dumps(body).encode(), wait)

    def ask(self, body: Body) -> Body:
        job = self.post("/v1/jobs", body, wait=_WAIT_SECONDS)
        for _ in range(1, _MOST_WAITS):  # Under the heaviest load a job outlasts one wait.
            if not job["ended_at"]:
                job = self._send("GET", f"/v1/jobs/{job['id']}", None, _WAIT_SECONDS)
        if job["phase"] != "finished" or not job["answer"]["options"]:
            raise RuntimeError(f"A job is {job['phase']}, so its time means nothing: {job}")
        return job

    def _send(self, method: str, path: str, body: bytes | None, wait: int) -> Body:
        headers = self._headers | ({"Prefer": f"wait={wait}"} if wait else {})
        self._connection.request(method, path, body, headers)
        response = self._connection.getresponse()
        content = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{path} answered {response.status}: {content[:300]!r}")
        document: Body = json.loads(content)
        return document


@dataclass(frozen=True)
class Timings:
    milliseconds: tuple[float, ...] = ()
    seconds: float = 0

    def __add__(self, other: "Timings") -> "Timings":
        return Timings(self.milliseconds + other.milliseconds, self.seconds + other.seconds)

    @property
    def per_second(self) -> float:
        return len(self.milliseconds) / self.seconds

    @property
    def p50(self) -> float:
        return median(self.milliseconds)

    @property
    def p99(self) -> float:
        return sorted(self.milliseconds)[int(0.99 * len(self.milliseconds))]


def questions(first: int = 0) -> Iterator[Body]:
    """A guest's conversation of two messages and a customer's of one, in turn, without end."""
    for number in count(first):
        if number % 2:
            asked = "30% bracket. Renew for two years, or split into two one-year deposits?"
            yield {"message": asked, "customer_id": "C-1001"}
        else:
            # Another amount each time, so that no cache can flatter the figure.
            asked = f"Which pays more after 30% tax on ${50_000 + number:,}, one year or three?"
            conversation = {"conversation_id": uuid.uuid4().hex}
            yield {"message": asked, **conversation}
            yield {"message": "And for 18 months?", **conversation}


def drive(
    urls: Sequence[str],
    key: str,
    clients: int,
    seconds: float,
    send: Callable[[Client, Body], object] = Client.ask,
    bodies: Callable[[int], Iterator[Body]] = questions,
    ramp_seconds: float = 0,
) -> Timings:
    """Nothing is sent after `seconds`. The rate counts every reply, over the time to the last."""
    began = time.perf_counter()

    def run(number: int) -> list[float]:
        time.sleep(ramp_seconds * number / clients)
        taken = []
        with closing(Client(urls[number % len(urls)], key)) as client:
            for body in bodies(1001 * number):
                if (sent := time.perf_counter()) > began + seconds:
                    break
                send(client, body)
                taken.append(1000 * (time.perf_counter() - sent))
        return taken

    with ThreadPoolExecutor(clients) as pool:
        taken = tuple(each for times in pool.map(run, range(clients)) for each in times)
    return Timings(taken, time.perf_counter() - began)
