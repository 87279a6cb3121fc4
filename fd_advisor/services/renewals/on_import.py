"""The renewals and booked deposits that an import of customers bears on."""

from collections.abc import Collection, Set
from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import Connection

from fd_advisor.adapters.store import booked_deposits, renewals
from fd_advisor.messages.events import Errand
from fd_advisor.services.library import Library
from fd_advisor.services.record import Record
from fd_advisor.services.renewals.estimates import update_estimates


@dataclass(frozen=True)
class RenewalsOnImport:
    """The `Instructions` that an import is given."""

    record: Record
    library: Library

    def settled_maturities(self, connection: Connection, ids: Collection[str]) -> dict[str, date]:
        return renewals.settled_maturities(connection, ids)

    def not_in_an_export(self, connection: Connection, made_after: datetime) -> set[str]:
        return booked_deposits.not_expected_in_an_export(connection, made_after)

    def records_changed(
        self, connection: Connection, deposit_ids: Set[str], customer_ids: Set[str]
    ) -> None:
        sources = self.library.sources_now(connection)
        update_estimates(connection, customer_ids & booked_deposits.holders(connection), sources)
        for renewal_id, deposit_id, customer_id in renewals.waiting(connection):
            if deposit_id in deposit_ids or customer_id in customer_ids:
                self.record.outbox.send(
                    connection, Errand(workflow="renewal", subject_id=renewal_id)
                )
