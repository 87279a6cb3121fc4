"""Whether the database can store more. The probe leaves nothing behind, and locks no row."""

import os
from pathlib import Path
from tempfile import TemporaryFile

from sqlalchemy import false, update
from sqlalchemy.exc import OperationalError

from fd_advisor.catalog.store.tables import catalog_head
from fd_advisor.platform.errors import Unavailable
from fd_advisor.platform.store.database import Database
from fd_advisor.platform.store.failures import cause_of

# A row would fit in a page that is there already, even on a full disk. So the probe takes new
# space: a temporary file of a megabyte, beside the tables.
_FILE_BYTES = 2**20
_SPILL_TO_DISK = (
    "SET LOCAL work_mem = '64kB'; SET LOCAL temp_tablespaces = ''; "
    f"SELECT count(*) FROM unnest(array_fill(repeat('x', 1024), ARRAY[{_FILE_BYTES // 1024}]))"
)


def require_writable(database: Database) -> None:
    try:
        with database.writing() as connection:
            connection.execute(update(catalog_head).where(false()).values(revision=0))
            if connection.dialect.name == "postgresql":
                connection.exec_driver_sql(_SPILL_TO_DISK)
                return
            folder = Path(connection.engine.url.database or "").parent
        with TemporaryFile(dir=folder) as file:
            file.write(os.urandom(_FILE_BYTES))  # A file system may compress zeros away.
    except OperationalError as error:
        raise Unavailable(f"The database cannot be written to. {cause_of(error)}") from error
    except OSError as error:
        raise Unavailable(f"The database cannot be written to. {error.strerror}.") from error
