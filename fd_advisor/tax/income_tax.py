"""Indian income tax on a year's taxable income, step by step."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from fd_advisor.platform.values import HUNDRED, ZERO
from fd_advisor.tax.status import TaxStatus
from fd_advisor.tax.year_rules import Band, RegimeRules, Topic, YearRules


class Assessment(NamedTuple):
    """Only `income` and `tax` are rounded."""

    income: Decimal
    slab_tax: Decimal
    rebate: Decimal
    """With its marginal relief."""
    surcharge_rate: Decimal
    surcharge: Decimal
    surcharge_relief: Decimal
    cess: Decimal
    tax: Decimal


class Slice(NamedTuple):
    above: Decimal
    up_to: Decimal
    rate: Decimal
    tax: Decimal


def assess(income: Decimal, status: TaxStatus, rules: YearRules) -> Assessment:
    regime = rules.regime(status.regime)
    slabs = regime.slabs_for(status.age_band)
    income = _rounded(max(income, ZERO), rules.round_to)
    slab_tax = _slab_tax(income, slabs)
    rebate = _rebate(income, slab_tax, regime) if status.gets_rebate else ZERO
    due = slab_tax - rebate
    rate, surcharge, relief = _surcharge(income, due, slabs, regime)
    due += surcharge - relief
    cess = due * rules.cess / HUNDRED
    tax = _rounded(due + cess, rules.round_to)
    return Assessment(income, slab_tax, rebate, rate, surcharge, relief, cess, tax)


def slices(income: Decimal, slabs: tuple[Band, ...]) -> Iterator[Slice]:
    """The income in each slab that it reaches, from the nil one up."""
    above, rate = ZERO, ZERO
    for slab in slabs:
        if income <= slab.above:
            break
        yield Slice(above, slab.above, rate, (slab.above - above) * rate / HUNDRED)
        above, rate = slab.above, slab.rate
    yield Slice(above, income, rate, (income - above) * rate / HUNDRED)


def taxable_part(
    interest: Decimal, other_interest: Decimal, status: TaxStatus, rules: YearRules
) -> Decimal:
    """What this interest adds to taxable income. Other interest uses the senior deduction first.

    A reversal inside the deduction adds nothing, so it never refunds tax that was not paid.
    """
    most = rules.regime(status.regime).senior_interest_deduction
    if status.age_band == "general" or not most:
        return interest
    return interest - (min(other_interest + interest, most) - min(other_interest, most))


def topics_behind(status: TaxStatus, *assessments: Assessment) -> list[Topic]:
    """The rules that played a part in any of these assessments."""
    topics: list[Topic] = ["new-regime" if status.regime == "new" else "old-regime"]
    highest = max(assessments)  # by income, the first field
    if any(assessment.rebate for assessment in assessments):
        topics.append("rebate")
    if highest.surcharge:
        topics.append("surcharge")
    if highest.cess:
        topics += ["cess", "rounding"]
    return topics


def _slab_tax(income: Decimal, slabs: tuple[Band, ...]) -> Decimal:
    """The sum of `slices`, without building them: a campaign asks for this very often."""
    total = ZERO
    for slab in reversed(slabs):
        if income > slab.above:
            total += (income - slab.above) * slab.rate
            income = slab.above
    return total / HUNDRED


def _rebate(income: Decimal, slab_tax: Decimal, regime: RegimeRules) -> Decimal:
    rebate = regime.rebate
    excess = income - rebate.income_limit
    if excess <= ZERO:
        return min(slab_tax, rebate.most)
    return max(slab_tax - excess, ZERO) if rebate.marginal_relief else ZERO


def _surcharge(
    income: Decimal, tax: Decimal, slabs: tuple[Band, ...], regime: RegimeRules
) -> tuple[Decimal, Decimal, Decimal]:
    """Its rate, its amount and the marginal relief from it."""
    band = regime.surcharge_band(income)
    if band is None:
        return ZERO, ZERO, ZERO
    surcharge = tax * band.rate / HUNDRED
    tax_at_edge = _slab_tax(band.above, slabs)
    below = regime.surcharge_band(band.above)
    due_at_edge = tax_at_edge * (HUNDRED + below.rate) / HUNDRED if below else tax_at_edge
    ceiling = due_at_edge + income - band.above
    return band.rate, surcharge, max(tax + surcharge - ceiling, ZERO)


def _rounded(amount: Decimal, unit: Decimal) -> Decimal:
    """Drops the paise, then takes the nearest multiple of `unit`, halves upwards."""
    return (amount // 1 * 2 + unit) // (unit * 2) * unit
