"""What rests on the catalog elsewhere: deposits, advice and renewals."""

from collections.abc import Sequence
from typing import Protocol

from sqlalchemy import Connection

from fd_advisor.catalog.messages import AdviceGiven, BookingOnCard, Document, DocumentVersion


class CatalogUsage(Protocol):
    """The catalog lies below those capabilities, so it is given this to ask."""

    def currencies_held(self, connection: Connection) -> dict[str, str]:
        """The currency of each product in which someone holds a deposit."""

    def advice_on(self, connection: Connection, document_id: int) -> tuple[AdviceGiven, ...]:
        """Every answer that used the card, oldest first."""

    def bookings_on(
        self, connection: Connection, card: DocumentVersion
    ) -> tuple[BookingOnCard, ...]:
        """Every deposit that was booked on the card."""

    def contradicted_by(
        self, connection: Connection, documents: Sequence[Document]
    ) -> tuple[BookingOnCard, ...]:
        """The bookings for which one of these cards would be in force, at another rate."""

    def catalog_changed(self, connection: Connection) -> None:
        """Has each waiting renewal reviewed against the cards and the bank file."""
