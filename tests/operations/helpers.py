import json
import os
from base64 import b64encode

import httpx
from prometheus_client.parser import text_string_to_metric_families
from temporalio.api.workflowservice.v1 import RegisterNamespaceRequest

from fd_advisor.runtime.dispatcher import Dispatcher
from tests.support.waiting import eventually

GUEST = "Which pays more after 30% tax on $50,000, one year or three?"


def payload_key(name):
    return f"{name}:{b64encode(os.urandom(32)).decode()}"


def scrape(url):
    """By series, written as in PromQL: name{label="value"}."""
    text = httpx.get(url, trust_env=False, timeout=60).raise_for_status().text
    return {
        sample.name + _labels(sample.labels): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


def _labels(labels):
    return "{" + ",".join(f'{k}="{v}"' for k, v in sorted(labels.items())) + "}" if labels else ""


def log_of(process):
    """Fails on a line that is not JSON."""
    return [json.loads(line) for line in process.errors().splitlines()]


def stopped(process):
    """The exit code after SIGTERM."""
    process.popen.terminate()
    return process.popen.wait(120)


def point_commands_at(monkeypatch, bank, **added):
    for name, value in (bank.environment() | added).items():
        name = name.replace("FD_ADVISOR_ANTHROPIC_", "ANTHROPIC_")
        if os.environ.get(name) != value:
            monkeypatch.setenv(name, str(value))


def dispatching(bank):
    """Outside this block, nothing that is committed reaches Temporal."""
    return bank.background.entered(Dispatcher(bank.client, bank.services, bank.settings).running())


def raw_history(bank, workflow_id):
    """As the server stores it: no codec has touched it."""
    history = bank.background.run(bank.workflow(workflow_id).fetch_history())
    return b"".join(event.SerializeToString() for event in history.events)


def listed_as(bank, workflow_id, status):
    """Temporal's lists lag behind its workflows."""
    query = f"WorkflowId = '{workflow_id}' AND ExecutionStatus = '{status}'"
    return eventually(lambda: bank.workflows(query), query)[0]


def shown_as(bank, renewal, state):
    query = f"RenewalId = '{renewal['id']}' AND Phase = '{state}'"
    eventually(lambda: bank.workflows(query), query)


def new_namespace(bank):
    name = f"namespace-{os.urandom(6).hex()}"
    request = RegisterNamespaceRequest(namespace=name)
    request.workflow_execution_retention_period.FromSeconds(86_400)
    bank.background.run(bank.client.workflow_service.register_namespace(request))
    return name
