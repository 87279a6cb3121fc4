"""One-time codes, shaped so that one is never mistaken for a question."""

import hmac
import re

# With no vowels or digits, a code cannot be a word, an amount or an account number.
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
_FOUR = f"([{_LETTERS}]{{4}})"
_CODE = re.compile(rf"(?<![A-Z]){_FOUR}\W{{0,3}}{_FOUR}\W{{0,3}}{_FOUR}(?![A-Z])")
_MISTYPED = re.compile(r"\bLINK-\w{3,5}-\w{3}")


def codes_in(text: str) -> list[str]:
    """Whatever its case and spacing. A mistyped one counts, since it is most of a secret."""
    upper = text.upper()
    return [_written(groups) for groups in _CODE.findall(upper)] or _MISTYPED.findall(upper)


class Codes:
    def __init__(self, secret: str) -> None:
        self._key = hmac.digest(secret.encode(), b"chat codes", "sha256")

    def of(self, code_id: str) -> str:
        """Derived from a random id, so that a repeated request replays a code never stored."""
        number = int.from_bytes(self._digest(f"code {code_id}"))
        letters = "".join(_LETTERS[number // len(_LETTERS) ** n % len(_LETTERS)] for n in range(12))
        return _written((letters[:4], letters[4:8], letters[8:]))

    def hash(self, code: str) -> str:
        return self._digest(f"hash {code}").hex()

    def _digest(self, text: str) -> bytes:
        return hmac.digest(self._key, text.encode(), "sha256")


def _written(groups: tuple[str, ...]) -> str:
    return "-".join(("LINK", *groups))
