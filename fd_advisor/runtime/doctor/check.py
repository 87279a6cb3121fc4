"""One result. It is in our own words, because a library's error may quote a secret."""

from dataclasses import dataclass
from typing import Literal

from fd_advisor.platform.errors import AdvisorError


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "off", "skipped", "warning", "fault"]
    found: str
    mend: tuple[str, ...] = ()


def fault(name: str, found: str, *mend: str) -> Check:
    return Check(name, "fault", found, mend)


def warning(name: str, found: str, *mend: str) -> Check:
    return Check(name, "warning", found, mend)


def failed(name: str, error: AdvisorError) -> Check:
    return fault(name, error.message, *error.problems)


def skipped(needs: str, *names: str) -> list[Check]:
    return [Check(name, "skipped", f"It needs {needs}.") for name in names]
