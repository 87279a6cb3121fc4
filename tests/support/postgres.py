"""A real PostgreSQL server for the tests, found on this machine or installed from conda-forge."""

import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from fd_advisor.cli.stack import conda
from fd_advisor.runtime.settings import load_settings
from tests.support.waiting import eventually

# PostgreSQL refuses to run as root.
_USER = "nobody" if os.geteuid() == 0 else None
# Autovacuum would keep visiting each of the hundreds of databases that finished tests leave.
_THROWAWAY = "-c fsync=off -c autovacuum=off"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _programs():
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve().parent] if on_path else []
    for folder in found + sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True):
        if (folder / "postgres").exists() and _can_run(folder):
            return folder
    # Root's own cache is closed to the user that the server runs as.
    cache = Path("/var/tmp/fd-advisor-tests") if _USER else load_settings().cache_dir
    conda.install("postgresql", cache / "postgresql")
    return cache / "postgresql" / "bin"


def _can_run(folder):
    try:
        return not subprocess.run(
            [folder / "initdb", "-V"], user=_USER, capture_output=True
        ).returncode
    except OSError:
        return False


def _is_dead(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Postgres:
    def __init__(self, *, durable=False, tls=None):
        """`tls` is a key and its certificate, as PEM."""
        self._options = "" if durable else _THROWAWAY
        self.programs = _programs()
        self._folder = Path(tempfile.mkdtemp(prefix="fd-advisor-postgres-"))
        self._pid_file = self._folder / "data" / "postmaster.pid"
        self.port = free_port()
        if _USER:
            os.chown(self._folder, pwd.getpwnam(_USER).pw_uid, -1)
        self._run("initdb", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        if tls:
            for name, content in zip(("server.key", "server.crt"), tls, strict=True):
                file = self._folder / "data" / name
                file.touch(0o600)
                file.write_bytes(content)
                os.chown(file, self._folder.stat().st_uid, -1)
            self._options += " -c ssl=on"
        self.start()

    @property
    def pid(self):
        return int(self._pid_file.read_text().split()[0])

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -N 300 {self._options}"
        self._run("pg_ctl", "start", "-w", "-o", options, "-l", self._folder / "log")

    def stop(self):
        """Like a crash: no checkpoint, and every connection is cut."""
        self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    def kill(self):
        """kill -9 for every process of the server at once."""
        server = psutil.Process(self.pid)
        server.suspend()  # So that it forks no more.
        processes = [*server.children(), server]
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        eventually(lambda: all(map(_is_dead, processes)), "PostgreSQL to die")
        self._pid_file.unlink()  # It would take a zombie that nobody reaps for a running server.

    def close(self):
        if self._pid_file.exists():
            self.stop()
        shutil.rmtree(self._folder)

    def new_database(self, copy_of="template1"):
        """`copy_of` is a name, or the URL that an earlier call gave."""
        name, template = f"test_{uuid.uuid4().hex}", copy_of.rpartition("/")[2]
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self._url(name)

    def dump(self, url):
        return subprocess.check_output([self.programs / "pg_dump", url], text=True)

    def _url(self, name):
        return f"postgresql://test@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        command = [self.programs / program, "-D", self._folder / "data", *arguments]
        ran = subprocess.run(command, user=_USER, cwd=self._folder, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
