"""A job and its audit as callers see them."""

from datetime import datetime

from pydantic import Field

from fd_advisor.advice.answer import Answer
from fd_advisor.advice.question import Clarification, Question
from fd_advisor.jobs.messages import JobError, Phase
from fd_advisor.platform.values import Value


class Job(Value):
    id: str
    conversation_id: str
    number: int
    """Its place in the conversation."""
    customer_id: str | None
    message: str | None
    question: Question | None
    phase: Phase
    jobs_ahead: int
    """Earlier jobs of the conversation that must end before this one starts."""
    answer: Answer | None
    clarification: Clarification | None
    error: JobError | None
    submitted_by: str
    accepted_at: datetime
    ended_at: datetime | None
    is_offer: bool = Field(default=False, exclude=True)
    """A campaign wrote it whole, so it has no workflow."""
