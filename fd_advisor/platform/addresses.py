"""Which addresses may be sent a bank's data."""

import httpx


def is_on_this_machine(url: str) -> bool:
    return httpx.URL(url).host in ("127.0.0.1", "::1", "localhost")


def is_safe_to_send_to(url: str) -> bool:
    """Encrypted, or never on a network."""
    try:
        parsed = httpx.URL(url)
        is_whole = bool(parsed.host) and "%" not in parsed.host and (parsed.port or 0) < 2**16
    except (httpx.InvalidURL, UnicodeError):
        return False
    return is_whole and (
        parsed.scheme == "https" or (parsed.scheme == "http" and is_on_this_machine(url))
    )
