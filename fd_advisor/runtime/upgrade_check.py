"""Tries the installed code on a deployment's open workflows, and changes nothing."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from temporalio.api.enums.v1 import VersioningBehavior
from temporalio.api.workflow.v1 import WorkflowExecutionVersioningInfo
from temporalio.client import Client, WorkflowExecution, WorkflowExecutionStatus, WorkflowHistory
from temporalio.service import RPCError, RPCStatusCode
from temporalio.worker import WorkflowRunner

from fd_advisor.platform.errors import Unavailable
from fd_advisor.runtime.replay import Break, breaks_in
from fd_advisor.runtime.settings import Settings
from fd_advisor.runtime.temporal import quoted

_AT_ONCE = 16
_RPC_TIMEOUT = timedelta(seconds=30)


@dataclass
class UpgradeReport:
    namespace: str
    task_queues: list[str]
    checked: int = 0
    pinned_elsewhere: int = 0
    """They end on the build that began them, so this code never meets them."""
    breaks: list[Break] = field(default_factory=list)


async def check_open_workflows(
    client: Client,
    workflows_by_queue: Mapping[str, Sequence[type]],
    runner: WorkflowRunner,
    settings: Settings,
) -> UpgradeReport:
    report = UpgradeReport(client.namespace, list(workflows_by_queue))

    async def history_of(listed: WorkflowExecution) -> WorkflowHistory | None:
        # By id alone: if the listed run has continued as new, its successor is the one to try.
        handle = client.get_workflow_handle(listed.id)
        try:
            now = await handle.describe(rpc_timeout=_RPC_TIMEOUT)
            if now.status is not WorkflowExecutionStatus.RUNNING:
                return None
            if _pinned_build(now.raw_info.versioning_info) not in (None, settings.build_id):
                report.pinned_elsewhere += 1
                return None
            history = await handle.fetch_history(rpc_timeout=_RPC_TIMEOUT)
        except RPCError as error:
            if error.status is RPCStatusCode.NOT_FOUND:
                return None
            raise
        report.checked += 1
        return history

    async def histories(queue: str) -> AsyncIterator[WorkflowHistory]:
        async for batch in _open_on(client, queue):
            for history in filter(None, await asyncio.gather(*map(history_of, batch))):
                yield history

    try:
        for queue, workflows in workflows_by_queue.items():
            report.breaks += await breaks_in(histories(queue), workflows, runner, settings.cipher)
    except RPCError as error:
        raise Unavailable(f"The check is incomplete. Temporal said: {error.message}") from None
    return report


async def _open_on(client: Client, queue: str) -> AsyncIterator[list[WorkflowExecution]]:
    query = f"TaskQueue = {quoted(queue)} AND ExecutionStatus = 'Running'"
    batch = []
    async for listed in client.list_workflows(query, rpc_timeout=_RPC_TIMEOUT):
        batch.append(listed)
        if len(batch) == _AT_ONCE:
            yield batch
            batch = []
    yield batch


def _pinned_build(info: WorkflowExecutionVersioningInfo) -> str | None:
    """An operator's override comes before what the workflow declares."""
    if info.HasField("versioning_override"):
        return info.versioning_override.pinned.version.build_id or None
    is_pinned = info.behavior == VersioningBehavior.VERSIONING_BEHAVIOR_PINNED
    return info.deployment_version.build_id if is_pinned else None
