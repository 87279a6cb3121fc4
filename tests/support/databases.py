"""New databases that are migrated already. Copying one takes a quarter of the time."""

import shutil
from contextlib import closing
from functools import cached_property

from fd_advisor.platform.store.database import Database, sqlite_url
from fd_advisor.platform.store.schema import migrate


def _migrated(url):
    with closing(Database(url)) as database:
        migrate(database)
    return url


class Databases:
    def __init__(self, new_folder, postgres):
        """`postgres` gives the server, which starts only if a test asks for it."""
        self._new_folder, self._postgres = new_folder, postgres

    def sqlite(self):
        return sqlite_url(shutil.copy(self._sqlite_template, self._new_folder() / "record.db"))

    def postgresql(self):
        return self._postgres().new_database(copy_of=self._postgresql_template)

    @cached_property
    def _sqlite_template(self):
        file = self._new_folder() / "template.db"
        _migrated(sqlite_url(file))
        return file

    @cached_property
    def _postgresql_template(self):
        return _migrated(self._postgres().new_database())
