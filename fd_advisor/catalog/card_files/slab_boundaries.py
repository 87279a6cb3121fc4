"""Boundaries that a card leaves open: where a tier stops, and who gets a shared tenure."""

from collections import defaultdict
from collections.abc import Iterable

from fd_advisor.catalog.card_files.offered_rates import OfferedRate, OfferedRates
from fd_advisor.catalog.card_files.range_splitting import overlap
from fd_advisor.deposits.card_checks import Problem
from fd_advisor.deposits.rate_card import AmountBand


def close_tiers(found: OfferedRates) -> None:
    """Ends "$1,000 and over" where "$100,000 and over" starts. So too for two "up to" bands."""
    for group in _alike(found.offers):
        offers = [found.offers[index] for index in group]
        if len({offer.amounts for offer in offers}) < 2:
            continue
        for index, offer in zip(group, offers, strict=True):
            if offer.amounts.highest is not None and offer.amounts.lowest is not None:
                continue
            others = {other.amounts for other in offers if overlap(other.tenures, offer.tenures)}
            band = _up_to_next(offer.amounts, others)
            band = _down_to_last(band, others)
            if band != offer.amounts:
                found.offers[index] = offer._replace(amounts=band)
                message = (
                    f'The band "{offer.amounts.in_words()}" is read as "{band.in_words()}" '
                    "where the card has another tier."
                )
                found.problems.append(Problem.warning(message))


def _up_to_next(band: AmountBand, others: set[AmountBand]) -> AmountBand:
    higher = [other for other in others if (other.lowest or 0) > (band.lowest or 0)]
    if band.highest is not None or not higher:
        return band
    tier = min(higher, key=lambda other: other.lowest or 0)
    end = {"highest": tier.lowest, "includes_highest": not tier.includes_lowest}
    return band.model_copy(update=end)


def _down_to_last(band: AmountBand, others: set[AmountBand]) -> AmountBand:
    top = band.highest
    lower = [o for o in others if o.lowest is None and top and o.highest and o.highest < top]
    if band.lowest is not None or not lower:
        return band
    tier = max(lower, key=lambda other: other.highest or 0)
    end = {"lowest": tier.highest, "includes_lowest": not tier.includes_highest}
    return band.model_copy(update=end)


def settle_shared_ends(found: OfferedRates, winner: str | None) -> None:
    """Gives 12 months to "6 to 12 months" or "12 to 15 months". With no choice, it advises."""
    for group in _alike(found.offers):
        ranges = [index for index in group if not found.offers[index].tenures.is_special]
        starts = {
            (offer.amounts, offer.tenures.shortest): index
            for index in ranges
            if (offer := found.offers[index]).tenures.includes_shortest and offer.tenures.shortest
        }
        for index in ranges:
            shorter = found.offers[index]
            key = shorter.amounts, shorter.tenures.longest
            if key[1] is None or not shorter.tenures.includes_longest or key not in starts:
                continue
            longer = found.offers[starts[key]]
            if winner is None:
                if shorter.rate != longer.rate:
                    found.problems.append(Problem.warning(_ADVICE))
                continue
            loser, flag = (index, "longest") if winner == "longer" else (starts[key], "shortest")
            offer = found.offers[loser]
            tenures = offer.tenures.model_copy(update={f"includes_{flag}": False})
            found.offers[loser] = offer._replace(tenures=tenures)
            message = f"Both hold {key[1].in_words()}, which goes to the {winner} slab as chosen."
            found.problems.append(Problem.warning(message, shorter.row, longer.row))


_ADVICE = (
    "Where one slab ends on the tenure that the next starts on, say which of them gets it, "
    "with --shared-ends shorter or --shared-ends longer."
)


def _alike(offers: list[OfferedRate]) -> Iterable[list[int]]:
    groups: dict[object, list[int]] = defaultdict(list)
    for index, offer in enumerate(offers):
        if not offer.over:
            groups[offer.age, offer.scheme, offer.tenures.is_special].append(index)
    return groups.values()
