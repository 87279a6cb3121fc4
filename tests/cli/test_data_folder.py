"""A data folder that has lost a file, or cannot be written to; and a wrong audit key."""

import ctypes
import json
import os
import shutil
from contextlib import contextmanager

import pytest

from fd_advisor.access.messages import KEY_ROLES, Role
from fd_advisor.cli.backends import services_for
from fd_advisor.cli.stack.data_folder import DataFolder
from fd_advisor.cli.stack.provisioning import local_keys
from tests.support.commands import sign_in
from tests.support.deployment import AUDIT_KEY

NEW_KEY = "another key, which is long enough to be accepted"
CREATE = ("keys", "create", "--role", "app")
UP = ("up", "--port", 0)


@pytest.fixture
def folder(cli, tmp_path, temporal_cli, monkeypatch):
    """The usual data folder, with one audit entry. An `up` that gets as far as serving fails."""
    monkeypatch.setattr("fd_advisor.cli.commands.up.forever", lambda: pytest.fail("It started."))
    assert cli(*CREATE).code == 0
    return tmp_path / "data"


@contextmanager
def obeying_permissions():
    """Root ignores permission bits, until this thread gives up its effective capabilities."""
    if os.geteuid() != 0:
        yield
        return
    libc, header = ctypes.CDLL(None), (ctypes.c_uint32 * 2)(0x20080522, 0)
    usual = (ctypes.c_uint32 * 6)()
    assert libc.capget(header, usual) == 0
    assert libc.capset(header, (ctypes.c_uint32 * 6)(0, *usual[1:])) == 0
    try:
        yield
    finally:
        libc.capset(header, usual)


@pytest.mark.parametrize("command", [UP, CREATE, ("audit", "verify"), ("doctor",)])
@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("audit.key", None, "audit.key is missing or damaged"),
        ("audit.key", "", "audit.key is missing or damaged"),
        ("audit.key", NEW_KEY, "signed with another key"),
        ("record.db", None, "record.db is missing"),
    ],
)
def test_a_lost_or_wrong_file_is_refused_and_not_made_again(
    cli, folder, command, name, content, reason
):
    file = folder / name
    kept = file.read_bytes()
    file.unlink() if content is None else file.write_text(content)
    ran = cli(*command)
    assert (ran.code, reason in ran.out + ran.err) == (1, True), ran
    assert (file.read_text() if file.exists() else None) == content

    file.write_bytes(kept)
    assert cli("audit", "verify").out == "Cases: 1. Entries: 1. Findings: 0.\n"


def test_a_key_that_is_lost_for_good_is_replaced_on_the_record(cli, folder):
    replace = ("replace-audit-key", "--reason", "The disk failed", "--json")
    assert "nothing to replace" in cli(*replace).err
    (folder / "audit.key").unlink()
    assert "fd-advisor replace-audit-key" in cli(*CREATE).err
    assert "Give the reason" in cli("replace-audit-key", "--reason", " ").err

    case_id = cli(*replace).json["audit_case"]
    assert cli(*CREATE).code == 0
    verified = cli("audit", "verify", "--json").json
    assert (verified["entries"], [each["kind"] for each in verified["findings"]]) == (
        3,
        ["unknown_key"],
    )
    with services_for(None) as (services, _), services.storage.database.reading() as connection:
        [entry] = services.storage.audit.entries(connection, case_id)
    assert (entry.step, entry.output["reason"]) == ("replace_audit_key", "The disk failed")


def test_a_server_refuses_another_key_unless_the_old_one_is_retired(
    cli, empty_services, database_url, monkeypatch
):
    sign_in(monkeypatch, empty_services, database_url, Role.AUDITOR)
    for name, value in {"AUDIT_KEY": NEW_KEY, "PAYLOAD_KEYS": "none", "BOOKING": "none"}.items():
        monkeypatch.setenv(f"FD_ADVISOR_{name}", value)
    for server in ("api", "worker"):
        monkeypatch.setattr(
            f"fd_advisor.cli.commands.{server}.connect", lambda *_, **__: pytest.fail("Ran.")
        )
    for command in (("api", "--port", 0), ("worker",), ("audit", "verify")):
        assert cli(*command, "--json").json["error"]["code"] == "wrong_audit_key"
    assert "may not" in cli("replace-audit-key", "--reason", "Lost").err

    monkeypatch.setenv("FD_ADVISOR_RETIRED_AUDIT_KEYS", json.dumps([AUDIT_KEY]))
    assert cli("audit", "verify").code == 0


def test_keys_that_the_folder_has_lost_do_not_stay_live(cli, folder):
    with services_for(None) as (services, actor):
        first = local_keys(DataFolder(folder), services)
        assert local_keys(DataFolder(folder), services) == first
        (folder / "keys.json").unlink()
        local_keys(DataFolder(folder), services)
        live = [each for each in services.keys.all(actor) if each.revoked_at is None]
    assert [each.is_demo for each in live] == [False, *[True] * len(KEY_ROLES)]


@pytest.mark.parametrize(
    ("name", "command"), [("keys.json", UP), ("connection.json", ("ask", "a"))]
)
def test_a_damaged_file_is_named(cli, folder, name, command):
    (folder / name).write_text('{"cut')
    assert f"{name} is damaged" in cli(*command).err


@pytest.mark.parametrize(
    "command", [UP, CREATE, ("keys", "list"), ("audit", "verify"), ("reconcile",), ("doctor",)]
)
def test_a_read_only_folder_is_named(cli, folder, command):
    for each in (*folder.iterdir(), folder):
        each.chmod(each.stat().st_mode & 0o555)
    with obeying_permissions():
        ran = cli(*command)
    folder.chmod(0o700)
    assert (ran.code, "cannot be written to (Permission denied)" in ran.out + ran.err) == (1, True)


@pytest.mark.parametrize(
    ("name", "mode", "command", "reason"),
    [
        ("record.db", 0o400, CREATE, "It is read-only"),
        ("record.db", 0o400, UP, "It is read-only"),
        ("audit.key", 0o000, CREATE, "audit.key cannot be used: Permission denied"),
        ("setup.lock", 0o400, CREATE, "setup.lock cannot be used: Permission denied"),
    ],
)
def test_one_file_that_cannot_be_used_is_named(cli, folder, name, mode, command, reason):
    (folder / name).touch()
    (folder / name).chmod(mode)
    with obeying_permissions():
        ran = cli(*command)
    assert (ran.code, reason in ran.err) == (1, True), ran


def test_the_record_is_private_in_a_folder_that_others_may_enter(cli, folder):
    shutil.rmtree(folder)
    folder.mkdir(0o755)
    assert cli(*CREATE).code == 0
    assert (folder / "record.db").stat().st_mode & 0o777 == 0o600
