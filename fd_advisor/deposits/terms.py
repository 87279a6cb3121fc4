"""What a deposit was booked on."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from fd_advisor.deposits.conventions import Conventions, Payout
from fd_advisor.deposits.holidays import Holidays
from fd_advisor.deposits.money import Currency, minor_unit
from fd_advisor.deposits.tenure import Tenure
from fd_advisor.platform.errors import InvalidInput
from fd_advisor.platform.values import HUNDRED, Money, Percent

LARGEST_BALANCE = Decimal(10) ** 18
"""Beyond this, Decimal's 28 digits no longer keep the minor unit safe."""

_USUAL_CONVENTIONS = Conventions()
_NO_HOLIDAYS = Holidays()


@dataclass(frozen=True, slots=True)
class Terms:
    """A plain dataclass, because a search for the best plan builds thousands."""

    principal: Money
    currency: Currency
    rate: Percent
    start: date
    tenure: Tenure
    payout: Payout = "maturity"
    conventions: Conventions = _USUAL_CONVENTIONS
    holidays: Holidays = _NO_HOLIDAYS

    def __post_init__(self) -> None:
        if not (isinstance(self.principal, Decimal) and isinstance(self.rate, Decimal)):
            raise TypeError("the principal and the rate must be Decimals")
        if not (self.principal.is_finite() and 0 < self.principal <= LARGEST_BALANCE):
            raise InvalidInput(
                f"The amount must be above zero and at most {LARGEST_BALANCE:,}.", field="amount"
            )
        if self.principal % minor_unit(self.currency):
            raise InvalidInput(
                f"The amount has more decimal places than {self.currency} has.", field="amount"
            )
        if not (self.rate.is_finite() and 0 <= self.rate <= HUNDRED):
            raise InvalidInput("The rate must be a percentage from 0 to 100.", field="rate")

    @property
    def due(self) -> date:
        """The day the tenure ends, even if it is a holiday."""
        return self.conventions.end_of(self.tenure, self.start)

    @property
    def matures(self) -> date:
        """The day the money is paid."""
        return self.paid_on(self.due)

    def paid_on(self, due: date) -> date:
        if self.conventions.holiday_maturity == "same-day":
            return due
        return self.holidays.next_working_day(due)
