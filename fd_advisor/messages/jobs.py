"""A job's request, its phases and its failure; and the mailbox that runs jobs in order."""

from enum import StrEnum
from typing import Annotated, ClassVar, Literal, Self

from pydantic import StringConstraints, model_validator

from fd_advisor.advice.question import LONGEST_MESSAGE, Earlier, Question
from fd_advisor.messages.message import Message, version
from fd_advisor.messages.renewals import ConsentGiven
from fd_advisor.values import Identifier, Value


class Phase(StrEnum):
    QUEUED = "queued"
    READING = "reading"
    RETRIEVING = "retrieving"
    CALCULATING = "calculating"
    WRITING = "writing"
    CHECKING = "checking"
    FINISHED = "finished"
    NEEDS_CLARIFICATION = "needs_clarification"
    FAILED = "failed"
    CANCELLED = "cancelled"


class JobRequest(Message):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    message: Annotated[str, StringConstraints(max_length=LONGEST_MESSAGE)] | None = None
    question: Question | None = None
    customer_id: Identifier | None = None
    conversation_id: Identifier | None = None
    reply_to: Identifier | None = None
    """The job whose answer was on screen. A yes then accepts its terms, or none."""
    consent: ConsentGiven | None = None
    """With a yes: how it was given, and where the proof is. Staff must send it."""

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if (self.message is None) == (self.question is None):
            raise ValueError("send either message or question")
        if self.message is not None and not self.message.strip():
            raise ValueError("message is empty")
        return self


class JobError(Value):
    code: str
    step: str
    message: str


class JobRef(Message):
    job_id: str


class JobFailure(JobRef):
    error: JobError


class JobEnding(JobRef):
    phase: Phase


Closing = Literal["completed", "failed", "cancelled", "terminated", "timed_out", "lost"]


class WorkflowClosed(JobRef):
    how: Closing


class JobSettled(Message):
    has_ended: bool


class ConversationSoFar(Message):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    earlier: Earlier


class Mailbox(Message):
    conversation_id: str
    label: str
    """What stands for the id where Temporal does not encrypt."""
    idle_seconds: float
    jobs_per_run: int


class NextJob(Message):
    job_id: str | None
