"""Whether the settings are whole, and all mean something."""

import os
from collections.abc import Iterator
from difflib import get_close_matches

from fd_advisor.runtime.channels import channels_of
from fd_advisor.runtime.console import ConsoleSettings
from fd_advisor.runtime.doctor.check import Check, fault, warning
from fd_advisor.runtime.production import missing_settings
from fd_advisor.runtime.settings import BadSettings, Settings, from_environment
from fd_advisor.runtime.target import Target

_NAME = "settings"


def variable_names() -> list[str]:
    return [
        str(field.validation_alias or f"{kind.model_config['env_prefix']}{name}").upper()
        for kind in (Settings, ConsoleSettings)
        for name, field in kind.model_fields.items()
    ]


def check_settings(target: Target) -> Check:
    settings = target.settings
    missing = [] if target.embedded else missing_settings(settings)
    if problems := [*missing, *_channels(settings), *_console(settings)]:
        return fault(_NAME, "Some are missing or not valid.", *problems)
    if doubts := [*_misspelt(), *([] if target.embedded else _unwise(settings))]:
        return warning(_NAME, "They are valid, but may not be what was meant.", *doubts)
    return Check(_NAME, "ok", "Those of `up`." if target.embedded else "Complete.")


def _channels(settings: Settings) -> Iterator[str]:
    try:
        for channel in channels_of(settings).values():
            channel.close()
    except BadSettings as error:
        yield error.message


def _console(settings: Settings) -> Iterator[str]:
    try:
        if from_environment(ConsoleSettings).client_id and settings.oidc_issuer is None:
            yield "FD_ADVISOR_CONSOLE_CLIENT_ID is set, so set FD_ADVISOR_OIDC_ISSUER too."
    except BadSettings as error:
        yield from error.problems


def _misspelt() -> Iterator[str]:
    known = variable_names()
    for name in sorted(os.environ):
        if name.startswith("FD_ADVISOR_") and name.upper() not in known:
            nearest = "".join(
                f" Did you mean {each}?" for each in get_close_matches(name, known, 1, 0.85)
            )
            yield f"{name} is not a setting.{nearest}"


def _unwise(settings: Settings) -> Iterator[str]:
    if not settings.encrypts_history:
        yield "FD_ADVISOR_PAYLOAD_KEYS is none, so Temporal's history holds personal data."
    if settings.log_level == "debug":
        yield "FD_ADVISOR_LOG_LEVEL is debug, so the log holds personal data."
    if settings.direct_signals:
        yield "FD_ADVISOR_DIRECT_SIGNALS is on, so whoever reaches Temporal can approve."
