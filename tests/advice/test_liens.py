"""A deposit that the bank holds back is never priced as if it were free."""

from datetime import date

import pytest

from tests.support.advice import ask, demo_holdings, demo_sources

HELD_BACK = [
    ({"pledged": True}, {}, "pledged as security"),
    ({"frozen": True}, {}, "is frozen"),
    ({}, {"frozen": True}, "is frozen"),
    ({}, {"deceased": True}, "A holder has died"),
]


def holdings(deposit, customer):
    held = demo_holdings("C-1003")
    return held.model_copy(
        update={
            "customer": held.customer.model_copy(update=customer),
            "deposits": (held.deposits[0].model_copy(update=deposit),),
        }
    )


@pytest.mark.parametrize(("deposit", "customer", "why"), HELD_BACK)
@pytest.mark.parametrize("fields", [{}, {"withdraw": "100000"}, {"tenures": ["2y"]}], ids=str)
@pytest.mark.parametrize("today", [date(2026, 1, 15), date(2026, 6, 20)], ids=["running", "due"])
def test_closing_it_is_not_priced(deposit, customer, why, fields, today):
    held, sources = holdings(deposit, customer), demo_sources(today)
    answer = ask("break_early", customer=held, sources=sources, **fields)
    assert answer.options == ()
    assert why in answer.text
    assert "cannot be closed" in answer.text


@pytest.mark.parametrize(("deposit", "customer", "why"), HELD_BACK)
def test_advice_on_renewing_it_says_why_it_cannot_be_booked(deposit, customer, why):
    answer = ask("compare", customer=holdings(deposit, customer), tenures=["1y", "2y"])
    assert why in answer.text
    assert not any(option.bookable for option in answer.options)
