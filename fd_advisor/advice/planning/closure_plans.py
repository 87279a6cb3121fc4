"""Stay in a running deposit, or close it: for cash, or to rebook."""

from datetime import date
from decimal import Decimal

from fd_advisor.advice.answer import CardRow
from fd_advisor.advice.evidence import Finding
from fd_advisor.advice.plan import Plan, PlannedLeg
from fd_advisor.advice.planning.availability import Availability
from fd_advisor.advice.planning.layouts import Layouts
from fd_advisor.advice.planning.notices import CannotPrice
from fd_advisor.advice.pricing.eligibility import rate_for
from fd_advisor.advice.pricing.rates import look_up_rates, period_run
from fd_advisor.advice.question import BreakEarly, Clarification
from fd_advisor.advice.sources.catalog import Sources, in_force
from fd_advisor.advice.sources.citations import clause_ids
from fd_advisor.advice.wording import day
from fd_advisor.deposits.money import format_money, minor_unit, round_money
from fd_advisor.deposits.rate_card import AmbiguousRate, AmountNotOffered, slab_for_amount
from fd_advisor.deposits.tenure import Tenure
from fd_advisor.errors import InvalidInput

_LOCKED = {"tax_saver": "A tax-saver deposit", "non_callable": "A non-callable deposit"}


def closure_plans(
    question: BreakEarly, layouts: Layouts, availability: Availability, sources: Sources
) -> tuple[list[Plan], list[Finding]] | Clarification:
    """The plans, and why any rebooking that was asked for is not among them."""
    case, calendar = layouts.case, layouts.calendar
    running = _running(question, layouts, availability, sources)
    if isinstance(running, Clarification):
        return running
    availability.refuse_vast_growth(running.ends, running)
    part = round_money(question.withdraw or case.amount, calendar.product.currency)
    for_cash = layouts.close(running, part, None)
    run = period_run(for_cash.strands[0].legs[0], case, calendar)
    if run and _booking_day_rate(running.start, run, availability, sources) is None:
        return _old_card_needed(running.start, run, availability, sources)
    proceeds = _proceeds(for_cash, availability, sources)

    time_left = [] if question.withdraw else [calendar.tenure_until(case.start, running.ends)]
    plans, refusals = [layouts.keep(running)], []
    for tenure in question.tenures or time_left:
        rebook = layouts.close(running, part, tenure)
        new_deposit = rebook.strands[0].legs[1]
        # A waiver for rebooking can raise the proceeds, and so move them to another band.
        refusal = availability.leg_refusal(new_deposit, proceeds) or availability.leg_refusal(
            new_deposit, _proceeds(rebook, availability, sources)
        )
        if refusal is None:
            plans.append(rebook)
        elif question.tenures:
            refusals.append(refusal)
    if len(plans) == 1 or not question.tenures:
        plans.append(for_cash)
    return plans, refusals


def _running(
    question: BreakEarly, layouts: Layouts, availability: Availability, sources: Sources
) -> PlannedLeg | Clarification:
    booked_on, tenure = question.booked_on, question.booked_tenure
    if booked_on is None or tenure is None:
        raise ValueError("an incomplete question reached planning")
    _refuse_unless_closable(question, booked_on, tenure, layouts)
    rate, row = question.booked_rate, None
    if rate is None:
        found = _booking_day_rate(booked_on, tenure, availability, sources)
        if found is None:
            return Clarification(question="At what rate was it booked?", missing=("booked_rate",))
        rate, row = found
    return PlannedLeg(
        start=booked_on,
        ends=layouts.calendar.matures(booked_on, tenure),
        tenure=tenure,
        payout=question.payout or "maturity",
        contract_rate=rate,
        contract_row=row,
    )


def _old_card_needed(
    booked_on: date, run: Tenure, availability: Availability, sources: Sources
) -> Clarification:
    on_file = in_force(sources.catalog.cards, availability.card.name, booked_on)
    lack = "has no such rate" if on_file else "is not on file"
    ask = "Can the bank supply it?" if on_file else "Can the bank load that card?"
    return Clarification(
        question=f"Closing early pays the rate for {run.in_words()} from the card in force on "
        f"{day(booked_on)}, which {lack}. Today's rates cannot stand in for it. {ask}",
        missing=("booking_date_card",),
    )


def _proceeds(plan: Plan, availability: Availability, sources: Sources) -> Decimal:
    """What its closure pays today."""
    rates = look_up_rates(availability.pricer.case, plan, date.min, sources)
    try:
        return availability.pricer.project(plan, rates, date.min).strands[0][0].proceeds
    except InvalidInput as error:
        raise CannotPrice(error.message) from None


def _refuse_unless_closable(
    question: BreakEarly, booked_on: date, tenure: Tenure, layouts: Layouts
) -> None:
    case, product = layouts.case, layouts.calendar.product
    due = product.interest.end_of(tenure, booked_on)
    if case.obstacle:
        raise CannotPrice(
            f"{case.obstacle} It cannot be closed, in whole or in part, until the bank releases "
            "it, so I cannot say what closing would pay you. Ask the bank what a release needs."
        )
    if booked_on > case.start:
        raise CannotPrice(f"A deposit that opens on {day(booked_on)} has not started yet.")
    if due <= case.start:
        raise CannotPrice(
            f"That deposit's term ended on {day(due)}, so taking the money costs no penalty.",
            clause_ids(product, "renewal"),
        )
    if product.scheme in _LOCKED:
        raise CannotPrice(
            f"{_LOCKED[product.scheme]} cannot be closed before it matures, on {day(due)}.",
            clause_ids(product, "early_closure"),
        )
    if question.withdraw and not minor_unit(product.currency) <= question.withdraw <= case.amount:
        raise CannotPrice(
            f"The deposit's principal is {format_money(case.amount, product.currency)}, "
            f"so {format_money(question.withdraw, product.currency)} cannot be taken out of it."
        )


def _booking_day_rate(
    booked_on: date, tenure: Tenure, availability: Availability, sources: Sources
) -> tuple[Decimal, CardRow] | None:
    pricer = availability.pricer
    product = pricer.calendar.product
    card = in_force(sources.catalog.cards, product.id, booked_on)
    if card is None:
        return None
    slabs = card.content.slabs_for(booked_on, tenure, product.scheme)
    try:
        slab = slab_for_amount(slabs, pricer.case.amount)
    except (AmountNotOffered, AmbiguousRate):
        return None
    rate = rate_for(slab, pricer.eligibility.age_class(booked_on), product.senior)
    return rate, CardRow(version=card.version, row=slab.row)
