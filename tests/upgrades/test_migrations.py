"""Each release against the other's database."""

import logging
import shutil
from contextlib import ExitStack, closing

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from fd_advisor.platform.store import schema
from fd_advisor.platform.store.database import Database, sqlite_url
from tests.support.deployment import AUDIT_KEY
from tests.support.processes import Process

OURS = ScriptDirectory(schema.MIGRATIONS).get_current_head()
NEXT_MIGRATION = """
import time
from alembic import op

revision, down_revision = "next", "{ours}"

def upgrade():
    op.execute("CREATE TABLE branches (name TEXT)")
    op.execute("INSERT INTO branches VALUES ('main')")
    {then}
"""


@pytest.fixture
def next_release(tmp_path):
    def migrations(then="pass"):
        folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "100% migrations")
        (folder / "versions" / "next.py").write_text(NEXT_MIGRATION.format(ours=OURS, then=then))
        return str(folder)

    return migrations


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """With no tables yet."""
    if request.param == "sqlite":
        return sqlite_url(tmp_path / "record.db")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def database(database_url, monkeypatch):
    monkeypatch.setenv("FD_ADVISOR_DATABASE_URL", database_url)
    monkeypatch.setenv("FD_ADVISOR_AUDIT_KEY", AUDIT_KEY)
    with closing(Database(database_url)) as opened:
        yield opened


def revision_of(database):
    with database.reading() as connection:
        return connection.scalars(text("SELECT * FROM alembic_version")).one()


def test_migrate_says_what_it_did(cli, database, next_release, monkeypatch):
    assert cli("migrate").out == f"The database was empty, and is now at {OURS}.\n"
    assert cli("migrate").out == f"The database is already at revision {OURS}.\n"
    monkeypatch.setattr(schema, "MIGRATIONS", next_release())
    assert cli("migrate", "--json").json == {"stored": OURS, "installed": "next"}


def test_of_two_processes_that_start_together_one_migrates(postgres, next_release, tmp_path):
    """A process is slow to start, so one pair races on all four databases."""
    stored_in = {
        url: stored
        for stored in (None, OURS)
        for url in (sqlite_url(tmp_path / f"{stored}.db"), postgres.new_database())
    }
    arguments = (next_release(then="time.sleep(0.5)"), *stored_in)
    with ExitStack() as stack:
        databases = {url: stack.enter_context(closing(Database(url))) for url in stored_in}
        for url, stored in stored_in.items():
            if stored:
                schema.migrate(databases[url])
        both = [
            stack.enter_context(Process(*arguments, module="tests.upgrades.next_release"))
            for _ in range(2)
        ]
        for url, stored in stored_in.items():
            assert {each.ready()["stored"] for each in both} == {stored, "next"}, url
            with databases[url].reading() as connection:
                assert connection.scalars(text("SELECT name FROM branches")).all() == ["main"]
        assert [each.popen.wait() for each in both] == [0, 0]


@pytest.mark.parametrize(
    "command", [["migrate"], ["keys", "list"], ["worker"], ["api", "--port", 0]], ids=lambda c: c[0]
)
def test_older_code_refuses_a_newer_database(
    cli, database, next_release, monkeypatch, temporal, command
):
    with monkeypatch.context() as newer:
        newer.setattr(schema, "MIGRATIONS", next_release())
        schema.migrate(database)
    monkeypatch.setenv("TEMPORAL_ADDRESS", temporal.address)
    monkeypatch.setenv("FD_ADVISOR_PAYLOAD_KEYS", "none")
    monkeypatch.setenv("FD_ADVISOR_BOOKING", "none")
    monkeypatch.setattr(logging.root, "handlers", [])  # A server sets up its own log.
    ran = cli(*command)
    assert (ran.code, revision_of(database)) == (1, "next")
    assert f"newer release of fd-advisor. This one reads up to {OURS}." in ran.err


def test_a_managing_command_refuses_an_older_database_and_leaves_it(
    cli, database, next_release, monkeypatch
):
    schema.migrate(database)
    monkeypatch.setattr(schema, "MIGRATIONS", next_release())
    ran = cli("keys", "list")
    assert (ran.code, revision_of(database)) == (1, OURS)
    assert "this release needs next. Run `fd-advisor migrate`." in ran.err
    assert [cli("migrate").code, cli("keys", "list").code] == [0, 0]


def test_a_migration_that_fails_changes_nothing(cli, database, next_release, monkeypatch):
    schema.migrate(database)
    monkeypatch.setattr(schema, "MIGRATIONS", next_release(then="op.execute('DROP TABLE absent')"))
    ran = cli("migrate")
    assert (ran.code, revision_of(database)) == (1, OURS)
    assert "failed, and nothing was changed" in ran.err
    assert "absent" in ran.err
    with database.reading() as connection:
        assert not inspect(connection).has_table("branches")


def test_a_file_that_is_no_database_is_named_and_left(cli, tmp_path, monkeypatch):
    (file := tmp_path / "rates.csv").write_text("Tenure,Rate\n" * 100)
    monkeypatch.setenv("FD_ADVISOR_DATABASE_URL", sqlite_url(file))
    ran = cli("migrate")
    assert (ran.code, "not a database" in ran.err) == (1, True)
    assert file.read_text() == "Tenure,Rate\n" * 100
