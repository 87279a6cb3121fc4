"""What this process counts, for Prometheus. docs/operations.md describes each."""

from prometheus_client import Counter, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]

JOBS_ENDED = Counter("fd_advisor_jobs_ended", "Jobs ended, by outcome.", ["outcome"])
PHASE_SECONDS = Histogram(
    "fd_advisor_phase_seconds",
    "How long jobs spent in each phase.",
    ["phase"],
    buckets=(0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120),
)
REFUSED_DRAFTS = Counter("fd_advisor_refused_drafts", "A model's drafts that failed the check.")
FALLBACKS = Counter("fd_advisor_model_fallbacks", "Models passed over, by reason.", ["reason"])
RATE_LIMITED = Counter("fd_advisor_rate_limited", "Requests refused for their caller's rate.")
_HELD = Counter(
    "fd_advisor_messages_held",
    "Messages left for another process: from a newer release, or under an unknown key.",
    ["cause"],
)

# A series that first appears at 1 shows no increase, so an alert would miss it.
for _outcome in ("finished", "needs_clarification", "failed", "cancelled"):
    JOBS_ENDED.labels(_outcome)
for _cause in ("NewerMessage", "UnreadablePayload"):
    _HELD.labels(_cause)


def count_held(cause: Exception) -> None:
    _HELD.labels(type(cause).__name__).inc()
