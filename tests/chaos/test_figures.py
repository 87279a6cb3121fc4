"""The checker's sums against the product's, with no servers, and so on far more questions."""

import json
from dataclasses import asdict
from datetime import date, timedelta
from random import Random

import pytest

from tests.chaos.checker.figures import answer_faults
from tests.chaos.workload import guest_question
from tests.support.advice import ask, demo_sources


@pytest.mark.parametrize("seed", range(4))
def test_the_product_and_the_checker_agree(seed):
    chance = Random(seed)
    today = date(2026, 4, 1) + timedelta(chance.randrange(730))
    for _ in range(100):
        means = guest_question(chance)
        answer = ask(
            "compare" if len(means.months) > 1 else "quote",
            sources=demo_sources(today),
            amount=means.amount,
            currency=means.currency,
            tenures=[f"{months}m" for months in means.months],
            tax_rate=str(means.bracket),
            age=means.age,
        )
        faults = answer_faults(json.loads(answer.model_dump_json()), asdict(means), today)
        assert list(faults) == [], (today, means)
