"""One caller's job while another floods the service: `python -m bench.fairness`."""

import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from statistics import median

from bench.load import Body, Client
from bench.sides import Ours
from bench.stack import running_stack
from bench.targets import verdicts
from fd_advisor.access.actors import OPERATOR
from fd_advisor.access.messages import Role

TARGET_SECONDS, FLOOD, _PAUSE_SECONDS = 2, 80, 0.5
OTHER = {"message": "30% bracket. Renew for two years or three?", "customer_id": "C-1001"}


@dataclass(frozen=True)
class Service:
    url: str
    key: str
    other_key: str


@dataclass(frozen=True)
class Flood:
    name: str
    send: Callable[[Client, Body], object]
    customer_ids: tuple[str | None, ...]
    is_on_the_same_key: bool


def _quote(client: Client, body: Body) -> Body:
    return client.post("/v1/quotes", body)


FLOODS = (
    Flood("a customer's jobs", Client.ask, ("C-1003",), is_on_the_same_key=True),
    Flood("a key's guest jobs", Client.ask, (None,), is_on_the_same_key=False),
    Flood("a customer's quotes", _quote, ("C-1003",), is_on_the_same_key=True),
    Flood("a key's quotes", _quote, ("C-1003", None), is_on_the_same_key=False),
)


@contextmanager
def up() -> Iterator[Service]:
    with running_stack() as stack:
        yield Service(stack.url, stack.keys["app"], stack.keys["admin"])


@contextmanager
def postgresql() -> Iterator[Service]:
    with Ours() as side:
        yield Service(
            side.urls[0], side.key, side.services.keys.create(OPERATOR, Role.APP, None)[1]
        )


def seconds_of_the_other(service: Service, flood: Flood) -> tuple[list[float], float]:
    """The other caller's times, and how long the flood lasted."""

    def send(number: int) -> None:
        question = {"intent": "best_tenure", "horizon": "5y", "currency": "INR", "tax_rate": "30"}
        question["amount"] = str(900_000 + number)
        customer_id = flood.customer_ids[number % len(flood.customer_ids)]
        with closing(Client(service.url, service.key)) as client:
            flood.send(client, {"question": question, "customer_id": customer_id})

    key = service.key if flood.is_on_the_same_key else service.other_key
    with closing(Client(service.url, key)) as other, ThreadPoolExecutor(FLOOD) as pool:
        other.ask(OTHER)
        send(FLOOD)
        began, taken = time.perf_counter(), list[float]()
        sent = [pool.submit(send, number) for number in range(FLOOD)]
        while not taken or not all(each.done() for each in sent):
            time.sleep(_PAUSE_SECONDS)
            asked = time.perf_counter()
            other.ask(OTHER)
            taken.append(time.perf_counter() - asked)
        for each in sent:
            each.result()
    return taken, time.perf_counter() - began


def main(names: list[str]) -> int:
    targets = {}
    for deployment in (up, postgresql):
        if names and deployment.__name__ not in names:
            continue
        with deployment() as service:
            for flood in FLOODS:
                taken, lasted = seconds_of_the_other(service, flood)
                targets[
                    f"{deployment.__name__}, {flood.name} ({FLOOD} in {lasted:.0f} s): "
                    f"the other's {len(taken)} jobs took p50 {median(taken):.2f} s, "
                    f"and at most {max(taken):.2f} against {TARGET_SECONDS}"
                ] = max(taken) < TARGET_SECONDS
    return verdicts(targets)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
