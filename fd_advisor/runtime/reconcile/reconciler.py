"""Looks twice, since work that is merely under way can look like a difference once."""

from asyncio import sleep, to_thread
from dataclasses import dataclass

from temporalio.client import Client
from temporalio.service import RPCError

from fd_advisor.access.actors import Actor
from fd_advisor.backoffice.reconciliation import Reconciliation
from fd_advisor.backoffice.reconciliation_messages import Difference
from fd_advisor.platform.errors import Unavailable
from fd_advisor.runtime.reconcile.differences import Comparison, Finding, workflows_expected
from fd_advisor.runtime.reconcile.repairs import Repairs
from fd_advisor.runtime.reconcile.runs import latest_runs, listed_runs
from fd_advisor.runtime.settings import Settings
from fd_advisor.runtime.temporal import register_search_attributes
from fd_advisor.runtime.wiring import Services


@dataclass(frozen=True)
class Report:
    differences: list[Difference]
    audit_case: str | None
    """None if nothing was repaired."""


class Reconciler:
    def __init__(
        self, client: Client, services: Services, settings: Settings, actor: Actor, *, repair: bool
    ) -> None:
        self._client, self._settings, self._repair = client, settings, repair
        self._storage = Reconciliation(
            services.storage, services.catalog_reader, actor, repairs=repair
        )
        self._repairs = Repairs(client, services, settings, self._storage)

    async def run(self, pause_seconds: float) -> Report:
        try:
            findings = await self._lasting(pause_seconds)
            if not self._repair or not any(repair for _, repair in findings):
                return Report([difference for difference, _ in findings], None)
            await register_search_attributes(self._client)  # A new namespace has none.
            return Report([await self._mended(each) for each in findings], self._storage.id)
        except RPCError as error:
            raise Unavailable(
                f"Temporal answered {error.status.name}. Run `fd-advisor doctor`, then this again."
            ) from error

    async def _lasting(self, pause_seconds: float) -> list[Finding]:
        first = await self._look()
        if not first:
            return []
        await sleep(pause_seconds)
        return [finding for key, finding in (await self._look()).items() if key in first]

    async def _look(self) -> dict[tuple[str, ...], Finding]:
        work = await to_thread(self._storage.open_work)
        listed = await listed_runs(self._client, self._settings, work.last_accepted)
        still_open = (run.workflow_id for run in listed if run.is_open)
        latest = await latest_runs(
            self._client, [*workflows_expected(work, self._settings), *still_open]
        )
        # Read after the list, so that a case which began meanwhile is not taken for lost.
        states = await to_thread(self._storage.states_of, [run.case_id for run in listed])
        compared = Comparison(work, latest, listed, states, self._settings, self._repairs)
        return {
            (each.kind, each.subject_id, each.message): (each, repair)
            for each, repair in compared.findings()
        }

    async def _mended(self, finding: Finding) -> Difference:
        difference, repair = finding
        if repair is None:
            return difference
        await to_thread(self._storage.note_repair, difference)
        await repair()
        return difference.model_copy(update={"repaired": True})
