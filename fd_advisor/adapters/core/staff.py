"""Booking by hand: staff key the order into the core, and report its references."""

from fd_advisor.adapters.core.port import NoAnswer, WithoutConnection
from fd_advisor.renewals.booking import Booked, BookingMethod, BookingOrder, Refused


class StaffQueue(WithoutConnection):
    method: BookingMethod = "staff"

    def book(self, order: BookingOrder) -> Booked | Refused:
        raise NoAnswer("Only staff can say whether this order was booked.")
