"""The folder in which the embedded stack keeps everything."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from filelock import FileLock, Timeout
from pydantic import SecretStr

from fd_advisor.platform.errors import Conflict, InvalidInput
from fd_advisor.runtime.settings import BadSettings, Settings

_SHORTEST_KEY = 32


class DataFolderInUse(Conflict):
    pass


class DataFolderDamaged(Conflict):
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
        if not (self._database_file.exists() or self._audit_key_file.exists()):
            raise BadSettings(
                f"{self.path} holds no record. Set FD_ADVISOR_DATABASE_URL, choose a folder with "
                "--data-dir, or run `fd-advisor up`."
            )

    def settings(self, base: Settings, *, new_audit_key: bool = False) -> Settings:
        """With this folder's own database and audit key, readable in the Temporal UI and
        unversioned, whatever the environment says."""
        from fd_advisor.platform.store.database import sqlite_url  # `ask` needs no SQLAlchemy.

        self._create()
        with FileLock(self.path / "setup.lock"):
            audit_key = self._audit_key(may_replace=new_audit_key)
        return base.model_copy(
            update={
                "database_url": SecretStr(sqlite_url(self._database_file)),
                "audit_key": SecretStr(audit_key),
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

    def keep_private(self) -> None:
        """A folder that was there already may be open to others, and so are new databases."""
        for name in ("record", "temporal"):
            for file in self.path.glob(f"{name}.db*"):
                with suppress(FileNotFoundError):  # A journal comes and goes.
                    file.chmod(0o600)

    def _create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            TemporaryFile(dir=self.path).close()
        except OSError as error:
            raise InvalidInput(
                f"{self.path} cannot be a data folder, since it cannot be written to "
                f"({error.strerror}). Even to read it, SQLite must write there."
            ) from None

    def _audit_key(self, *, may_replace: bool) -> str:
        """The key and the record are made together. If one is lost, the other must not go on."""
        from fd_advisor.access.audit_key import IF_LOST

        file, is_new = self._audit_key_file, not self._database_file.exists()
        if is_new and (file.exists() or self.keys_file.exists()):
            raise DataFolderDamaged(
                f"{self._database_file} is missing. Put it back from a backup, or start afresh in "
                "an empty folder."
            )
        key = file.read_text(errors="replace").strip() if file.exists() else ""
        if len(key) < _SHORTEST_KEY:
            if not (is_new or may_replace):
                raise DataFolderDamaged(
                    f"{file} is missing or damaged.",
                    problems=["Put it back from a backup.", IF_LOST],
                )
            _write_private(file, key := secrets.token_urlsafe(32))
        if is_new:
            self._database_file.touch(0o600)
        return key


def read_json(path: Path) -> dict[str, Any]:
    """Empty if the file is not there."""
    try:
        return dict(json.loads(path.read_text())) if path.exists() else {}
    except (TypeError, ValueError):
        raise DataFolderDamaged(
            f"{path} is damaged. Remove it, and `fd-advisor up` writes a new one."
        ) from None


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
