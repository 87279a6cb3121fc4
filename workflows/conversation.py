"""One conversation's mailbox. Its queue is in SQL, so a signal only wakes it."""

from temporalio import workflow
from temporalio.exceptions import ChildWorkflowError, WorkflowAlreadyStartedError

from workflows.advisory import AdvisoryWorkflow, start_options
from workflows.steps import UNTIL_DONE, local_activity

with workflow.unsafe.imports_passed_through():
    from activities.mailbox import MailboxActivities as Do
    from fd_advisor.jobs.messages import JobRef, Mailbox

_LOOK_AGAIN_SECONDS = 30


def conversation_workflow_id(label: str) -> str:
    return f"conversation-{label}"


@workflow.defn(name="Conversation")
class ConversationWorkflow:
    def __init__(self) -> None:
        self._woken = False

    @workflow.signal
    def wake(self) -> None:
        self._woken = True

    @workflow.run
    async def run(self, mailbox: Mailbox) -> None:
        jobs_run = 0
        while (
            jobs_run < mailbox.jobs_per_run and not workflow.info().is_continue_as_new_suggested()
        ):
            if job_id := await self._next_job(mailbox):
                await self._run_job(JobRef(job_id=job_id), mailbox)
                jobs_run += 1
            elif not await self._woken_within(mailbox.idle_seconds, "Close when idle"):
                return
        workflow.continue_as_new(mailbox)

    async def _next_job(self, mailbox: Mailbox) -> str | None:
        self._woken = False  # Cleared before the read, so that a later wake is never missed.
        taken = await local_activity(
            Do.next_job, mailbox, "Take the earliest unended job", UNTIL_DONE
        )
        workflow.set_current_details(
            f"Running job `{taken.job_id}`" if taken.job_id else "Waiting for a message"
        )
        return taken.job_id

    async def _run_job(self, job: JobRef, mailbox: Mailbox) -> None:
        try:
            await workflow.execute_child_workflow(
                AdvisoryWorkflow.run,
                job,
                parent_close_policy=workflow.ParentClosePolicy.ABANDON,
                cancellation_type=workflow.ChildWorkflowCancellationType.ABANDON,
                **start_options(job.job_id, mailbox.label),
            )
        except (ChildWorkflowError, WorkflowAlreadyStartedError):
            if workflow.cancellation_reason() is not None:
                raise
            while not await self._has_ended(job):
                await self._woken_within(_LOOK_AGAIN_SECONDS, f"Wait for job {job.job_id}")

    async def _has_ended(self, job: JobRef) -> bool:
        self._woken = False
        summary = f"Fail job {job.job_id} if its workflow closed without ending it"
        return (await local_activity(Do.settle_job, job, summary, UNTIL_DONE)).has_ended

    async def _woken_within(self, seconds: float, summary: str) -> bool:
        try:
            await workflow.wait_condition(
                lambda: self._woken, timeout=seconds, timeout_summary=summary
            )
        except TimeoutError:
            return self._woken
        return True
