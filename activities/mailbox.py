"""Reading a conversation's queue, and making sure that each job ends."""

import asyncio
from datetime import timedelta

from temporalio import activity
from temporalio.client import Client, WorkflowExecutionDescription
from temporalio.client import WorkflowExecutionStatus as Status
from temporalio.service import RPCError, RPCStatusCode

from fd_advisor.jobs.mailboxes import Mailboxes
from fd_advisor.jobs.messages import (
    Closing,
    JobEnding,
    JobFailure,
    JobRef,
    JobSettled,
    Mailbox,
    NextJob,
    WorkflowClosed,
)

_RPC_TIMEOUT = timedelta(seconds=5)
CLOSINGS: dict[Status | None, Closing] = {
    Status.COMPLETED: "completed",
    Status.FAILED: "failed",
    Status.CANCELED: "cancelled",
    Status.TERMINATED: "terminated",
    Status.TIMED_OUT: "timed_out",
}


def advisory_workflow_id(job_id: str) -> str:
    return f"advisory-{job_id}"


class MailboxActivities:
    def __init__(self, mailboxes: Mailboxes) -> None:
        self._mailboxes = mailboxes

    @activity.defn
    def next_job(self, mailbox: Mailbox) -> NextJob:
        return self._mailboxes.next_job(mailbox)

    @activity.defn
    def fail_job(self, failure: JobFailure) -> JobEnding:
        return self._mailboxes.fail(failure)

    @activity.defn
    async def settle_job(self, job: JobRef) -> JobSettled:
        how = await how_it_closed(activity.client(), job.job_id)
        if how is None:
            return await asyncio.to_thread(self._mailboxes.look_at, job)
        await asyncio.to_thread(self._mailboxes.settle, WorkflowClosed(job_id=job.job_id, how=how))
        return JobSettled(has_ended=True)


async def how_it_closed(client: Client, job_id: str) -> Closing | None:
    """None while the job's workflow is open."""
    run = await described(client, advisory_workflow_id(job_id))
    return "lost" if run is None else CLOSINGS.get(run.status)


async def described(client: Client, workflow_id: str) -> WorkflowExecutionDescription | None:
    """Its latest run, or None if Temporal has none."""
    try:
        return await client.get_workflow_handle(workflow_id).describe(rpc_timeout=_RPC_TIMEOUT)
    except RPCError as error:
        if error.status is RPCStatusCode.NOT_FOUND:
            return None
        raise
