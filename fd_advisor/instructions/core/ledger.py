"""The built-in ledger: this service's own record is the book."""

from collections.abc import Callable
from datetime import datetime

from sqlalchemy import insert, select

from fd_advisor.customers.store import customers
from fd_advisor.deposits.obstacles import obstacle_to
from fd_advisor.instructions.booking import Booked, BookingMethod, BookingOrder, Refused
from fd_advisor.instructions.core.port import WithoutConnection
from fd_advisor.instructions.deposit_term import before_auto_renewal, is_term_starting
from fd_advisor.instructions.store.tables import ledger_bookings
from fd_advisor.platform.store.database import Database


class Ledger(WithoutConnection):
    method: BookingMethod = "ledger"

    def __init__(self, database: Database, now: Callable[[], datetime]) -> None:
        self._database = database
        self._now = now

    def book(self, order: BookingOrder) -> Booked | Refused:
        deposit_id, count = order.instruction.deposit_id, len(order.instruction.deposits) or 1
        booked = Booked(references=tuple(f"FD-{order.renewal_id}-{n + 1}" for n in range(count)))
        with self._database.writing() as connection:
            deposit = customers.deposit(connection, deposit_id, lock=True)
            if connection.execute(
                select(ledger_bookings).filter_by(renewal_id=order.renewal_id)
            ).first():
                return booked
            if obstacle := obstacle_to(deposit, ()):
                return Refused(code=obstacle.code, reason=obstacle.message)
            if order.replace_auto_renewal and is_term_starting(deposit, order.instruction.on):
                deposit = before_auto_renewal(deposit, order.instruction.on)
            if deposit.proceeds != order.proceeds or deposit.matures_on > order.instruction.on:
                return Refused(
                    code="proceeds_differ", reason="The deposit's amount or term has just changed."
                )
            connection.execute(
                insert(ledger_bookings),
                {
                    "renewal_id": order.renewal_id,
                    "deposit_id": deposit_id,
                    "booked_at": self._now(),
                },
            )
            customers.set_status(
                connection, deposit_id, "renewed" if order.instruction.deposits else "closed"
            )
        return booked
