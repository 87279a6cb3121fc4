"""Serves this process's counters, and the record's backlog, to Prometheus."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import structlog
from prometheus_client import REGISTRY, CollectorRegistry, start_http_server
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from fd_advisor.adapters.store import backlog, chat_replies
from fd_advisor.adapters.store.write_probe import require_writable
from fd_advisor.errors import Unavailable
from fd_advisor.services.record import Record
from runtime.settings import BadSettings, Settings

log = structlog.get_logger()

_WAITING: dict[str, tuple[str, Callable[[Connection], backlog.Waiting]]] = {
    "waiting_job": ("jobs that have not ended", backlog.jobs_unended),
    "waiting_approval": ("renewals that await approval", backlog.approvals),
    "unknown_booking": ("bookings whose outcome is unknown", backlog.unknown_bookings),
    "staff_booking": ("orders in the staff's queue", backlog.staff_bookings),
    "waiting_chat": ("chats with a reply that is not yet sent", chat_replies.waiting_chats),
}


class _Readings(Collector):
    """The backlog is read at each scrape, so every process reports the same."""

    def __init__(self, record: Record) -> None:
        self._record = record

    def collect(self) -> Iterator[Metric]:
        yield from REGISTRY.collect()
        try:
            require_writable(self._record.database)
            gauges = list(self._backlog())
        except (SQLAlchemyError, Unavailable):
            gauges = []
        yield _gauge("database_up", "Whether the database takes writes.", int(bool(gauges)))
        yield from gauges

    def _backlog(self) -> Iterator[Metric]:
        now = self._record.clock.now()
        overdue = partial(backlog.overdue_renewals, now=now)
        kinds = _WAITING | {"overdue_renewal": ("renewals whose next step is due", overdue)}
        with self._record.database.reading() as connection:
            for name, (what, read) in kinds.items():
                waiting = read(connection)
                age = max((now - waiting.since).total_seconds(), 0) if waiting.since else 0
                yield _gauge(f"{name}s", f"How many {what}.", waiting.count)
                yield _gauge(f"oldest_{name}_seconds", f"The longest wait of the {what}.", age)
            undelivered = backlog.errands(connection)
            yield _gauge("undelivered_errands", "Work not yet passed to Temporal.", undelivered)


def _gauge(name: str, description: str, value: float) -> Metric:
    return GaugeMetricFamily(f"fd_advisor_{name}", description, value)


@contextmanager
def serving_metrics(record: Record, settings: Settings) -> Iterator[str | None]:
    """On a port of their own, which needs no key and so should not be published."""
    if settings.metrics_port is None:
        yield None
        return
    host, registry = settings.metrics_host, CollectorRegistry()
    registry.register(_Readings(record))
    try:
        server, _ = start_http_server(settings.metrics_port, host, registry)
    except OSError as error:
        raise BadSettings(
            f"Metrics cannot be served on port {settings.metrics_port} of {host} "
            f"({error.strerror}). Change FD_ADVISOR_METRICS_PORT."
        ) from None
    url = f"http://{host}:{server.server_port}/metrics"
    log.info("metrics_ready", url=url)
    try:
        yield url
    finally:
        server.shutdown()
        server.server_close()
