"""Brings a database to the schema of this release."""

from dataclasses import dataclass
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from fd_advisor.platform.errors import Conflict
from fd_advisor.platform.store.database import Database

MIGRATIONS = str(Path(__file__).with_name("migrations"))
_MIGRATION_LOCK = 0x6664616476  # Any number will do, so long as every process uses the same.


class DatabaseTooNew(Conflict):
    pass


class DatabaseTooOld(Conflict):
    pass


class MigrationFailed(Conflict):
    pass


@dataclass(frozen=True)
class Revisions:
    stored: str | None
    """None for an empty database."""
    installed: str


def revisions_of(connection: Connection) -> Revisions:
    stored = MigrationContext.configure(connection).get_current_revision()
    newest_first = [each.revision for each in ScriptDirectory(MIGRATIONS).walk_revisions()]
    if stored not in (None, *newest_first):
        raise DatabaseTooNew(
            f"The database is at revision {stored}, from a newer release of fd-advisor. "
            f"This one reads up to {newest_first[0]}."
        )
    return Revisions(stored, newest_first[0])


def migrate(database: Database, *, only_if_empty: bool = False) -> Revisions:
    """All or nothing, safe to repeat, and safe when several processes start together."""
    with database.writing() as connection:
        if connection.dialect.name == "postgresql":
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        revisions = revisions_of(connection)
        if revisions.stored != revisions.installed:
            if revisions.stored and only_if_empty:
                raise DatabaseTooOld(
                    f"The database is at revision {revisions.stored}, and this release needs "
                    f"{revisions.installed}. Run `fd-advisor migrate`."
                )
            upgrade_to(connection, revisions.installed)
    return revisions


def upgrade_to(connection: Connection, revision: str) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", MIGRATIONS.replace("%", "%%"))
    try:
        command.upgrade(config, revision)
    except DBAPIError as error:
        # Only the first line: PostgreSQL's further ones quote rows.
        reason = str(error.orig).partition("\n")[0]
        raise MigrationFailed(
            f"The migration to revision {revision} failed, and nothing was changed: {reason}"
        ) from None
