import pytest

from tests.api.console.scene import Scene
from tests.support.browser import chromium
from tests.support.deployment import Deployment
from tests.support.issuer import StandInIssuer


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def busy_bank(background, temporal, databases):
    url = databases.sqlite()
    with Deployment(background, temporal, url, booking="staff") as bank:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("FD_ADVISOR_CONSOLE_STUCK_SECONDS", "0")
            bank.with_demo_bank().start_api()
        yield bank


@pytest.fixture(scope="module")
def scene(busy_bank):
    return Scene(busy_bank)


@pytest.fixture
def bank_with_issuer(deploy, monkeypatch):
    monkeypatch.setenv("FD_ADVISOR_CONSOLE_CLIENT_ID", "console")
    monkeypatch.setenv("FD_ADVISOR_CONSOLE_CLIENT_SECRET", "a-test-secret")
    with StandInIssuer() as issuer:
        issuer.client_secret = "a-test-secret"
        yield deploy(oidc_issuer=issuer.url).start_api(), issuer
