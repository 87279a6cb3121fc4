"""Which policies a question may be answered from."""

from dataclasses import replace

import pytest

from fd_advisor.advice.policy_answer import policies_to_search
from tests.support.advice import demo_holdings, demo_sources, question


@pytest.mark.parametrize(
    ("customer", "expected"),
    [
        ("C-1001", [["dollar-policy"], ["grievances"]]),
        ("C-1003", [["deposit-policy"], ["grievances"]]),
        (None, [["deposit-policy", "dollar-policy"], ["grievances"]]),
    ],
)
def test_another_products_policy_is_never_searched(customer, expected):
    demo = demo_sources()
    bank, [policy] = demo.catalog.bank, demo.catalog.policies
    products = tuple(
        each.model_copy(update={"policy": "dollar-policy"}) if each.currency == "USD" else each
        for each in bank.products
    )
    catalog = replace(
        demo.catalog,
        bank=bank.model_copy(update={"products": products}),
        policies=(policy, *(replace(policy, name=n) for n in ("dollar-policy", "grievances"))),
    )
    groups, _ = policies_to_search(
        question("policy_question", policy_text="Can I take a loan against it?"),
        customer and demo_holdings(customer),
        replace(demo, catalog=catalog),
    )
    assert [[each.name for each in group] for group in groups] == expected
