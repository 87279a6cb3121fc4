"""Which option wins, by how much, and what would change that, as sentences."""

from itertools import groupby

from fd_advisor.advice.answer import Option
from fd_advisor.advice.evidence import Finding
from fd_advisor.advice.explaining.priced_options import PricedOptions
from fd_advisor.advice.wording import day, listed
from fd_advisor.deposits.money import format_rate

_MOST_RIVALS_NAMED = 2


def recommendation(at: PricedOptions) -> Finding | None:
    if not at.is_comparison:
        return None
    verdict = (
        f"I recommend {at.label(at.best.id)}: it is worth {at.money(at.best.value_at_horizon)} "
        f"{at.tax_words} on {day(at.horizon)}"
    )
    leads = _leads(at)
    sentences = [f"{verdict}, which is {listed(leads)}." if leads else f"{verdict}."]
    if at.baseline and at.baseline.id == at.best.id:
        sentences.append("No plan with renewals that I tried does better.")
    if any(option.assumed for option in at.options):
        sentences.append("Renewals along the way are assumed to get today's rates.")
    if len({option.legs[0].payout for option in at.options}) > 1:
        sentences.append(_on_payouts(at))
    if at.best.id != "close" and any(option.id == "close" for option in at.options):
        sentences.append("Close it for cash only if you need the money now.")
    return Finding(key="recommendation", text=" ".join(sentences))


def break_even(at: PricedOptions) -> Finding | None:
    if at.break_even is None:
        return None
    varied, fixed = at.option(at.break_even.option), at.option(at.break_even.against)
    level = f"{_later_deposits(varied)} earned {format_rate(at.break_even.rate)}"
    if varied.id == at.best.id:
        who, rival, then = "The recommended option", at.label(fixed.id), "lose below"
    else:
        who, rival, then = at.label(varied.id), "the recommended option", "win above"
    text = f"{who} would break even with {rival} if {level}, and {then} that."
    return Finding(key="break_even", text=text)


def _later_deposits(option: Option) -> str:
    if not option.legs[0].closure:
        return "its renewals"
    return "the new deposit and its renewals" if option.rollovers else "the new deposit"


def _leads(at: PricedOptions) -> list[str]:
    rivals = [(each.option, at.label(each.option.id)) for each in at.best_first[1:]]
    if at.baseline and at.baseline.id != at.best.id:
        rivals = [(at.baseline, "the best single deposit")]
    elif len(rivals) > _MOST_RIVALS_NAMED:
        rivals = [(rival, f"the next best, {name}") for rival, name in rivals[:1]]
    leads = []
    for value, level in groupby(rivals, lambda rival: rival[0].value_at_horizon):
        gain, names = at.best.value_at_horizon - value, [name for _, name in level]
        lead = f"{at.money(gain)} more than" if gain else "the same as"
        leads.append(f"{lead} {listed(names, 'or')}")
    return leads


def _on_payouts(at: PricedOptions) -> str:
    if at.best.legs[0].payout == "maturity":
        return "Payouts are taken as spent, not reinvested: choose one if you need the income."
    if at.best.value_at_horizon == at.best_first[1].option.value_at_horizon:
        return "It pays you sooner."
    return "Its payouts count at face value, with nothing earned on them."
