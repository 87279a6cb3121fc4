"""Checks bearer tokens against an OpenID Connect issuer's published keys."""

import threading
import time
from contextlib import suppress
from typing import Any

import httpx
from joserfc import jwt
from joserfc.errors import InvalidKeyIdError, JoseError
from joserfc.jwk import KeySet

from fd_advisor.adapters.addresses import is_safe_to_send_to
from fd_advisor.errors import Unauthenticated, Unavailable

_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512"]
_CLOCK_SKEW_SECONDS = 30
_KEYS_STAY_FRESH_SECONDS = 600


class IssuerUnavailable(Unavailable):
    pass


class Issuer:
    def __init__(self, url: str, *, refetch_after: float = 10) -> None:
        """`refetch_after` stops tokens with made-up key ids from flooding the issuer."""
        self.url = url
        self._refetch_after = refetch_after
        self._lock = threading.Lock()
        self._configuration: dict[str, Any] = {}
        self._keys: KeySet | None = None
        self._tried_at = float("-inf")

    def configuration(self) -> dict[str, Any]:
        self._key_set(_KEYS_STAY_FRESH_SECONDS)
        return self._configuration

    def claims_of(self, token: str, audience: str) -> dict[str, Any]:
        required = jwt.JWTClaimsRegistry(
            leeway=_CLOCK_SKEW_SECONDS,
            iss={"essential": True, "value": self.url},
            aud={"essential": True, "value": audience},
            exp={"essential": True},
            sub={"essential": True},
        )
        try:
            try:
                claims = jwt.decode(
                    token, self._key_set(_KEYS_STAY_FRESH_SECONDS), _ALGORITHMS
                ).claims
            except InvalidKeyIdError:  # The issuer may have just rotated its keys.
                claims = jwt.decode(token, self._key_set(self._refetch_after), _ALGORITHMS).claims
            required.validate(claims)
        except (JoseError, ValueError, TypeError) as error:
            why = error.error if isinstance(error, JoseError) else "malformed"
            raise Unauthenticated(f"The token is not valid ({why}).") from None
        return claims

    def _key_set(self, fresh_for: float) -> KeySet:
        """Keys that were fetched earlier stay in use while the issuer is down."""
        with self._lock:
            pause = fresh_for if self._keys else self._refetch_after
            if time.monotonic() - self._tried_at >= pause:
                self._tried_at = time.monotonic()
                with suppress(httpx.HTTPError, JoseError, KeyError, ValueError, TypeError):
                    discovery = _get(f"{self.url.rstrip('/')}/.well-known/openid-configuration")
                    keys_url = discovery["jwks_uri"]
                    if discovery["issuer"] == self.url and is_safe_to_send_to(keys_url):
                        self._keys = KeySet.import_key_set(_get(keys_url))
                        self._configuration = discovery
            if self._keys is None:
                raise IssuerUnavailable(f"The signing keys of {self.url} could not be read.")
            return self._keys


def _get(url: str) -> Any:
    return httpx.get(url, timeout=5).raise_for_status().json()
