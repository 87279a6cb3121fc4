"""OpenID Connect's authorization-code flow, with PKCE and a nonce."""

import base64
import hashlib
import re
import secrets
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import quote

import httpx
import structlog

from fd_advisor.adapters.addresses import is_safe_to_send_to
from fd_advisor.adapters.certificates import certificate_problem
from fd_advisor.adapters.oidc import Issuer, IssuerUnavailable
from fd_advisor.errors import Unauthenticated

CHECK_THE_CLIENT = "Check FD_ADVISOR_CONSOLE_CLIENT_ID and FD_ADVISOR_CONSOLE_CLIENT_SECRET."

log = structlog.get_logger()


class ClientRefused(IssuerUnavailable):
    """The provider does not accept the console itself, so trying again cannot help."""


def error_code(said: object) -> str | None:
    """An OAuth error's code. A provider's other words may quote a secret or name a person."""
    return said if isinstance(said, str) and re.fullmatch(r"[a-z_]{1,50}", said) else None


@dataclass(frozen=True)
class Attempt:
    """The secrets of one sign-in, which only the browser that began it holds."""

    state: str
    nonce: str
    verifier: str

    @classmethod
    def new(cls) -> Self:
        return cls(*(secrets.token_urlsafe(32) for _ in range(3)))


@dataclass(frozen=True)
class CodeFlow:
    issuer: Issuer
    client_id: str
    client_secret: str | None = field(repr=False)
    scopes: str

    def address_for(self, attempt: Attempt, redirect_uri: str) -> str:
        digest = hashlib.sha256(attempt.verifier.encode()).digest()
        query = {
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": redirect_uri,
            "scope": self.scopes,
            "state": attempt.state,
            "nonce": attempt.nonce,
            "code_challenge": base64.urlsafe_b64encode(digest).rstrip(b"=").decode(),
            "code_challenge_method": "S256",
        }
        return str(httpx.URL(self._endpoint("authorization_endpoint")).copy_merge_params(query))

    def claims_for(
        self, attempt: Attempt, state: str, code: str, redirect_uri: str
    ) -> dict[str, Any]:
        if not secrets.compare_digest(state.encode(), attempt.state.encode()):
            raise Unauthenticated("That sign-in was not started in this browser. Try again.")
        claims = self.issuer.claims_of(self._exchange(attempt, code, redirect_uri), self.client_id)
        if claims.get("nonce") != attempt.nonce or claims.get("azp") not in (None, self.client_id):
            raise Unauthenticated("The identity provider's token is for another sign-in.")
        return claims

    def accepts_client(self, redirect_uri: str) -> bool:
        """Offers a code that was never issued. A provider checks the client before the code."""
        try:
            self._exchange(Attempt.new(), "none", redirect_uri)
        except ClientRefused:
            return False
        except Unauthenticated:
            pass
        return True

    def _exchange(self, attempt: Attempt, code: str, redirect_uri: str) -> str:
        """The ID token."""
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "redirect_uri": redirect_uri,
            "client_id": self.client_id,
            "code_verifier": attempt.verifier,
        }
        # RFC 6749 has both halves form-encoded before they go into the header.
        auth = (
            (quote(self.client_id, safe=""), quote(self.client_secret, safe=""))
            if self.client_secret
            else None
        )
        try:
            response = httpx.post(self._endpoint("token_endpoint"), data=form, auth=auth, timeout=5)
            if response.is_client_error:
                raise _refusal(response)
            return str(response.raise_for_status().json()["id_token"])
        except (httpx.HTTPError, KeyError, TypeError, ValueError) as error:
            why = certificate_problem(error) or type(error).__name__
            log.error("token_endpoint_failed", why=why)
            raise IssuerUnavailable("The identity provider gave no usable answer.") from None

    def _endpoint(self, name: str) -> str:
        url = self.issuer.configuration().get(name)
        if not isinstance(url, str) or not is_safe_to_send_to(url):
            raise IssuerUnavailable(f"The identity provider publishes no https {name}.")
        return url


def _refusal(response: httpx.Response) -> ClientRefused | Unauthenticated:
    try:
        code = error_code(response.json()["error"])
    except (KeyError, TypeError, ValueError):
        code = None
    if response.status_code == 401 or code in ("invalid_client", "unauthorized_client"):
        return ClientRefused(
            "Single sign-on is not set up correctly. Tell an administrator, or use your key.",
            problems=[CHECK_THE_CLIENT],
        )
    why = code or response.status_code
    return Unauthenticated(f"The identity provider refused the sign-in ({why}). Try again.")
