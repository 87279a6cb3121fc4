"""A change of audit key that the audit itself cannot vouch for."""

from fd_advisor.messages.message import Message


class AuditKeyReplaced(Message):
    reason: str
