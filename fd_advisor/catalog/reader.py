"""Reads what the bank has published. A revision never changes, so it is cached."""

import threading
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection

from fd_advisor.catalog.messages import Document, Pins, StoredBank, StoredCard, StoredPolicy
from fd_advisor.catalog.model import Catalog, Published, Sources
from fd_advisor.catalog.store import catalog
from fd_advisor.platform.clock import Clock
from fd_advisor.platform.errors import Conflict
from fd_advisor.tax.rules import RuleBook, installed_rules

_REVISIONS_KEPT = 8


class BankNotSetUp(Conflict):
    def __init__(self) -> None:
        super().__init__(
            "No bank file is published yet. Run `fd-advisor bank init`, then apply it."
        )


@dataclass(frozen=True)
class Revision:
    number: int
    bank_version: int
    catalog: Catalog


def assemble(versions: Iterable[tuple[int, Document]], onto: Catalog | None = None) -> Catalog:
    banks = {0: onto.bank} if onto else {}
    cards, policies = (list(onto.cards), list(onto.policies)) if onto else ([], [])
    for version, document in versions:
        heading = (document.name, version, document.effective_from)
        match document.content:
            case StoredBank(bank=bank):
                banks[version] = bank
            case StoredCard(card=card):
                cards.append(Published(*heading, card))
            case StoredPolicy(policy=policy):
                policies.append(Published(*heading, policy))
    return Catalog(banks[max(banks)], tuple(cards), tuple(policies))


class CatalogReader:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._revisions: OrderedDict[int, Revision] = OrderedDict()
        self._documents: dict[int, Document] = {}
        self._rules: dict[str, RuleBook] = {}

    def pins_now(self, connection: Connection) -> Pins:
        revision = self.at(connection, catalog.current_revision(connection))
        return Pins(
            today=self._clock.today(revision.catalog.bank.time_zone),
            catalog_revision=revision.number,
            bank_file=revision.bank_version,
            tax_rules=installed_rules().version,
        )

    def sources(self, connection: Connection, pins: Pins) -> Sources:
        published = self.at(connection, pins.catalog_revision).catalog
        return Sources(pins.today, published, self._rules_at(connection, pins.tax_rules))

    def sources_now(self, connection: Connection) -> Sources:
        return self.sources(connection, self.pins_now(connection))

    def cached_sources(self, pins: Pins) -> Sources | None:
        revision, rules = self._revisions.get(pins.catalog_revision), installed_rules()
        if revision is None or pins.tax_rules != rules.version:
            return None
        return Sources(pins.today, revision.catalog, rules)

    def at(self, connection: Connection, number: int) -> Revision:
        if number == 0:
            raise BankNotSetUp
        with self._lock:
            if number not in self._revisions:
                self._revisions[number] = self._load(connection, number)
                if len(self._revisions) > _REVISIONS_KEPT:
                    self._revisions.popitem(last=False)
            return self._revisions[number]

    def _load(self, connection: Connection, number: int) -> Revision:
        listed = catalog.listed_at(connection, number)
        for document_id in listed.keys() - self._documents.keys():
            self._documents[document_id] = catalog.load(connection, document_id)
        versions = [(version, self._documents[each]) for each, version in listed.items()]
        bank_version = max(version for version, each in versions if each.kind == "bank_file")
        return Revision(number, bank_version, assemble(versions))

    def _rules_at(self, connection: Connection, version: str) -> RuleBook:
        if version == installed_rules().version:
            return installed_rules()
        if version not in self._rules:
            self._rules[version] = catalog.load_rules(connection, version)
        return self._rules[version]
