import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from fd_advisor.advice.intents.quote import Quote
from fd_advisor.advice.question import Reading
from fd_advisor.deposits.tenure import Tenure
from fd_advisor.understanding.reader import read_message
from fd_advisor.understanding.scoring import parse_examples, score

QUESTIONS = Path(__file__).with_name("questions")
LABELLED = '{"text": "any", "intent": "quote", "amount": "500.00", "tenures": ["2y"]}'


def scored(lines):
    return score(parse_examples(lines), lambda text: read_message(text, date(2026, 12, 25)))


@pytest.mark.parametrize(
    "name", ["accuracy-sample", "regression-everyday", "regression-distracting"]
)
def test_only_the_known_misses_are_missed(name):
    lines = (QUESTIONS / f"{name}.jsonl").read_text("utf-8").splitlines()
    known = {row["id"]: row["known_miss"] for row in map(json.loads, lines) if "known_miss" in row}
    assert {miss.id: miss.verdict for miss in scored(lines).misses} == known


@pytest.mark.parametrize(
    ("fields", "counts"),
    [
        pytest.param({}, (1, 0, 0, 0), id="right"),
        pytest.param({"amount": None}, (0, 1, 0, 0), id="asked"),
        pytest.param({"age": 40}, (0, 0, 1, 0), id="wrong"),
        pytest.param({"amount": Decimal(5000)}, (0, 0, 1, 1), id="mispriced amount"),
        pytest.param({"tenures": (Tenure(2),)}, (0, 0, 1, 1), id="mispriced tenure"),
    ],
)
def test_any_reader_can_be_scored(fields, counts):
    question = Quote(**{"amount": Decimal(500), "tenures": (Tenure(24),)} | fields)
    result = score(parse_examples([LABELLED]), lambda text: Reading(question=question))
    assert (result.right, result.asked, result.wrong, result.mispriced) == counts
