"""An audit entry as callers see it."""

from datetime import datetime

from pydantic import JsonValue

from fd_advisor.platform.values import Value


class AuditEntry(Value):
    position: int
    step: str
    key: str
    """Tells apart the entries of a step that runs once for each option."""
    actor: str
    at: datetime
    versions: JsonValue
    output: JsonValue
    hash: str
