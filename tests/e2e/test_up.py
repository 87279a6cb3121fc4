"""The commands that a newcomer runs, as real processes."""

import json
import shlex
import signal
import socket
import subprocess

import psutil
import pytest
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest

from fd_advisor.cli.stack.dev_server import DevServer
from fd_advisor.runtime.settings import Settings
from fd_advisor.runtime.temporal import connect
from tests.support.deployment import Api
from tests.support.processes import Process
from tests.support.waiting import PATIENCE

ASK = "Which pays more after 30% tax on $50,000, one year or three?"

pytestmark = pytest.mark.usefixtures("temporal_cli")


def up(folder, *flags):
    return Process("up", "--data-dir", folder, "--port", 0, *flags)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def children_of(process):
    children = psutil.Process(process.popen.pid).children(recursive=True)
    assert children
    return children


def test_demo_plays_the_story():
    with Process("demo") as demo:
        printed = demo.popen.stdout.read()
        assert demo.popen.wait(PATIENCE) == 0
    for figure in ("$7,350.00", "$10,150.00", "$10,143.00", "$4,900.00", "7.01%", "₹4,00,000.00"):
        assert figure in printed


def test_up_serves_locks_its_folder_and_keeps_its_data(tmp_path, cli, background):
    with up(tmp_path, "--demo") as first:
        curl = next(line for line in first.popen.stdout if line.startswith("  curl"))
        connection_file = tmp_path / "connection.json"
        connection = json.loads(connection_file.read_text())
        assert connection_file.stat().st_mode & 0o777 == 0o600
        job = json.loads(subprocess.check_output([*shlex.split(curl), "-s", "--noproxy", "*"]))
        assert job["answer"]["recommended"] == "36m"

        follow_up = ("--conversation", job["conversation_id"], "--data-dir", tmp_path)
        assert "$3,412.50" in cli("ask", "And for 18 months?", *follow_up).out
        assert "C-9" in cli("ask", "hi", "--customer", "C-9", "--data-dir", tmp_path).err

        client = background.run(connect(Settings(), connection["temporal"]))
        described = client.workflow_service.describe_namespace(
            DescribeNamespaceRequest(namespace="default")
        )
        assert (
            background.run(described).config.workflow_execution_retention_ttl.ToTimedelta().days
            == 30
        )

        with up(tmp_path) as second:
            assert second.popen.wait(PATIENCE) == 1
            assert "Another `fd-advisor up` is using" in second.errors()
        assert connection_file.exists()

        children = children_of(first)
        first.popen.send_signal(signal.SIGINT)
        assert first.popen.wait(PATIENCE) == 0
        assert all(map(is_gone, children))
        assert not connection_file.exists()

    with (
        up(tmp_path, "--demo", "--json") as again,
        Api(again.ready()["url"], connection["keys"]["app"]) as app,
    ):
        assert app.job(job)["answer"] == job["answer"]
        children = children_of(again)
    assert all(map(is_gone, children))


def test_up_recovers_from_kill_9_and_from_losing_temporal(tmp_path):
    with up(tmp_path, "--demo", "--json") as first:
        connection = first.ready()
        (server,) = children_of(first)
        server.suspend()
        with Api(connection["url"], connection["keys"]["app"]) as app:
            job = app.submit(ASK)
        first.kill()

    with (
        up(tmp_path, "--json") as second,
        Api(second.ready()["url"], connection["keys"]["app"]) as app,
    ):
        assert is_gone(server)
        assert app.ended(job)["phase"] == "finished"
        children_of(second)[0].kill()
        assert app.ask(ASK)["phase"] == "finished"


def test_a_start_stops_its_own_leftover_server_and_no_other(
    tmp_path, temporal_cli, temporal, background
):
    leftover, successor = DevServer(temporal_cli, tmp_path), DevServer(temporal_cli, tmp_path)
    background.run(leftover.ready())
    background.run(successor.ready())
    assert (leftover.is_running, successor.is_running) == (False, True)
    successor.stop()

    with subprocess.Popen(["sleep", str(PATIENCE)]) as stranger:
        (tmp_path / "temporal.pid").write_text(str(stranger.pid))
        taken = tuple(int(each.rpartition(":")[2]) for each in (temporal.address, temporal.ui_url))
        beside = DevServer(temporal_cli, tmp_path, taken)
        background.run(beside.ready())
        beside.stop()
        assert stranger.poll() is None
        assert beside.address != temporal.address
        stranger.kill()


def test_a_taken_port_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with Process("up", "--data-dir", tmp_path, "--port", port) as refused:
            assert refused.popen.wait(PATIENCE) == 1
            assert f"Port {port} on 127.0.0.1 is already in use" in refused.errors()


def test_a_real_bank_starts_from_empty(tmp_path, cli):
    bank_file, folder = tmp_path / "bank" / "bank.toml", ("--data-dir", tmp_path / "data")
    with up(tmp_path / "data", "--json") as stack:
        stack.ready()
        assert "bank init" in cli("ask", "Rs 1 lakh for 1 year", *folder).err

        assert cli("bank", "init", bank_file).code == 0
        bank_file.write_text(bank_file.read_text().replace("Example Bank", "Test Bank"))
        bank_file.with_name("rates.csv").write_text("Tenure,Rate\n1 year to 5 years,8.00\n")
        assert cli("bank", "init", bank_file).code == 1
        assert "Test Bank" in cli("bank", "check", bank_file).out
        assert cli("bank", "apply", bank_file, *folder, "--json").json["state"] == "published"

        answer = cli("ask", "What does 100000 earn in 1 year?", *folder, "--json").json["answer"]
        assert answer["options"][0]["gross_interest"] == "8243.22"
        assert "Interest compounds quarterly from the booking date." in [
            each["quote"] for each in answer["citations"]
        ]

    with up(tmp_path / "data", "--demo") as refused:
        assert refused.popen.wait(PATIENCE) == 1
        assert "a bank of your own" in refused.errors()
