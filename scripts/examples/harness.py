"""Runs the real commands in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any

from fd_advisor.cli.main import main


@dataclass(frozen=True)
class Outcome:
    name: str
    passed: bool
    detail: str = ""


class CommandFailed(Exception):
    pass


def run_command(*arguments: object) -> dict[str, Any]:
    out, err = io.StringIO(), io.StringIO()
    try:
        with redirect_stdout(out), redirect_stderr(err):
            main([*map(str, arguments), "--json"])
    except SystemExit as ended:
        if ended.code:
            raise CommandFailed(err.getvalue().strip() or out.getvalue()) from None
    printed: dict[str, Any] = json.loads(out.getvalue())
    return printed
