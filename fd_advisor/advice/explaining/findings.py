"""What the figures show, as sentences."""

from collections.abc import Iterator
from decimal import Decimal

from fd_advisor.advice.answer import EarlyClosure, Leg, Option
from fd_advisor.advice.evidence import Finding
from fd_advisor.advice.explaining.situation import Situation
from fd_advisor.advice.explaining.tax_findings import tax_basis, tax_by_year, tds
from fd_advisor.advice.explaining.verdict import break_even, recommendation
from fd_advisor.advice.planning.intake import prices_running_deposit
from fd_advisor.advice.question import BestTenure, BreakEarly, GoalAmount
from fd_advisor.advice.wording import day, how_often, listed
from fd_advisor.deposits.closure import describe_closure
from fd_advisor.deposits.money import format_rate
from fd_advisor.deposits.tenure import age_on

_UNCHARGED = {
    "senior-waiver": "The penalty is waived for a senior citizen.",
    "rebooking-waiver": "The penalty is waived for rebooking.",
    "too-early": "It is too early for any interest.",
}


def findings_of(at: Situation) -> Iterator[Finding]:
    yield Finding(key="understood", text=f"{_what_was_asked(at)}, {tax_basis(at)}:")
    for option in at.options:
        yield _figures(at, option)
    tellers = (_ladder, _closure, recommendation, break_even, _senior, tax_by_year, tds, _next_step)
    yield from filter(None, (tell(at) for tell in tellers))


def _what_was_asked(at: Situation) -> str:
    case, question = at.case, at.case.question
    amount = at.money(case.amount)
    if isinstance(question, GoalAmount):
        each = "a month" if question.goal == "monthly_income" else "at maturity"
        return f"To have {amount} {each} from a deposit made on {day(case.start)}"
    if prices_running_deposit(question):
        first = at.options[0].legs[0]
        what = (
            f"For {amount} booked on {day(first.start)} for {first.tenure.in_words()} "
            f"at {format_rate(first.rate)}"
        )
    elif case.deposit:
        what = f"For {amount} from your deposit {case.deposit.id}, renewed on {day(case.start)}"
    else:
        what = f"For {amount} deposited on {day(case.start)}"
    if isinstance(question, BreakEarly) and question.withdraw:
        return f"{what}, taking out {at.money(question.withdraw)}"
    if isinstance(question, BestTenure):
        return f"{what} and back by {day(at.horizon)}"
    return what


def _figures(at: Situation, option: Option) -> Finding:
    rates = listed(list(dict.fromkeys(format_rate(_rate_earned(leg)) for leg in option.legs)))
    figures = f"{option.label}, at {rates}{_needs(at, option)}: {_earnings(at, option)}."
    text = " ".join(filter(None, (figures, _payment(at, option), _gain(at, option))))
    return Finding(key=f"option.{option.id}", text=text, sources=at.card_rows(option))


def _needs(at: Situation, option: Option) -> str:
    if not isinstance(at.case.question, GoalAmount):
        return ""
    least = ", the least that the bank takes" if option.principal == at.product.minimum else ""
    return f", needs a deposit of {at.money(option.principal)}{least}"


def _rate_earned(leg: Leg) -> Decimal:
    return leg.closure.rate_applied if leg.closure else leg.rate


def _earnings(at: Situation, option: Option) -> str:
    gross = f"{at.money(option.gross_interest)} interest"
    if option.tax is None or option.net_interest is None or option.after_tax_yield is None:
        return f"{gross} before tax, or {format_rate(option.pre_tax_yield)} a year"
    yearly = f"{format_rate(option.after_tax_yield)} a year"
    if not option.tax:
        return f"{gross} with no tax, or {yearly}"
    tax = at.money(abs(option.tax))
    taxed = f"less {tax} tax" if option.tax > 0 else f"with {tax} of tax saved"
    return f"{gross}, {taxed}, leaves {at.money(option.net_interest)}, or {yearly}"


def _payment(at: Situation, option: Option) -> str | None:
    leg, *others = option.legs
    if others or leg.closure or at.has_ladder:
        return None
    if leg.periodic_payout is not None and leg.periodic_payout != leg.interest:
        about = "about " if at.product.interest.method == "actual-days" else ""
        return f"It pays {about}{at.money(leg.periodic_payout)} {how_often(leg.payout)} before tax."
    if len(at.options) > 1 or leg.payout != "maturity":
        return None
    after = ", after TDS" if leg.tds else ""
    return f"It matures at {at.money(leg.proceeds)} on {day(leg.matures)}{after}."


def _gain(at: Situation, option: Option) -> str | None:
    """The winner's gain is left to the recommendation."""
    if at.baseline is None or option.id == at.best.id:
        return None
    if option.id == at.baseline.id:
        ends = option.legs[0].matures
        early = f", and it ends on {day(ends)}" if ends < at.horizon else ""
        return f"This is the best single deposit{early}."
    gain = option.value_at_horizon - at.baseline.value_at_horizon
    return f"That is {at.money(gain)} more than the best single deposit." if gain > 0 else None


def _ladder(at: Situation) -> Finding | None:
    best = at.best_first[0]
    rungs = [
        f"{at.money(leg.principal)} for {leg.planned.tenure.in_words()} pays "
        f"{at.money(leg.proceeds)} on {day(leg.planned.ends)}, for the {at.money(need.amount)} "
        f"needed by {day(need.on)}"
        for strand, (leg, *_) in zip(best.plan.strands, best.own.strands, strict=True)
        if (need := strand.meets)
    ]
    return Finding(key="ladder", text=f"In the ladder, {'; '.join(rungs)}.") if rungs else None


def _closure(at: Situation) -> Finding | None:
    closed = [(leg, leg.closure) for option in at.options for leg in option.legs if leg.closure]
    if not closed:
        return None
    # A waiver or TDS can make the options' closures differ. Closing for cash is planned last.
    leg, closure = closed[-1]
    after = " after TDS" if leg.tds else ""
    if closure.already_paid_out:
        after += f", allowing for the {at.money(closure.already_paid_out)} already paid out"
    terms = describe_closure(at.product.early_closure, at.product.currency)
    text = f"Closing today pays {at.money(leg.proceeds)}{after}. {_cost(at, leg, closure)} {terms}"
    return Finding(key="closure", text=text, sources=at.clauses("early_closure"))


def _cost(at: Situation, leg: Leg, closure: EarlyClosure) -> str:
    lost = closure.interest_at_contract_rate - leg.interest
    charged = f"The penalty is {at.money(closure.penalty)}."
    if closure.basis in _UNCHARGED or not closure.penalty:
        charged = _UNCHARGED.get(closure.basis, "There is no penalty.")
    if lost <= closure.penalty:
        return charged
    return f"{charged} In all, you give up {at.money(lost)} of the interest earned so far."


def _senior(at: Situation) -> Finding | None:
    barred, born = at.pricer.eligibility.barred_because, at.case.payer.birth_date
    rule, best = at.product.senior, at.best_first[0]
    if at.case.is_joint_holder:
        return None
    if barred and born and age_on(at.case.start, born) >= rule.age:
        text = f"The senior rate does not apply, because {barred}."
        return Finding(key="senior", text=text, sources=at.clauses("senior"))
    firsts = {leg.age_class: leg for leg in reversed(at.best.legs)}
    oldest = firsts.get("super_senior")
    is_super = oldest is not None and at.has_super_senior_rates
    leg = oldest if is_super else firsts.get("senior", oldest)
    if leg is None or prices_running_deposit(at.case.question):
        return None
    plain = at.pricer.without_age_rates().value_again(best, at.horizon)
    gain = at.best.value_at_horizon - plain
    if gain <= 0:
        return None
    name, age = ("super senior", rule.super_age) if is_super else ("senior", rule.age)
    return Finding(
        key="senior",
        text=f"The {name} rate applies, because you are {age} or older on the booking date, "
        f"{day(leg.start)}. Your age adds {at.money(gain)} {at.tax_words} to {at.the_best}.",
        sources=at.clauses("senior"),
    )


def _next_step(at: Situation) -> Finding | None:
    sentences = []
    if at.case.question.intent == "renew_instruction":
        sentences.append("Nothing has been booked.")
    if at.is_pre_tax:
        known_by = "tax bracket or income" if at.product.tax == "india" else "tax bracket"
        sentences.append(f"Tell me your {known_by} to see what you keep after tax.")
    return Finding(key="next_step", text=" ".join(sentences)) if sentences else None
