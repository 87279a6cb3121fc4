from decimal import Decimal

import pytest

from fd_advisor.advice.intents.best_tenure import BestTenure
from fd_advisor.advice.intents.break_early import BreakEarly
from fd_advisor.advice.intents.goal_amount import GoalAmount
from fd_advisor.advice.intents.quote import Quote
from fd_advisor.advice.intents.tax_question import TaxQuestion
from fd_advisor.advice.planning.completeness import what_is_missing


@pytest.mark.parametrize(
    ("question", "missing", "words"),
    [
        (Quote(), ("amount", "tenures"), "How much is the deposit, and for how long"),
        (GoalAmount(goal="monthly_income"), ("amount", "tenures"), "each month"),
        (BreakEarly(amount=Decimal(500)), ("booked_on", "booked_tenure"), "On what date"),
    ],
)
def test_one_question_asks_for_all_that_is_absent(question, missing, words):
    asked = what_is_missing(question)
    assert asked.missing == missing
    assert words in asked.question


@pytest.mark.parametrize("question", [BestTenure(amount=Decimal(500)), TaxQuestion()])
def test_some_questions_need_no_tenure(question):
    assert what_is_missing(question) is None
