"""Sending a fixed order to the core, and recording what came of it."""

from collections.abc import Sequence

from sqlalchemy import Connection

from fd_advisor.adapters.core.port import CoreBanking, NoAnswer
from fd_advisor.adapters.store import customers
from fd_advisor.adapters.store.customer_batches import find_deposits
from fd_advisor.deposits.customer import Deposit
from fd_advisor.deposits.interest import Terms, build_schedule
from fd_advisor.errors import InvalidInput
from fd_advisor.messages.renewals import BookingReport, Progress, RenewalRef, StoredRenewal
from fd_advisor.renewals import lifecycle
from fd_advisor.renewals.booking import Booked, Booking, Refused
from fd_advisor.renewals.renewal import Renewal, State
from fd_advisor.services.actors import Actor, Permission
from fd_advisor.services.renewals.register import Register, existing


class Bookings:
    def __init__(self, register: Register, core: CoreBanking) -> None:
        self._register = register
        self._record = register.record
        self._core = core

    def book(self, ref: RenewalRef) -> Progress:
        """Raises NoAnswer until the core says yes or no. Money may have moved meanwhile."""
        with self._record.database.reading() as connection:
            renewal = existing(connection, ref.renewal_id)
        if renewal.state is not State.BOOKING or renewal.order is None:
            return self._register.progress(renewal)
        try:
            if self._core.method != renewal.booked_through:
                raise NoAnswer(
                    f"The order went through {renewal.booked_through}, and only that can settle it."
                )
            outcome = self._core.book(renewal.order)
            with self._record.database.writing() as connection:
                renewal = existing(connection, ref.renewal_id, lock=True)
                if renewal.state is State.BOOKING:
                    renewal = self._settle(connection, renewal, outcome)
        except (NoAnswer, InvalidInput) as error:
            self._mark_unknown(ref)
            raise NoAnswer(str(error)) from None
        return self._register.progress(renewal)

    def report(
        self,
        actor: Actor,
        renewal_id: str,
        report: BookingReport,
        idempotency_key: str | None = None,
    ) -> Renewal:
        """Staff say what came of an order in their queue."""

        def record(connection: Connection) -> StoredRenewal:
            renewal = existing(connection, renewal_id, lock=True)
            if (renewal.state, renewal.booked_through) != (State.BOOKING, "staff"):
                raise lifecycle.WrongState(
                    f"The renewal is {renewal.state}, and not in the staff's queue."
                )
            if bool(report.references) == bool(report.refusal):
                raise InvalidInput(
                    "Give the core's references, or its refusal.", field="references"
                )
            _refuse_ids_in_use(connection, renewal, report.references)
            outcome = (
                Refused(code="refused_by_core", reason=report.refusal)
                if report.refusal
                else Booked(references=report.references)
            )
            return StoredRenewal(renewal=self._settle(connection, renewal, outcome, actor))

        actor.require(Permission.BOOK)
        what = ("report_booking", renewal_id, report)
        return self._record.write_once(actor, idempotency_key, what, StoredRenewal, record).renewal

    def _settle(
        self,
        connection: Connection,
        before: Renewal,
        outcome: Booked | Refused,
        actor: Actor | None = None,
    ) -> Renewal:
        if isinstance(outcome, Refused):
            why = f"The bank's system refused the booking: {outcome.reason.rstrip('.')}."
            after = lifecycle.ended(before, State.FAILED, outcome.code, why)
            return self._register.store(connection, before, after, "booking_refused", actor)
        after = lifecycle.booked(before, outcome)
        old = customers.deposit(connection, after.deposit_id, lock=True)
        customers.set_status(connection, old.id, "renewed" if after.bookings else "closed")
        for booking in after.bookings:
            new = self._new_deposit(connection, old, after, booking)
            # Some cores renew under the same number. One that an import has brought in stays.
            (customers.replace_deposit if new.id == old.id else customers.add_deposit)(
                connection, new
            )
        return self._register.store(connection, before, after, "book", actor)

    def _new_deposit(
        self, connection: Connection, old: Deposit, renewal: Renewal, booking: Booking
    ) -> Deposit:
        """It keeps the holders, mandate and nominee. Its proceeds are before any TDS."""
        order = renewal.order or renewal.terms
        holidays = self._register.sources(connection).catalog.bank.holidays
        schedule = build_schedule(
            Terms(
                booking.principal,
                order.currency,
                booking.rate,
                booking.value_date,
                booking.tenure,
                booking.payout,
                renewal.terms.interest,
                holidays,
            )
        )
        return old.model_copy(
            update={
                "id": booking.reference,
                "product": order.instruction.product,
                "principal": booking.principal,
                "rate": booking.rate,
                "booked_on": booking.value_date,
                "tenure": booking.tenure,
                "payout": booking.payout,
                "matures_on": schedule.matures,
                "proceeds": schedule.maturity,
                "payout_account": order.payout_account,
                "status": "active",
            }
        )

    def _mark_unknown(self, ref: RenewalRef) -> None:
        with self._record.database.writing() as connection:
            before = existing(connection, ref.renewal_id, lock=True)
            if before.state is State.BOOKING and before.outcome_unknown_since is None:
                after = lifecycle.changed(before, outcome_unknown_since=self._record.clock.now())
                self._register.store(connection, before, after, "booking_outcome_unknown")


def _refuse_ids_in_use(connection: Connection, renewal: Renewal, references: Sequence[str]) -> None:
    """A mistyped one would keep the new deposit off the record.

    It may be the old deposit's own, or that of the new one if an import has brought it in.
    """
    ordered = (renewal.order or renewal.terms).instruction.deposits
    on_record = find_deposits(connection, references, lock=False)
    for new, reference in zip(ordered, references, strict=False):
        if (found := on_record.get(reference)) and reference != renewal.deposit_id:
            is_the_new_one = (
                found["customer_id"] == renewal.terms.holders[0]
                and found["principal"] == new.principal
                and found["booked_on"] >= renewal.matures_on
            )
            if not is_the_new_one:
                raise InvalidInput(
                    f"{reference} is already another deposit's id.", field="references"
                )
