"""The console's cookies, and the token that ties a form to one of them."""

import hmac
from dataclasses import dataclass

from fastapi import Request, Response

from fd_advisor.platform.errors import Forbidden
from fd_advisor.runtime.console import Console


class ForgedForm(Forbidden):
    def __init__(self) -> None:
        super().__init__(
            "Nothing was done, because the form was opened before this sign-in, or on another "
            "site. Open the page again."
        )


def console_of(request: Request) -> Console:
    console: Console = request.app.state.console
    return console


def origin_of(request: Request) -> str:
    return console_of(request).settings.url or str(request.base_url).rstrip("/")


@dataclass(frozen=True)
class Cookie:
    name: str
    seconds: int | None = None
    """None lasts until the browser closes."""

    def read(self, request: Request) -> str:
        return request.cookies.get(self._name(request), "")

    def write(self, request: Request, response: Response, value: str) -> None:
        """An empty value removes it."""
        response.set_cookie(
            self._name(request),
            value,
            max_age=self.seconds if value else 0,
            secure=_is_https(request),
            httponly=True,
            samesite="lax",
        )

    def _name(self, request: Request) -> str:
        # The prefix stops the bank's other hosts from planting one.
        return f"__Host-{self.name}" if _is_https(request) else self.name


SESSION = Cookie("fd_advisor_session")
SIGN_IN_FORM = Cookie("fd_advisor_sign_in")
SIGN_ON_ATTEMPT = Cookie("fd_advisor_attempt", seconds=600)


def csrf_token(secret: str) -> str:
    return hmac.new(secret.encode(errors="replace"), b"csrf", "sha256").hexdigest()


def check_csrf_token(secret: str, sent: str) -> None:
    if not secret or not hmac.compare_digest(csrf_token(secret).encode(), sent.encode()):
        raise ForgedForm


def _is_https(request: Request) -> bool:
    return origin_of(request).startswith("https:")
