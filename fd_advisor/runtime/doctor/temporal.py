"""Temporal: the server, the namespace, and whether workers will be given work."""

from collections.abc import Awaitable
from datetime import UTC, datetime, timedelta

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import PollerInfo, TaskQueue
from temporalio.api.workflowservice import v1 as requests
from temporalio.client import Client
from temporalio.service import RPCError, RPCStatusCode

from fd_advisor.runtime.cipher import UnreadablePayload
from fd_advisor.runtime.doctor.check import Check, failed, fault, skipped, warning
from fd_advisor.runtime.schedule import campaign_schedule_id
from fd_advisor.runtime.settings import BadSettings, Settings
from fd_advisor.runtime.target import Target
from fd_advisor.runtime.temporal import quoted
from workflows.search import SEARCH_ATTRIBUTES

_TIMEOUT = timedelta(seconds=5)
# A poll lasts a minute at most. Temporal goes on listing a dead worker for five.
_SAMPLE = 5
_POLLED_WITHIN = timedelta(seconds=90)
_IN_NAMESPACE = ("search_attributes", "payload_keys", "versioning", "workers", "campaign_schedule")


async def check_temporal(target: Target, *, has_bank: bool) -> list[Check]:
    try:
        client = await target.temporal()
    except BadSettings as error:
        return [failed("temporal", error), *skipped("Temporal", "namespace", *_IN_NAMESPACE)]
    checks = [
        Check("temporal", "ok", f"It answers at {client.service_client.config.target_host}."),
        await _answered("namespace", _namespace(client)),
    ]
    if checks[-1].status == "fault":
        return checks + skipped("the namespace", *_IN_NAMESPACE)
    schedule = await _answered("campaign_schedule", _schedule(client, target.settings))
    return [
        *checks,
        await _answered("search_attributes", _search_attributes(client)),
        await _answered("payload_keys", _payload_keys(client, target.settings)),
        await _answered("versioning", _versioning(client, target.settings)),
        await _answered("workers", _workers(client, target)),
        *([schedule] if has_bank else skipped("a bank file", "campaign_schedule")),
    ]


async def _answered(name: str, check: Awaitable[Check]) -> Check:
    try:
        return await check
    except RPCError as error:
        mend = "Check the server, TEMPORAL_NAMESPACE, and what the API key or certificate may do."
        return fault(name, f"Temporal answered {error.status.name}.", mend)


async def _namespace(client: Client) -> Check:
    name = client.namespace
    try:
        described = await client.workflow_service.describe_namespace(
            requests.DescribeNamespaceRequest(namespace=name), timeout=_TIMEOUT
        )
    except RPCError as error:
        _raise_unless(error, RPCStatusCode.NOT_FOUND)
        create = f"temporal operator namespace create --namespace {name} --retention 30d"
        return fault("namespace", f"{name} does not exist.", f"Run `{create}`.")
    days = described.config.workflow_execution_retention_ttl.ToTimedelta().days
    return Check("namespace", "ok", f"{name}, which keeps history for {days} day(s).")


async def _search_attributes(client: Client) -> Check:
    """By searching, since Temporal Cloud does not let a client list them."""
    missing = []
    for key in SEARCH_ATTRIBUTES:
        try:
            await client.count_workflows(f"{key.name} = 'none'", rpc_timeout=_TIMEOUT)
        except RPCError as error:
            _raise_unless(error, RPCStatusCode.INVALID_ARGUMENT)
            missing.append(key.name)
    if missing:
        mend = "Start a worker. On Temporal Cloud, add each to the namespace as a Keyword."
        return fault("search_attributes", f"Missing: {', '.join(missing)}.", mend)
    return Check("search_attributes", "ok", "All are registered.")


async def _payload_keys(client: Client, settings: Settings) -> Check:
    """Tries the input of the newest workflows. `upgrade-check` reads every open one in full."""
    queues = ", ".join(map(quoted, (settings.task_queue, settings.renewal_task_queue)))
    query, tried = f"TaskQueue IN ({queues})", 0
    async for each in client.list_workflows(query, limit=_SAMPLE, rpc_timeout=_TIMEOUT):
        handle = client.get_workflow_handle(each.id, run_id=each.run_id)
        try:
            first = await anext(handle.fetch_history_events(page_size=1, rpc_timeout=_TIMEOUT))
            for payload in first.workflow_execution_started_event_attributes.input.payloads:
                settings.cipher.decrypt(payload)
            tried += 1
        except RPCError as error:
            _raise_unless(error, RPCStatusCode.NOT_FOUND)
        except UnreadablePayload as error:
            return fault("payload_keys", str(error), "Give every process the same keys.")
    found = f"They open the newest {tried} workflow(s)." if tried else "No history to try them on."
    return Check("payload_keys", "ok", found)


async def _versioning(client: Client, settings: Settings) -> Check:
    build, current = settings.build_id, await _current_build(client, settings)
    if build == current:
        found = f"{build} is the current version." if build else "The workers are unversioned."
        return Check("versioning", "ok" if build else "off", found)
    mend = (
        "Run `temporal worker deployment set-current-version --deployment-name "
        f"{settings.task_queue} {f'--build-id {build}' if build else '--unversioned'}`."
    )
    if current is None:
        return fault("versioning", "No version is current, so versioned workers get no work.", mend)
    found = f"{current} is the current version, and these settings are {build or 'unversioned'}."
    return warning("versioning", found, mend)


async def _current_build(client: Client, settings: Settings) -> str | None:
    request = requests.DescribeWorkerDeploymentRequest(
        namespace=client.namespace, deployment_name=settings.task_queue
    )
    try:
        found = await client.workflow_service.describe_worker_deployment(request, timeout=_TIMEOUT)
    except RPCError as error:
        _raise_unless(error, RPCStatusCode.NOT_FOUND, RPCStatusCode.UNIMPLEMENTED)
        return None
    return found.worker_deployment_info.routing_config.current_deployment_version.build_id or None


async def _workers(client: Client, target: Target) -> Check:
    settings = target.settings
    queues = [
        settings.task_queue,
        settings.renewal_task_queue,
        settings.delivery_task_queue,
        settings.campaign_task_queue,
    ]
    if settings.telegram_bot_token or settings.whatsapp_access_token:
        queues.append(settings.chat_task_queue)
    if target.uses_model:
        queues.append(settings.model_task_queue)
    current = await _current_build(client, settings)
    idle = [
        queue
        for queue in queues
        if not any(_serves(each, current) for each in await _pollers(client, queue))
    ]
    if idle:
        whose = f" of the current version, {current}," if current else ""
        mend = "Run `fd-advisor worker` with these same settings."
        return fault("workers", f"None{whose} polls {', '.join(idle)}.", mend)
    return Check("workers", "ok", f"All {len(queues)} task queues are polled.")


async def _pollers(client: Client, queue: str) -> list[PollerInfo]:
    request = requests.DescribeTaskQueueRequest(
        namespace=client.namespace,
        task_queue=TaskQueue(name=queue),
        task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_ACTIVITY,  # Every queue has activities.
    )
    found = await client.workflow_service.describe_task_queue(request, timeout=_TIMEOUT)
    return list(found.pollers)


def _serves(poller: PollerInfo, current: str | None) -> bool:
    is_alive = datetime.now(UTC) - poller.last_access_time.ToDatetime(UTC) < _POLLED_WITHIN
    return is_alive and current in (None, poller.deployment_options.build_id)


async def _schedule(client: Client, settings: Settings) -> Check:
    name, schedule_id = "campaign_schedule", campaign_schedule_id(settings)
    request = requests.DescribeScheduleRequest(namespace=client.namespace, schedule_id=schedule_id)
    try:
        found = await client.workflow_service.describe_schedule(request, timeout=_TIMEOUT)
    except RPCError as error:
        _raise_unless(error, RPCStatusCode.NOT_FOUND)
        return fault(name, f"{schedule_id} does not exist.", "Start or restart a worker.")
    if found.schedule.state.paused:
        mend = f"Run `temporal schedule toggle --unpause --schedule-id {schedule_id}`."
        return warning(name, "It is paused, so no offers go out.", mend)
    return Check(name, "ok", f"{schedule_id} runs daily.")


def _raise_unless(error: RPCError, *expected: RPCStatusCode) -> None:
    if error.status not in expected:
        raise error
