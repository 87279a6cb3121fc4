"""Answers that need no option priced."""

from collections.abc import Iterable

from fd_advisor.advice.case import Case
from fd_advisor.advice.evidence import Finding
from fd_advisor.advice.explaining.income import income_in_words
from fd_advisor.advice.planning.not_renewing import not_renewing_notice
from fd_advisor.advice.pricing.pricer import Pricer
from fd_advisor.advice.sources.citations import clause_ids
from fd_advisor.deposits.holder import Residency
from fd_advisor.deposits.money import format_money
from fd_advisor.tax.citations import citation_ids
from fd_advisor.tax.liability import tax_on_interest
from fd_advisor.tax.rules import RuleBook
from fd_advisor.tax.tds import tds_on_interest
from fd_advisor.tax.year_rules import Topic
from fd_advisor.tax.years import tax_year_of
from fd_advisor.values import ZERO

UNAVAILABLE = "unavailable"

_CAN_DO = (
    "I can work out what a deposit earns after tax, compare tenures, weigh closing one early, "
    "find the best plan for an amount, and quote the bank's rules."
)
_TOPICS: dict[Residency, tuple[Topic, ...]] = {
    "resident": ("accrual", "tds", "declaration"),
    "nro": ("accrual", "tds-nro"),
    "nre": ("nre",),
}


class CannotPrice(Exception):
    """The question is understood, and the honest answer is why there are no figures."""

    def __init__(self, reason: str, sources: tuple[str, ...] = ()) -> None:
        super().__init__(reason)
        self.notice = Finding(key="refusal", text=reason, sources=sources)


def unavailable(reasons: Iterable[Finding]) -> list[Finding]:
    """What was asked for and is not in the options. Beside options, these are warnings."""
    distinct = {reason.text: reason for reason in reasons}.values()
    return [
        Finding(key=f"{UNAVAILABLE}.{place}", text=reason.text, sources=reason.sources)
        for place, reason in enumerate(distinct, 1)
    ]


def unpriced_notices(case: Case) -> list[Finding]:
    """A policy question needs none: the search's clauses are its answer."""
    if case.question.intent == "policy_question":
        return []
    if case.question.intent != "out_of_scope":
        return [not_renewing_notice(case)]
    return [Finding(key="refusal", text=f"I can only help with fixed deposits. {_CAN_DO}")]


def general_tax_notices(pricer: Pricer, rules: RuleBook) -> list[Finding]:
    """The rules in force, applied to a year's interest if the question gives one."""
    case, product = pricer.case, pricer.calendar.product
    invitation = Finding(
        key="invitation", text="Tell me an amount and a tenure, and I will work out their tax."
    )
    if product.tax == "flat":
        text = "Interest is taxed at your own rate in the year it accrues, and nothing is withheld."
        return [Finding(key="tax", text=text, sources=clause_ids(product, "tax")), invitation]

    year = tax_year_of(case.start, product.tax)
    in_force = rules.for_year(year).year
    ids = citation_ids(in_force, _TOPICS[case.payer.residency])
    notices = [Finding(key=each, text=rules.citation(each).text, sources=(each,)) for each in ids]
    if interest := case.question.other_interest:
        payer = case.payer.model_copy(update={"other_interest": ZERO})
        tds = tds_on_interest(interest, year, payer, product.tax, rules)
        tax = tax_on_interest(interest, year, payer, product.tax, rules)
        text = f"On {format_money(interest, 'INR')} of interest from this bank in {year.label}, "
        text += f"TDS is {format_money(tds.tds, 'INR')}. {tds.rule}"
        if tax.tax is not None:
            has_income = payer.income or payer.salary or payer.family_pension
            on_top = f" on top of {income_in_words(payer, tax)}" if has_income else ""
            text += f" That interest{on_top} costs {format_money(tax.tax, 'INR')} in tax."
        notices.insert(0, Finding(key="tax", text=text, sources=(*tds.sections, *tax.sections)))
    return [*notices, invitation]
