"""Splits one range of tenures, or of amounts, by another."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from fd_advisor.deposits.rate_card import AmountBand, TenureRange, nominal_days

Range = TypeVar("Range", TenureRange, AmountBand)
_ENDLESS = 10**20


class _Boundary(NamedTuple):
    """The point between two neighbouring values: just below or just above `value`."""

    position: int
    value: Any
    above: bool


class RangeSplit(NamedTuple, Generic[Range]):
    inside: Range | None
    outside: list[Range]


def overlap(one: Range, other: Range) -> bool:
    (low, high), (other_low, other_high) = _boundaries(one), _boundaries(other)
    return max(low.position, other_low.position) < min(high.position, other_high.position)


def start_of(whole: Range) -> int:
    """A key to sort by."""
    return _boundaries(whole)[0].position


def split_range(whole: Range, by: Range) -> RangeSplit[Range]:
    """The part of `whole` that lies in `by`, and the parts either side."""
    if not overlap(whole, by):
        return RangeSplit(None, [whole])
    (low, high), (start, stop) = _boundaries(whole), _boundaries(by)
    start = start if start.position > low.position else low
    stop = stop if stop.position < high.position else high
    outside = [_between(whole, a, b) for a, b in ((low, start), (stop, high)) if a is not b]
    return RangeSplit(_between(whole, start, stop) if outside else whole, outside)


def _boundaries(whole: Range) -> tuple[_Boundary, _Boundary]:
    if isinstance(whole, TenureRange):
        return (
            _boundary(whole.shortest, not whole.includes_shortest, nominal_days, 1),
            _boundary(whole.longest, whole.includes_longest, nominal_days, _ENDLESS),
        )
    return (
        _boundary(whole.lowest, not whole.includes_lowest, _in_cents, 0),
        _boundary(whole.highest, whole.includes_highest, _in_cents, _ENDLESS),
    )


def _in_cents(amount: Any) -> int:
    return int(amount * 100)


def _boundary(value: Any, above: bool, measure: Callable[[Any], int], if_open: int) -> _Boundary:
    return _Boundary(if_open if value is None else measure(value) + above, value, above)


def _between(like: Range, low: _Boundary, high: _Boundary) -> Range:
    if isinstance(like, TenureRange):
        return TenureRange(
            shortest=low.value,
            longest=high.value,
            includes_shortest=not low.above,
            includes_longest=high.above or high.value is None,
        )
    return AmountBand(
        lowest=low.value,
        highest=high.value,
        includes_lowest=not low.above,
        includes_highest=high.above,
    )
