"""Keeps a record from being carried on under an audit key that is not its own."""

from fd_advisor.access.actors import Actor, Permission
from fd_advisor.access.messages import AuditKeyReplaced
from fd_advisor.audit.store import audit_keys
from fd_advisor.audit.trail import AuditTrail
from fd_advisor.platform.errors import Conflict, InvalidInput
from fd_advisor.platform.ids import new_id
from fd_advisor.platform.store.database import Database
from fd_advisor.storage import Storage

IF_LOST = (
    "If the key is lost for good, run `fd-advisor replace-audit-key --reason ...`. "
    "Earlier entries can then never be verified."
)


class WrongAuditKey(Conflict):
    pass


def require_own_key(database: Database, trail: AuditTrail) -> None:
    """A retired key counts, so that the key can be changed."""
    if _is_foreign(database, trail):
        raise WrongAuditKey(
            "This record's audit was signed with another key.",
            problems=[
                "Put that key back in FD_ADVISOR_AUDIT_KEY, or in the data folder's audit.key.",
                "To change the key, list the old one in FD_ADVISOR_RETIRED_AUDIT_KEYS.",
                IF_LOST,
            ],
        )


def replace_lost_key(storage: Storage, actor: Actor, reason: str) -> str:
    """Signs a first entry with the new key, which makes it the record's own. Returns the case."""
    actor.require(Permission.MANAGE_KEYS)
    if not (reason.strip() and reason.isprintable()):
        raise InvalidInput("Give the reason, on one line.", field="reason")
    if not _is_foreign(storage.database, storage.audit):
        raise Conflict("The audit key is this record's own, so there is nothing to replace.")
    case_id, entry = new_id("AK"), AuditKeyReplaced(reason=reason)
    with storage.database.writing() as connection:
        storage.audit.append(connection, case_id, "replace_audit_key", entry, actor=actor.name)
    return case_id


def _is_foreign(database: Database, trail: AuditTrail) -> bool:
    with database.reading() as connection:
        return audit_keys.is_signed_only_by_others(connection, trail.key_ids)
