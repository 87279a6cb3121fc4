"""What `api` and `worker` insist on, and `up` can do without."""

from collections.abc import Iterable, Iterator

from fd_advisor.access.actors import OPERATOR
from fd_advisor.access.messages import ApiKey
from fd_advisor.platform.addresses import is_on_this_machine
from fd_advisor.platform.certificates import require_readable_authorities
from fd_advisor.platform.errors import InvalidInput
from fd_advisor.runtime.settings import BadSettings, Settings
from fd_advisor.runtime.wiring import Services


def missing_settings(settings: Settings, *, calls_out: bool = True) -> Iterator[str]:
    """Only a worker calls out, so the API need not be given the model's or the core's secret."""
    if settings.database_url is None:
        yield "Set FD_ADVISOR_DATABASE_URL."
    if settings.audit_key is None:
        yield "Set FD_ADVISOR_AUDIT_KEY to a secret of 32 characters or more."
    if settings.payload_keys is None:
        yield (
            "Set FD_ADVISOR_PAYLOAD_KEYS to ID:KEY, with a key from `openssl rand -base64 32`; "
            "or to none, to leave Temporal's history unencrypted."
        )
    if settings.booking is None:  # Moving money is never a default.
        yield "Set FD_ADVISOR_BOOKING to ledger, http or staff; or to none, to give advice only."
    if settings.booking == "http":
        if settings.core_url is None:
            yield "FD_ADVISOR_BOOKING is http, so set FD_ADVISOR_CORE_URL too."
        elif calls_out and not (settings.core_token or is_on_this_machine(settings.core_url)):
            yield "The core is on another machine, so set FD_ADVISOR_CORE_TOKEN too."
    if calls_out and settings.use_model and settings.anthropic_api_key is None:
        yield "FD_ADVISOR_USE_MODEL is on, so set ANTHROPIC_API_KEY too."
    try:
        require_readable_authorities()
    except InvalidInput as error:
        yield error.message


def demo_keys_in_use(keys: Iterable[ApiKey]) -> Iterator[str]:
    for key in keys:
        if key.is_demo and key.revoked_at is None:
            yield f"`up` made the key of {key.name}. Run `fd-advisor keys revoke {key.id}`."


def require_settings(settings: Settings, *, calls_out: bool = True) -> None:
    if problems := list(missing_settings(settings, calls_out=calls_out)):
        raise BadSettings(
            "Some settings are missing. To run on this machine with none, use `fd-advisor up`.",
            problems=problems,
        )


def refuse_demo_keys(services: Services) -> None:
    if problems := list(demo_keys_in_use(services.keys.all(OPERATOR))):
        raise BadSettings("The database holds demo keys.", problems=problems)
