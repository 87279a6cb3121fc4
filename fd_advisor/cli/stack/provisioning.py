"""What a new embedded stack is given: keys, and the demo bank if asked."""

import structlog

from fd_advisor.access.actors import OPERATOR
from fd_advisor.access.messages import KEY_ROLES
from fd_advisor.cli.stack.data_folder import DataFolder, read_json, write_json
from fd_advisor.demo.loader import TIME_ZONE, demo_bank, demo_customers
from fd_advisor.platform.errors import Conflict, Unauthenticated
from fd_advisor.runtime.wiring import Services

log = structlog.get_logger()


class NotADemoFolder(Conflict):
    pass


def local_keys(folder: DataFolder, services: Services) -> dict[str, str]:
    """One for each role, the same at every start unless it was revoked.

    A key that keys.json has lost is revoked, so that no key stays live where nobody can see it.
    """
    keys: dict[str, str] = read_json(folder.keys_file)
    for role in KEY_ROLES:
        try:
            services.keys.authenticate(keys.get(role, ""))
        except Unauthenticated:
            for lost in services.keys.all(OPERATOR):
                if lost.is_demo and lost.role is role and lost.revoked_at is None:
                    services.keys.revoke(OPERATOR, lost.id)
                    log.warning("lost_key_replaced", key_id=lost.id, role=role.value)
            _, keys[role] = services.keys.create(OPERATOR, role, f"local {role}", demo=True)
    write_json(folder.keys_file, keys)
    return keys


def load_demo(folder: DataFolder, services: Services) -> None:
    """Once. Later starts keep whatever has happened to the demo bank since."""
    marker = folder.path / "demo"
    if services.publishing.has_bank() and not marker.exists():
        raise NotADemoFolder(
            f"{folder.path} holds a bank of your own, which the demo must not mix with. "
            "Leave out --demo, or choose another folder with --data-dir."
        )
    marker.touch()
    today = services.storage.clock.today(TIME_ZONE)
    if not services.publishing.has_bank():
        services.publishing.apply_bank(OPERATOR, demo_bank(today))
    services.customers.add_new(OPERATOR, demo_customers(today))
