"""One event to one webhook, retried for three days."""

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError

from workflows.steps import UNTIL_DONE, local_activity

with workflow.unsafe.imports_passed_through():
    from activities.delivery import DeliveryActivities as Do
    from fd_advisor.webhooks.messages import DeliveryRef, DeliveryResult

PATIENCE = timedelta(days=3)
_BACKING_OFF = RetryPolicy(backoff_coefficient=3, maximum_interval=timedelta(hours=1))


def delivery_workflow_id(delivery_id: str) -> str:
    return f"delivery-{delivery_id}"


@workflow.defn(name="Delivery")
class DeliveryWorkflow:
    @workflow.run
    async def run(self, ref: DeliveryRef) -> DeliveryResult:
        try:
            return await workflow.execute_activity_method(
                Do.deliver_event,
                ref,
                summary="Post the event",
                start_to_close_timeout=timedelta(seconds=45),
                schedule_to_close_timeout=PATIENCE,
                retry_policy=_BACKING_OFF,
            )
        except ActivityError:
            return await local_activity(Do.give_up_delivery, ref, "Log it as failed", UNTIL_DONE)
