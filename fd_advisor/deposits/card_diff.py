"""What changes for depositors when one card replaces another.

It compares the rates that deposits get, so relabelled or re-cut slabs show only what moves.
"""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import groupby, pairwise
from typing import get_args

from fd_advisor.deposits.rate_card import (
    AmbiguousRate,
    AmountBand,
    AmountNotOffered,
    RateCard,
    Scheme,
    Slab,
    TenureRange,
    amount_steps,
    slab_for_amount,
)
from fd_advisor.deposits.tenure import Tenure
from fd_advisor.platform.values import Rate, Value

_SCHEME_NAMES = {"callable": "", "non_callable": "non-callable", "tax_saver": "tax saver"}


class Rates(Value):
    general: Rate
    senior: Rate | None = None
    super_senior: Rate | None = None

    def __str__(self) -> str:
        ages = (("", self.general), ("senior ", self.senior), ("super senior ", self.super_senior))
        return ", ".join(f"{age}{percent(rate)}%" for age, rate in ages if rate is not None)


class Difference(Value):
    scheme: Scheme
    tenures: TenureRange
    amounts: AmountBand
    old: Rates | None
    """None where the card gives such a deposit no rate."""
    new: Rates | None

    def __str__(self) -> str:
        amounts = self.amounts.in_words()
        terms = [_SCHEME_NAMES[self.scheme], "" if self.amounts == AmountBand() else amounts]
        detail = f" ({'; '.join(filter(None, terms))})" if any(terms) else ""
        old, new = (rates or "not offered" for rates in (self.old, self.new))
        return f"{self.tenures.in_words()}{detail}: {old} -> {new}"


def percent(rate: Decimal) -> str:
    """With two decimals, or more where the rate has them."""
    return f"{rate:.2f}" if rate == round(rate, 2) else f"{rate.normalize():f}"


def differences(old: RateCard, new: RateCard, on: date) -> tuple[Difference, ...]:
    """For deposits booked on that day. Neighbours that change alike are reported as one."""
    found: list[Difference] = []
    for scheme in get_args(Scheme):
        before, after = ([s for s in card.slabs if s.scheme == scheme] for card in (old, new))
        steps = _tenure_steps(before + after, on)
        by_band = [
            (band, list(_changes(before, after, steps, on, amount)))
            for band, amount in amount_steps(before + after)
        ]
        for changes, alike in groupby(by_band, key=lambda pair: pair[1]):
            amounts = _joined([band for band, _ in alike])
            found += [
                Difference(scheme=scheme, tenures=tenures, amounts=amounts, old=was, new=now)
                for tenures, was, now in changes
            ]
    return tuple(found)


def _tenure_steps(slabs: Sequence[Slab], on: date) -> list[TenureRange]:
    """All tenures, cut at every edge of the slabs and named in the cards' own units."""
    edges: dict[date, tuple[Tenure, bool]] = {}  # True where the cut falls just above the tenure
    for tenures in (slab.tenures for slab in slabs):
        if tenures.shortest is not None:
            edges[tenures.first_maturity(on)] = tenures.shortest, not tenures.includes_shortest
    starts = dict(edges)
    for tenures in (slab.tenures for slab in slabs):
        if tenures.longest is not None:
            day_after = tenures.last_maturity(on) + timedelta(1)
            edges[day_after] = tenures.longest, tenures.includes_longest
    starts = edges | starts
    days = [None, *sorted(day for day in edges if day > on + timedelta(1)), None]
    steps = []
    for first, after in pairwise(days):
        low, above = starts[first] if first else (None, False)
        high, with_high = edges[after] if after else (None, True)
        steps.append(
            TenureRange(
                shortest=low, longest=high, includes_shortest=not above, includes_longest=with_high
            )
        )
    return steps


def _changes(
    before: list[Slab], after: list[Slab], steps: list[TenureRange], on: date, amount: Decimal
) -> Iterator[tuple[TenureRange, Rates | None, Rates | None]]:
    old, new = ([s for s in slabs if s.amounts.covers(amount)] for slabs in (before, after))

    def both_rates(step: TenureRange) -> tuple[Rates | None, Rates | None]:
        matures = step.first_maturity(on)
        return _rates(old, on, matures, amount), _rates(new, on, matures, amount)

    for (was, now), alike in groupby(steps, key=both_rates):
        run = list(alike)
        if was != now:
            end = {"longest": run[-1].longest, "includes_longest": run[-1].includes_longest}
            yield run[0].model_copy(update=end), was, now


def _rates(slabs: list[Slab], on: date, matures: date, amount: Decimal) -> Rates | None:
    try:
        slab = slab_for_amount([slab for slab in slabs if slab.tenures.covers(on, matures)], amount)
    except (AmountNotOffered, AmbiguousRate):
        return None
    return Rates(general=slab.general, senior=slab.senior, super_senior=slab.super_senior)


def _joined(bands: list[AmountBand]) -> AmountBand:
    end = {"highest": bands[-1].highest, "includes_highest": bands[-1].includes_highest}
    return bands[0].model_copy(update=end)
