import pytest

from fd_advisor.access.actors import OPERATOR
from fd_advisor.access.messages import Role
from tests.operations.helpers import point_commands_at
from tests.support.commands import sign_in
from tests.support.core_bank import StandInCore
from tests.support.waiting import eventually


@pytest.fixture
def core():
    with StandInCore() as stand_in:
        yield stand_in


@pytest.fixture
def connected(deploy, core):
    """Makes a deployment that books through the stand-in core. Nothing is started yet."""

    def make(database_url=None, **settings):
        bank = deploy(database_url, **{"booking": "http", "core_url": core.url} | settings)
        for customer_id in () if core.deposits else ("C-1001", "C-1002", "C-1003"):
            core.hold(bank.services.customers.holdings(OPERATOR, customer_id).deposits)
        return bank

    return make


class OnCall:
    """Runs `fd-advisor reconcile`. A difference is its kind and its subject."""

    def __init__(self, cli):
        self._cli = cli

    def differences(self):
        return {(each["kind"], each["subject_id"]) for each in self._run()}

    def repairs(self):
        found = self._run("--repair")
        return {(each["kind"], each["subject_id"]) for each in found if each["repaired"]}

    def finds(self, expected):
        eventually(lambda: self.differences() == expected, expected or "no difference")

    def _run(self, *options):
        ran = self._cli("reconcile", "--json", "--pause", 0, *options)
        found = ran.json["differences"]
        assert ran.code == (0 if all(each["repaired"] for each in found) else 1)
        return found


@pytest.fixture
def operator(cli, monkeypatch):
    """Points the commands at a deployment, with a key of that role."""

    def of(bank, role="admin"):
        point_commands_at(monkeypatch, bank)
        sign_in(monkeypatch, bank.services, bank.settings.secret("database_url"), Role(role))
        return OnCall(cli)

    return of
