"""From a question to the plans worth pricing, or to the one thing that must be asked first."""

from collections.abc import Sequence
from datetime import date
from itertools import islice

from fd_advisor.advice.brief import Brief
from fd_advisor.advice.case import Case
from fd_advisor.advice.evidence import Finding
from fd_advisor.advice.plan import Plan
from fd_advisor.advice.planning.availability import Availability
from fd_advisor.advice.planning.closure_plans import closure_plans
from fd_advisor.advice.planning.goal import principal_needed, with_principal
from fd_advisor.advice.planning.intake import case_for
from fd_advisor.advice.planning.layouts import Layouts
from fd_advisor.advice.planning.notices import (
    UNAVAILABLE,
    CannotPrice,
    general_tax_notices,
    unavailable,
    unpriced_notices,
)
from fd_advisor.advice.pricing.eligibility import eligibility_of
from fd_advisor.advice.pricing.pricer import Pricer
from fd_advisor.advice.pricing.rates import look_up_rates
from fd_advisor.advice.question import (
    MOST_OPTIONS,
    BestTenure,
    BreakEarly,
    Clarification,
    GoalAmount,
    PayoutChoice,
    Reading,
    RenewInstruction,
    RenewOrSplit,
    TaxQuestion,
)
from fd_advisor.advice.search.best import best_plans
from fd_advisor.advice.sources.catalog import NoRateCard, Sources
from fd_advisor.advice.wording import day, how_often, listed
from fd_advisor.deposits.conventions import Payout
from fd_advisor.deposits.customer import Holdings
from fd_advisor.deposits.money import round_money
from fd_advisor.deposits.tenure import add_months
from fd_advisor.tax.liability import check_holder
from fd_advisor.tax.standing import HolderNotCovered
from fd_advisor.values import HUNDRED

MOST_RENEWALS = 600
"""Enough to set a week against ten years."""

_MOST_HINTS = 2


def plan_options(
    reading: Reading, holdings: Holdings | None, sources: Sources
) -> Brief | Clarification:
    case = reading.doubt or case_for(reading.question, holdings, sources)
    if isinstance(case, Clarification):
        return case
    if case.product is None:
        return _notices_only(case, unpriced_notices(case))
    try:
        return _Planner(case, sources).brief()
    except CannotPrice as refusal:
        return _notices_only(case, [refusal.notice])
    except (HolderNotCovered, NoRateCard) as refusal:
        return _notices_only(case, [Finding(key="refusal", text=f"{refusal.message.rstrip('.')}.")])


def _notices_only(case: Case, notices: Sequence[Finding]) -> Brief:
    return Brief(case=case, plans=(), horizon=case.start, notices=tuple(notices))


class _Planner:
    def __init__(self, case: Case, sources: Sources) -> None:
        self._case = case
        self._sources = sources
        self._pricer = Pricer.of(case, eligibility_of(case, sources), sources)
        self._product = self._pricer.calendar.product
        check_holder(case.payer, self._product.tax, sources.tax_rules)
        self._layouts = Layouts(case, self._pricer.calendar)
        self._availability = Availability(
            self._pricer, sources.catalog.card_on(self._product.id, case.start)
        )

    def brief(self) -> Brief | Clarification:
        if self._availability.top_rate > HUNDRED:
            raise CannotPrice("With its senior uplift the rate card exceeds 100%, so ask the bank.")
        question = self._case.question
        match question:
            case TaxQuestion(amount=None):
                notices = general_tax_notices(self._pricer, self._sources.tax_rules)
                return _notices_only(self._case, notices)
            case TaxQuestion(tenures=()):
                return self._running_deposit()
            case BreakEarly():
                return self._closure(question)
            case BestTenure():
                payout = self._payout(question.payout)
                return best_plans(question, payout, self._availability, self._sources)
            case GoalAmount():
                return self._goal(question)
            case RenewOrSplit():
                plans = self._layouts.renew_or_split(question, self._payout(question.payout))
                return self._offered(plans)
            case RenewInstruction() if len(question.parts) > 1:
                return self._in_parts(question)
            case PayoutChoice():
                return self._payout_choice(question)
            case _:
                return self._offered(self._singles([self._payout(question.payout)]))

    def _singles(self, payouts: Sequence[Payout]) -> list[Plan]:
        tenures = self._case.question.tenures
        return [self._layouts.single(tenure, payout) for tenure in tenures for payout in payouts]

    def _offered(
        self, asked: Sequence[Plan], refused: Sequence[Finding] = (), *, hints: bool = True
    ) -> Brief:
        plans, refusals = [], list(refused)
        for plan in {plan.id: plan for plan in asked}.values():
            if refusal := self._availability.refusal(plan):
                refusals.append(refusal)
            else:
                plans.append(plan)
        if len(plans) > MOST_OPTIONS:
            text = f"Only the first {MOST_OPTIONS} of the {len(plans)} options are shown."
            refusals.append(Finding(key=UNAVAILABLE, text=text))
            del plans[MOST_OPTIONS:]
        if not plans:
            return _notices_only(self._case, unavailable(refusals))

        horizon = max(plan.ends for plan in plans)
        first = plans[0].strands[0].legs[0]
        self._availability.refuse_vast_growth(
            horizon, None if first.contract_rate is None else first
        )
        for plan in [each for each in plans if self._renews_too_often(each, horizon)]:
            text = f"“{plan.label}” is too short to compare with a deposit until {day(horizon)}."
            refusals.append(Finding(key=UNAVAILABLE, text=text))
            plans.remove(plan)
        tenures = dict.fromkeys(self._case.question.tenures if hints else ())
        nearby = filter(None, map(self._availability.better_nearby, tenures))
        return Brief(
            case=self._case,
            plans=tuple(plans),
            horizon=horizon,
            notices=(*unavailable(refusals), *islice(nearby, _MOST_HINTS)),
        )

    def _in_parts(self, question: RenewInstruction) -> Brief:
        shares = [part.amount for part in question.parts]
        if any(share != round_money(share, self._product.currency) for share in shares):
            raise CannotPrice("A part has more decimal places than its currency.")
        plan = self._layouts.side_by_side(question.tenures, self._payout(question.payout), shares)
        return self._offered([plan], hints=False)

    def _renews_too_often(self, plan: Plan, horizon: date) -> bool:
        lasts = [strand.legs[-1] for strand in plan.strands if strand.rolls_over]
        renewals = sum((horizon - leg.ends) // (leg.ends - leg.start) for leg in lasts)
        return renewals > MOST_RENEWALS and plan.ends < horizon

    def _payout_choice(self, question: PayoutChoice) -> Brief:
        """One payout alone is set against taking the interest at maturity."""
        asked = dict.fromkeys(question.payouts or filter(None, [question.payout]))
        if set(asked) <= {"maturity"}:
            asked = dict.fromkeys(self._product.payouts)
        elif len(asked) == 1 and "maturity" in self._product.payouts:
            asked = dict.fromkeys(("maturity", *asked))
        payouts, refusals = [], []
        for each in asked:
            try:
                payouts.append(self._payout(each))
            except CannotPrice as refusal:
                refusals.append(refusal.notice)
        return self._offered(self._singles(payouts), refusals)

    def _closure(self, question: BreakEarly) -> Brief | Clarification:
        planned = closure_plans(question, self._layouts, self._availability, self._sources)
        return planned if isinstance(planned, Clarification) else self._offered(*planned)

    def _payout(self, asked: Payout | None) -> Payout:
        """ "Monthly" means the product's own kind of monthly, discounted or not."""
        offered = self._product.payouts
        if asked is None or asked in offered:
            return asked or offered[0]
        for payout in offered:
            if how_often(payout) == how_often(asked):
                return payout
        ways = listed([how_often(payout) for payout in offered], "or")
        raise CannotPrice(f"The {self._product.name} pays interest {ways}, not {how_often(asked)}.")

    def _running_deposit(self) -> Brief | Clarification:
        deposit = self._case.deposit
        if deposit is None:
            return Clarification(
                question="For how long should the deposit run?", missing=("tenures",)
            )
        return self._offered([self._layouts.keep(self._pricer.calendar.running(deposit))])

    def _goal(self, question: GoalAmount) -> Brief:
        is_income = question.goal == "monthly_income"
        payout = self._payout("monthly" if is_income else "maturity")
        plans, refusals = [], []
        for tenure in question.tenures:
            plan = self._layouts.single(tenure, payout, rolls_over=False)
            rates = look_up_rates(self._case, plan, plan.ends, self._sources)
            if not all(each.slabs for each in rates.tenures):
                plans.append(plan)  # It is refused with the nearest tenures.
            elif is_income and tenure.end(self._case.start) < add_months(self._case.start, 1):
                text = f"A deposit for {tenure.in_words()} is too short to pay a monthly income."
                refusals.append(Finding(key=UNAVAILABLE, text=text))
            elif principal := principal_needed(self._pricer, plan, rates, self._case.amount):
                plans.append(with_principal(plan, principal))
            else:
                text = f"No deposit that the bank takes for {tenure.in_words()} reaches that goal."
                rows = self._availability.rows(*rates.tenures[0].slabs)
                refusals.append(Finding(key=UNAVAILABLE, text=text, sources=rows))
        return self._offered(plans, refusals, hints=False)
