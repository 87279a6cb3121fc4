"""The fd-advisor command as a real process."""

import json
import os
import subprocess
import sys
import tempfile

from tests.support.waiting import PATIENCE


def clean_environment(**added):
    ours = ("FD_ADVISOR_", "TEMPORAL_", "ANTHROPIC_")
    kept = ("FD_ADVISOR_CACHE_DIR", "FD_ADVISOR_TEMPORAL_CLI")
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(ours) or k in kept}
    return inherited | {key: str(value) for key, value in added.items()}


class Process:
    def __init__(self, *arguments, module="fd_advisor.cli", env=None, log=None, cwd=None):
        """Standard error is added to the file `log`, or else printed at the end."""
        self._log = log
        self._errors = log.open("a+") if log else tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.popen = subprocess.Popen(
            [sys.executable, "-m", module, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=env or clean_environment(),
            cwd=cwd,
            text=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.popen.terminate()
        try:
            self.popen.wait(PATIENCE)
        finally:
            self.popen.kill()
            self.popen.stdout.close()
            if not self._log:
                print(self.errors(), file=sys.stderr)
            self._errors.close()

    def ready(self):
        """The JSON document that a long-running command prints once it is up."""
        lines = []
        for line in self.popen.stdout:
            lines.append(line)
            if line == "}\n":
                return json.loads("".join(lines))
        raise AssertionError(f"it ended before it was ready: {''.join(lines)}{self.errors()}")

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    def errors(self):
        return os.pread(self._errors.fileno(), 10_000_000, 0).decode()
