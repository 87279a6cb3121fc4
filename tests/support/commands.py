from fd_advisor.access.actors import OPERATOR
from tests.support.deployment import AUDIT_KEY


def sign_in(monkeypatch, services, database_url, role):
    """Points the `cli` fixture at that database, with a new key of that role."""
    _, secret = services.keys.create(OPERATOR, role, f"test {role}")
    monkeypatch.setenv("FD_ADVISOR_DATABASE_URL", database_url)
    monkeypatch.setenv("FD_ADVISOR_AUDIT_KEY", AUDIT_KEY)
    monkeypatch.setenv("FD_ADVISOR_API_KEY", secret)
