"""Booking by hand: staff key the order into the core, and report its references."""

from fd_advisor.instructions.booking import Booked, BookingMethod, BookingOrder, Refused
from fd_advisor.instructions.core.port import NoAnswer, WithoutConnection


class StaffQueue(WithoutConnection):
    method: BookingMethod = "staff"

    def book(self, order: BookingOrder) -> Booked | Refused:
        raise NoAnswer("Only staff can say whether this order was booked.")
