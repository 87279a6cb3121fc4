"""What the console sends to a provider's token endpoint, and what it makes of each reply."""

import base64
from urllib.parse import parse_qsl

import pytest
from structlog.testing import capture_logs

from fd_advisor.access.oidc import Issuer
from fd_advisor.access.oidc_login import Attempt, CodeFlow
from fd_advisor.platform.errors import AdvisorError
from tests.support.issuer import StandInIssuer
from tests.support.stand_in import DROP

CALLBACK = "https://advisor.bank.example/sign-in/callback"
ATTEMPT = Attempt("a-state", "a-nonce", "v" * 43)


class Provider(StandInIssuer):
    reply = None

    def _exchange(self, form, headers):
        return self.reply or (200, {"id_token": self.token(aud="the console", nonce="a-nonce")})


@pytest.fixture
def provider():
    with Provider() as stand_in:
        yield stand_in


def sign_in(provider, secret="a-secret"):
    flow = CodeFlow(Issuer(provider.url), "the console", secret, "openid")
    return flow.claims_for(ATTEMPT, ATTEMPT.state, "a-code", CALLBACK)


def test_a_secret_goes_form_encoded_in_the_basic_header_alone(provider):
    assert sign_in(provider, "a+b:c/\u00e9")["sub"] == "test-person"
    sent = provider.requests[-1]
    credentials = base64.b64decode(sent.headers["Authorization"].removeprefix("Basic "))
    assert credentials == b"the%20console:a%2Bb%3Ac%2F%C3%A9"
    assert dict(parse_qsl(sent.body.decode())) == {
        "grant_type": "authorization_code",
        "code": "a-code",
        "redirect_uri": CALLBACK,
        "code_verifier": ATTEMPT.verifier,
    }


def test_a_client_with_no_secret_names_itself_in_the_form(provider):
    assert sign_in(provider, None)["sub"] == "test-person"
    sent = provider.requests[-1]
    assert "Authorization" not in sent.headers
    assert dict(parse_qsl(sent.body.decode()))["client_id"] == "the console"


@pytest.mark.parametrize(
    ("reply", "code", "logged"),
    [
        ((401, None), "client_refused", []),
        ((400, {"error": "unauthorized_client"}), "client_refused", []),
        ((400, {"error": "invalid_grant", "error_description": "private"}), "unauthenticated", []),
        ((429, ["private"]), "unauthenticated", []),
        ((503, None), "issuer_unavailable", ["HTTPStatusError"]),
        ((302, None, {"Location": "/keys"}), "issuer_unavailable", ["HTTPStatusError"]),
        ((200, {"error": "private"}), "issuer_unavailable", ["OAuthError"]),
        ((200, {"access_token": "private"}), "issuer_unavailable", ["KeyError"]),
        ((200, ["private"]), "issuer_unavailable", ["ValueError"]),
        (DROP, "issuer_unavailable", ["RemoteProtocolError"]),
    ],
)
def test_each_failure_is_named_without_the_providers_words(provider, reply, code, logged):
    provider.reply = reply
    with capture_logs() as log, pytest.raises(AdvisorError) as failed:
        sign_in(provider)
    assert (failed.value.code, [each["why"] for each in log]) == (code, logged)
    assert "private" not in failed.value.message
