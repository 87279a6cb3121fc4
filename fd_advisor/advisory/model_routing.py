"""Which models a job may ask, and which are being left alone after an outage."""

import time
from dataclasses import dataclass, field

from fd_advisor.advice.consent import reply_to_terms
from fd_advisor.jobs.messages import ModelPlan
from fd_advisor.understanding.model_reading import Enquiry


@dataclass
class ModelRouting:
    fast: str
    strong: str
    task_queue: str
    timeout_seconds: float
    budget_seconds: float
    rest_seconds: float
    _rests_until: dict[str, float] = field(default_factory=dict, init=False)

    def rest(self, model: str, at_least: float | None = None) -> None:
        """Each worker process finds an outage for itself."""
        self._rests_until[model] = time.monotonic() + max(self.rest_seconds, at_least or 0)

    def plan(self, enquiry: Enquiry) -> ModelPlan:
        now = time.monotonic()
        is_for_rules = enquiry.picks_an_id or reply_to_terms(enquiry.text, enquiry.earlier)
        is_readable = enquiry.text and not is_for_rules
        return ModelPlan(
            fast=self.fast,
            strong=self.strong,
            resting=tuple(name for name, until in dict(self._rests_until).items() if until > now),
            reading=("hard" if enquiry.is_hard else "simple") if is_readable else None,
            task_queue=self.task_queue,
            timeout_seconds=self.timeout_seconds,
            budget_seconds=self.budget_seconds,
        )
