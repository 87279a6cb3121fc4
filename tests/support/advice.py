"""Sources and questions for tests of the pure advice layer."""

import json
from datetime import date
from functools import cache

from pydantic import TypeAdapter

from fd_advisor.advice.advise import advise
from fd_advisor.advice.question import Question
from fd_advisor.catalog.bank import Bank
from fd_advisor.catalog.model import Catalog, Published, Sources
from fd_advisor.demo.loader import demo_bank, demo_customers
from fd_advisor.deposits.rate_card import RateCard, Slab
from fd_advisor.tax.rules import installed_rules

TODAY = date(2026, 6, 15)
LONG_AGO = date(2020, 1, 1)

_QUESTION = TypeAdapter(Question)


def question(intent, **fields):
    """Fields as in JSON: question("quote", amount="5000", tenures=["1y"])."""
    return _QUESTION.validate_json(json.dumps({"intent": intent, **fields}, default=str))


@cache
def demo_sources(today=TODAY):
    """Each product's cards are numbered from 1, oldest first."""
    bundle, cards = demo_bank(today), []
    for card in bundle.cards:
        version = 1 + sum(each.name == card.product for each in cards)
        cards.append(Published(card.product, version, card.effective_from, card.reading.card))
    policies = [Published(each.id, 1, each.effective_from, each.policy) for each in bundle.policies]
    return Sources(today, Catalog(bundle.bank, tuple(cards), tuple(policies)), installed_rules())


def demo_holdings(customer_id, today=TODAY):
    return next(each for each in demo_customers(today) if each.customer.id == customer_id)


def slab(shortest, longest, rate, *, senior=None, amounts=None, scheme="callable"):
    """Both tenures are included. `amounts` is (from, below), and either may be None."""
    lowest, highest = amounts or (None, None)
    return {
        "label": f"{shortest} to {longest}",
        "tenures": {"shortest": shortest, "longest": longest},
        "amounts": {"lowest": lowest, "highest": highest},
        "scheme": scheme,
        "general": rate,
        "senior": senior,
    }


def card_of(*slabs):
    """Rows are numbered from 1."""
    rows = (json.dumps({"row": row, **each}, default=str) for row, each in enumerate(slabs, 1))
    return RateCard(slabs=tuple(map(Slab.model_validate_json, rows)))


def sources_with(card, *, like="inr-deposit", today=TODAY, holidays=None, **product):
    """A bank of one product: a demo one with these fields replaced, as in JSON."""
    demo = demo_sources()
    bank = demo.catalog.bank.model_dump(mode="json")
    bank["products"] = [demo.catalog.bank.product(like).model_dump(mode="json") | product]
    bank["holidays"] = holidays or {}
    catalog = Catalog(
        Bank.model_validate_json(json.dumps(bank, default=str)),
        (Published(like, 1, LONG_AGO, card),),
        tuple(Published(each.name, 1, LONG_AGO, each.content) for each in demo.catalog.policies),
    )
    return Sources(today, catalog, demo.tax_rules)


def ask(intent, *, customer=None, sources=None, **fields):
    """`customer` is a demo customer's id, or Holdings. By default, a guest asks the demo bank."""
    sources = sources or demo_sources()
    holdings = demo_holdings(customer, sources.today) if isinstance(customer, str) else customer
    return advise(question(intent, **fields), holdings, sources)


def option(answer, option_id):
    return {each.id: each for each in answer.options}[option_id]
