"""Each conversation's queue, and the ending of jobs that cannot end themselves."""

from sqlalchemy import Connection

from fd_advisor.jobs.messages import (
    JobEnding,
    JobError,
    JobFailure,
    JobRef,
    JobSettled,
    Mailbox,
    NextJob,
    Phase,
    WorkflowClosed,
)
from fd_advisor.jobs.queue import JobQueue
from fd_advisor.jobs.service import announce_ending, existing_job
from fd_advisor.jobs.store import job_queue, jobs
from fd_advisor.storage import Storage


class Mailboxes:
    def __init__(self, storage: Storage, queue: JobQueue) -> None:
        self._storage = storage
        self._queue = queue

    def next_job(self, mailbox: Mailbox) -> NextJob:
        """None too while the earliest job waits for its turn. Its release wakes the mailbox."""
        with self._storage.database.reading() as connection:
            job = job_queue.first_of(connection, mailbox.conversation_id)
        if job and (job.released_at or job.id in self._queue.release(job.caller)):
            return NextJob(job_id=job.id)
        return NextJob(job_id=None)

    def look_at(self, job: JobRef) -> JobSettled:
        with self._storage.database.reading() as connection:
            return JobSettled(has_ended=bool(jobs.ended_among(connection, [job.job_id])))

    def fail(self, failure: JobFailure) -> JobEnding:
        """A job that has already ended keeps its ending, and that is what is returned."""
        with self._storage.database.writing() as connection:
            return self._fail(connection, failure)

    def settle(self, closed: WorkflowClosed) -> JobEnding:
        """Ends a job whose workflow has closed without ending it."""
        with self._storage.database.writing() as connection:
            job = existing_job(connection, closed.job_id)
            error = JobError(
                code=f"workflow_{closed.how}",
                step=job.phase.value,
                message=f"The job's workflow was closed ({closed.how.replace('_', ' ')}) "
                f"while the job was {job.phase}.",
            )
            return self._fail(connection, JobFailure(job_id=job.id, error=error))

    def _fail(self, connection: Connection, failure: JobFailure) -> JobEnding:
        job_id, now = failure.job_id, self._storage.clock.now()
        if jobs.end_if_unended(connection, job_id, Phase.FAILED, now, error=failure):
            self._storage.audit.append(connection, job_id, "fail_job", failure)
            announce_ending(self._storage, connection, job_id)
        return JobEnding(job_id=job_id, phase=existing_job(connection, job_id).phase)
