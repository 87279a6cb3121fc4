"""The chat channels that the settings switch on."""

from pydantic import SecretStr

from fd_advisor.chats.channels.port import Channel
from fd_advisor.chats.channels.telegram import Telegram
from fd_advisor.chats.channels.whatsapp import WhatsApp
from fd_advisor.runtime.settings import BadSettings, Settings


def channels_of(settings: Settings) -> dict[str, Channel]:
    channels: list[Channel] = []
    if given := _all_or_none(settings, "telegram", "bot_token", "webhook_secret"):
        channels.append(Telegram(settings.telegram_url, **given))
    if given := _all_or_none(
        settings, "whatsapp", "phone_number_id", "access_token", "app_secret", "verify_token"
    ):
        channels.append(WhatsApp(settings.whatsapp_url, **given))
    return {channel.name: channel for channel in channels}


def _all_or_none(settings: Settings, channel: str, *names: str) -> dict[str, str]:
    """Half a channel would take messages from anyone, or take them and never answer."""
    given = {
        name: value.get_secret_value() if isinstance(value, SecretStr) else value
        for name in names
        if (value := getattr(settings, f"{channel}_{name}"))
    }
    missing = [f"FD_ADVISOR_{channel}_{name}".upper() for name in names if name not in given]
    if given and missing:
        raise BadSettings(f"To switch on {channel}, set {' and '.join(missing)} too.")
    return given
