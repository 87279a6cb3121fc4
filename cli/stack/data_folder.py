"""The folder in which the embedded stack keeps everything."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import SecretStr

from fd_advisor.errors import Conflict, InvalidInput
from runtime.settings import BadSettings, Settings


class DataFolderInUse(Conflict):
    pass


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.connection_file = self.path / "connection.json"
        self.keys_file = self.path / "keys.json"
        self._database_file = self.path / "record.db"
        self._audit_key_file = self.path / "audit.key"

    def require_record(self) -> None:
        """A mistyped folder must not pass for a bank with nothing wrong in it."""
        if not (self._database_file.exists() and self._audit_key_file.exists()):
            raise BadSettings(
                f"{self.path} holds no record. Set FD_ADVISOR_DATABASE_URL, choose a folder with "
                "--data-dir, or run `fd-advisor up`."
            )

    def settings(self, base: Settings) -> Settings:
        """With this folder's own database and audit key, readable in the Temporal UI and
        unversioned, whatever the environment says."""
        from fd_advisor.adapters.store.database import sqlite_url  # `ask` needs no SQLAlchemy.

        self._create()
        with FileLock(self.path / "setup.lock"):
            if not self._audit_key_file.exists():
                _write_private(self._audit_key_file, secrets.token_urlsafe(32))
        return base.model_copy(
            update={
                "database_url": SecretStr(sqlite_url(self._database_file)),
                "audit_key": SecretStr(self._audit_key_file.read_text().strip()),
                "payload_keys": None,
                "build_id": None,
            }
        )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees the lock however the process dies."""
        self._create()
        lock = FileLock(self.path / "up.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise DataFolderInUse(
                f"Another `fd-advisor up` is using {self.path}. Stop it, or choose another "
                "folder with --data-dir."
            ) from None
        try:
            self.connection_file.unlink(missing_ok=True)
            yield
        finally:
            self.connection_file.unlink(missing_ok=True)
            lock.release()

    def _create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InvalidInput(f"{self.path} cannot be a data folder: {error.strerror}.") from None


def read_json(path: Path) -> dict[str, Any]:
    """Empty if the file is not there."""
    return json.loads(path.read_text()) if path.exists() else {}


def write_json(path: Path, document: object) -> None:
    _write_private(path, json.dumps(document, indent=2))


def _write_private(path: Path, text: str) -> None:
    """Readable by its owner alone, and never seen half written."""
    draft = path.with_suffix(".tmp")
    with open(draft, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(f"{text}\n")
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
