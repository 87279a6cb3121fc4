"""What a page says, and what it logs, when the record cannot be read."""

from sqlalchemy.exc import OperationalError
from structlog.testing import capture_logs

from fd_advisor.platform.errors import NewerMessage
from tests.api.console.staff import Staff


def test_a_database_failure_is_logged_without_its_text(busy_bank, monkeypatch):
    def fail():
        raise OperationalError("SELECT 1", None, Exception("DETAIL: a depositor's name"))

    monkeypatch.setattr(busy_bank.services.storage.database, "reading", fail)
    with capture_logs() as logged, Staff(busy_bank.url) as staff:
        page = staff.open("/")

    assert page.status == 503
    assert "The database did not answer" in page.text()
    errors = [each["error"] for each in logged if each["event"] == "database_unavailable"]
    assert errors == ["OperationalError"]


def test_what_a_newer_release_wrote_is_a_wait_and_not_a_fault(busy_bank, monkeypatch):
    def fail():
        raise NewerMessage("StoredRenewal", 2)

    monkeypatch.setattr(busy_bank.services.storage.database, "reading", fail)
    with Staff(busy_bank.url) as staff:
        page = staff.open("/")

    assert (page.status, "An upgrade is under way" in page.text()) == (503, True)
