"""How much of one kind of work waits, and since when."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Waiting:
    count: int
    since: datetime | None
