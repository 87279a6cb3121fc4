"""The income that interest is taxed on top of, in words."""

from decimal import Decimal

from fd_advisor.advice.wording import listed
from fd_advisor.deposits.money import format_money
from fd_advisor.tax.liability import YearTax
from fd_advisor.tax.payer import Taxpayer


def income_in_words(payer: Taxpayer, tax: YearTax) -> str:
    """Each source, with the deduction that was applied to it."""
    parts = []
    if payer.salary is not None:
        salary, less = _rupees(payer.salary), _rupees(tax.deductions.standard)
        parts.append(f"a salary or pension of {salary} less the standard deduction of {less}")
    if payer.family_pension is not None:
        pension, less = _rupees(payer.family_pension), _rupees(tax.deductions.family_pension)
        parts.append(f"a family pension of {pension} less its deduction of {less}")
    if payer.income is None and payer.other_interest:
        parts.append("your other interest at this bank")
    elif payer.income is not None and (payer.income or not parts):
        parts.append(f"{'other' if parts else 'an'} income of {_rupees(payer.income)}")
    return listed(parts)


def _rupees(amount: Decimal) -> str:
    return format_money(amount, "INR")
