"""Published rate cards: listed, and withdrawn when wrong."""

from sqlalchemy import Connection

from fd_advisor.access.actors import Actor, Permission
from fd_advisor.catalog.messages import DocumentVersion, Withdrawal
from fd_advisor.catalog.publishing import CATALOG_CASE
from fd_advisor.catalog.store import catalog
from fd_advisor.catalog.usage import CatalogUsage
from fd_advisor.platform.errors import InvalidInput, NotFound
from fd_advisor.storage import Storage


class UnknownCard(NotFound):
    pass


class Cards:
    def __init__(self, storage: Storage, usage: CatalogUsage) -> None:
        self._storage = storage
        self._usage = usage

    def versions(self, actor: Actor, product: str | None = None) -> list[DocumentVersion]:
        actor.require(Permission.READ_CATALOG)
        with self._storage.database.reading() as connection:
            cards = catalog.versions(connection, kind="rate_card").values()
        return [card for card in cards if product in (None, card.name)]

    def withdraw(
        self,
        actor: Actor,
        product: str,
        version: int,
        reason: str,
        idempotency_key: str | None = None,
    ) -> Withdrawal:
        """Takes one person, because stopping wrong advice must not wait. A repeat lists again."""

        def withdraw(connection: Connection) -> Withdrawal:
            catalog.lock(connection)
            document_id, card = _published_card(connection, product, version)
            if card.withdrawal_reason is not None:
                return _withdrawal(connection, self._usage, product, version)
            catalog.withdraw(connection, document_id, reason.strip())
            withdrawal = _withdrawal(connection, self._usage, product, version)
            self._usage.catalog_changed(connection)
            key = f"{product}:{version}"
            self._storage.audit.append(
                connection, CATALOG_CASE, "withdraw_card", withdrawal, key=key, actor=actor.name
            )
            return withdrawal

        actor.require(Permission.CHANGE_CATALOG)
        if not reason.strip():
            raise InvalidInput("Say why the card is withdrawn.", field="reason")
        request = ("withdraw_card", product, version, reason)
        return self._storage.write_once(actor, idempotency_key, request, Withdrawal, withdraw)


def _published_card(
    connection: Connection, product: str, version: int
) -> tuple[int, DocumentVersion]:
    for document_id, card in catalog.versions(connection, kind="rate_card", name=product).items():
        if card.version == version:
            return document_id, card
    raise UnknownCard(f"{product} has no rate card of version {version}.", field="version")


def _withdrawal(
    connection: Connection, usage: CatalogUsage, product: str, version: int
) -> Withdrawal:
    document_id, card = _published_card(connection, product, version)
    advice, bookings = usage.advice_on(connection, document_id), usage.bookings_on(connection, card)
    return Withdrawal(card=card, advice=advice, bookings=bookings)
