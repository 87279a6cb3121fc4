"""Which record a managing command works on, and as whom."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fd_advisor.access.actors import OPERATOR, Actor
from fd_advisor.access.audit_key import require_own_key
from fd_advisor.cli.stack.data_folder import DataFolder
from fd_advisor.platform.certificates import require_readable_authorities
from fd_advisor.platform.errors import Unauthenticated
from fd_advisor.runtime.settings import load_settings
from fd_advisor.runtime.wiring import Services, open_services


@contextmanager
def services_for(
    data_dir: Path | None,
    *,
    needs_a_person: bool = True,
    may_create: bool = False,
    new_audit_key: bool = False,
) -> Iterator[tuple[Services, Actor]]:
    """The configured database, as the holder of FD_ADVISOR_API_KEY; or else a data folder."""
    settings = load_settings()
    embedded = data_dir is not None or settings.database_url is None
    if embedded:
        folder = DataFolder(data_dir or settings.data_dir)
        if not may_create:
            folder.require_record()
        settings = folder.settings(settings, new_audit_key=new_audit_key)
    else:
        require_readable_authorities()
    # A newer copy on someone's laptop must not migrate the database under the running servers.
    with open_services(settings, embedded=embedded, may_migrate=embedded) as services:
        if not new_audit_key:
            require_own_key(services.storage.database, services.storage.audit)
        if settings.api_key:
            yield services, services.keys.authenticate(settings.api_key.get_secret_value())
        elif embedded or not needs_a_person:
            yield services, OPERATOR
        else:
            raise Unauthenticated(
                "Set FD_ADVISOR_API_KEY to your own key, so that the audit names you. "
                "`fd-advisor keys create` makes one."
            )
