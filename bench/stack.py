"""A real `fd-advisor up --demo` in a temporary folder."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from fd_advisor.cli.stack.data_folder import DataFolder, read_json


@dataclass(frozen=True)
class RunningStack:
    url: str
    keys: dict[str, str]
    folder: Path
    seconds_to_ready: float


@contextmanager
def running_stack() -> Iterator[RunningStack]:
    with TemporaryDirectory(prefix="fd-advisor-bench-") as temporary:
        folder = DataFolder(Path(temporary))
        command = [
            sys.executable,
            "-m",
            "fd_advisor.cli",
            "up",
            "--demo",
            "--port=0",
            f"--data-dir={temporary}",
        ]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            try:
                while not (connection := read_json(folder.connection_file)):
                    if process.poll() is not None:
                        raise SystemExit("The stack did not start.")
                    time.sleep(0.02)
                ready = time.perf_counter() - started
                yield RunningStack(connection["url"], connection["keys"], folder.path, ready)
            finally:
                process.terminate()
