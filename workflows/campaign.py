"""One run of the maturity campaign."""

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy

from workflows.steps import UNTIL_DONE, local_activity, regular_activity

with workflow.unsafe.imports_passed_through():
    from activities.campaign import CampaignActivities as Do
    from fd_advisor.campaign.messages import CampaignRef, CampaignRun, CampaignStart

# Overlaps are skipped, so a run that is stuck must end before the next is due.
LONGEST_RUN = timedelta(hours=22)
# The run's own end is the end of contact hours, which every attempt checks first.
_PATIENTLY = RetryPolicy(maximum_interval=timedelta(minutes=1))


@workflow.defn(name="Campaign")
class CampaignWorkflow:
    @workflow.run
    async def run(self, start: CampaignStart) -> CampaignRun:
        run = await self._find_maturing_deposits()
        run = await self._send_offers(run, timedelta(seconds=start.silence_seconds))
        return await self._record_outcome(run)

    async def _find_maturing_deposits(self) -> CampaignRun:
        ref = CampaignRef(run_id=f"CR-{workflow.uuid4().hex[:16].upper()}")
        return await regular_activity(Do.open_campaign, ref, "Count the deposits that mature soon")

    async def _send_offers(self, run: CampaignRun, silence: timedelta) -> CampaignRun:
        """One long activity, so that no deposit passes through the history."""
        workflow.set_current_details(f"Run {run.run_id}: {run.due} deposits are due")
        return await workflow.execute_activity_method(
            Do.send_offers,
            run,
            summary="Price and send offers, in batches",
            start_to_close_timeout=LONGEST_RUN,
            heartbeat_timeout=silence,
            retry_policy=_PATIENTLY,
        )

    async def _record_outcome(self, run: CampaignRun) -> CampaignRun:
        workflow.set_current_details(f"Run {run.run_id}: {run.ending}")
        return await local_activity(Do.close_campaign, run, "Audit the counts", UNTIL_DONE)
