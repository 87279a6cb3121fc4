"""What a customer is told before they agree to renew."""

from fd_advisor.deposits.closure import ClosureRule, describe_closure
from fd_advisor.deposits.rate_card import Scheme


def disclosures_for(
    scheme: Scheme, closure: ClosureRule, currency: str, grievances: str
) -> tuple[str, ...]:
    locked_in = "The new deposit is locked in: it cannot be closed before it matures."
    return (
        "The rate is indicative until maturity. If that day's card is lower, or the sum moves by "
        "more than TDS, nothing is booked unless you agree again.",
        describe_closure(closure, currency) if scheme == "callable" else locked_in,
        "Anything paid out goes only to your linked account.",
        f"To complain, contact {grievances.rstrip('.')}.",
    )
