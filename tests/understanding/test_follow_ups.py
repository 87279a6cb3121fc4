"""A later message adds to an instruction or corrects it. If it could be either, it is asked."""

import pytest

from fd_advisor.advice.question import Clarification
from tests.support.conversation import converse
from tests.understanding.test_instructions import PRINCIPAL, offered

WHOLE = "Renew for 2 years"
LESS = "Take out 2 lakh and renew the rest for 2 years"
HALF = "Renew half for 2 years"
CAPITAL = "Renew only the principal for 2 years"
SUM = "Renew 5 lakh for 2 years"
PARTS = "Renew 3 lakh for 1 year and 7 lakh for 3 years"
ONE_MONTHLY = "Renew 3 lakh for 1 year with monthly interest and 7 lakh for 3 years"
ASIDE = "Can I take a loan against it?"
MONTHLY = "monthly-discounted"


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        # Additions
        ([LESS, "also take out 1 lakh"], "700000 24m"),
        ([LESS, "and I need 50k"], "750000 24m"),
        ([LESS, "also send 50k to my savings account"], "750000 24m"),
        ([LESS, "take out 1 lakh more"], "700000 24m"),
        ([LESS, "sorry, take out 1 lakh as well"], "700000 24m"),
        ([LESS, "also take out 1 lakh and make it 3 years"], "700000 36m"),
        ([LESS, ASIDE, "also take out 1 lakh"], "700000 24m"),
        ([LESS, "And for 3 years?", "also take out 1 lakh"], "700000 36m"),
        ([SUM, "and renew 5 lakh for 1 year"], "500000 24m, 500000 12m"),
        ([SUM, "also renew 3 lakh for 1 year"], "500000 24m, 300000 12m"),
        ([SUM, ASIDE, "also renew 3 lakh for 1 year"], "500000 24m, 300000 12m"),
        ([SUM, "and the rest for 1 year"], "500000 24m, 500000 12m"),
        (
            [SUM, "and 3 lakh for 1 year", "the rest for 3 years"],
            "500000 24m, 300000 12m, 200000 36m",
        ),
        # Corrections
        ([LESS, "no, just the principal"], f"{PRINCIPAL} 24m"),
        ([LESS, "actually take out 3 lakh"], "700000 24m"),
        ([LESS, "take out 3 lakh in total"], "700000 24m"),
        ([HALF, "actually just take out 2 lakh"], "800000 24m"),
        ([HALF, "no, only the principal"], f"{PRINCIPAL} 24m"),
        ([CAPITAL, "no, take out 1 lakh"], "900000 24m"),
        ([CAPITAL, "Take out 1 lakh and renew the rest for 3 years"], "900000 36m"),
        ([SUM, "no, take out 1 lakh"], "900000 24m"),
        ([SUM, "no, 3 lakh for 1 year"], "300000 12m"),
        ([WHOLE, "and for 18 months"], "1000000 18m"),
        ([WHOLE, "And for 18 months?", "go ahead"], "1000000 18m"),
        ([WHOLE, "extend it to 3 years"], "1000000 36m"),
        # Replies
        ([LESS, "take out 1 lakh", "As well"], "700000 24m"),
        ([LESS, "take out 1 lakh", "yes", "instead"], "900000 24m"),
        ([LESS, "take out 1 lakh", "also take out 50k"], "750000 24m"),
        ([LESS, "take out 1 lakh, for 3 years", "both"], "700000 36m"),
        ([LESS, "take out 1 lakh", "renew for 3 years", "as well"], "700000 36m"),
        ([LESS, f"and {LESS}", "instead"], "800000 24m"),
        ([SUM, "renew 3 lakh for 1 year", "the first"], "500000 24m, 300000 12m"),
        ([SUM, "renew 3 lakh for 1 year", "Instead"], "300000 12m"),
        ([WHOLE, "and 6 months", "30 months"], "1000000 30m"),
        ([WHOLE, "extend it by 6 months", "the first"], "1000000 30m"),
        ([ONE_MONTHLY, "Interest at maturity"], "300000 12m, 700000 36m"),
        ([ONE_MONTHLY, "Monthly interest"], f"300000 12m {MONTHLY}, 700000 36m {MONTHLY}"),
        # Said before the instruction
        (["I want to withdraw 2 lakh", WHOLE], "800000 24m"),
        (["I need 2 lakh for my daughter's fees", ASIDE, WHOLE], "800000 24m"),
        (["Pay out the interest", WHOLE], f"{PRINCIPAL} 24m"),
        (["Pay out the interest", "renew the rest for 2 years"], f"{PRINCIPAL} 24m"),
        (
            ["I want the interest paid to my savings account at maturity", WHOLE],
            f"{PRINCIPAL} 24m",
        ),
        (["I want the interest paid quarterly", WHOLE], "1000000 24m quarterly"),
        (["Send the interest to my HDFC account", WHOLE, "leave that out"], "1000000 24m"),
        (["I have to pay 2 lakh from this FD", WHOLE, "leave that out"], "1000000 24m"),
        (["I want to withdraw 1 lakh", "never mind", WHOLE, "leave that out"], "1000000 24m"),
        (["Can I withdraw 2 lakh early?", WHOLE], "1000000 24m"),
        # Words that change nothing
        (["I need 1.5 lakh for a wedding, renew the rest for 2 years"], "850000 24m"),
        ([f"{WHOLE} at the best rate"], "1000000 24m"),
        ([f"{WHOLE}, I don't need the money now"], "1000000 24m"),
        ([f"{PARTS}, both with quarterly interest"], "300000 12m quarterly, 700000 36m quarterly"),
    ],
    ids=str,
)
def test_the_terms_of_the_whole_conversation(messages, expected):
    assert ", ".join(offered(converse(*messages))[1:]) == expected


@pytest.mark.parametrize(
    ("messages", "words"),
    [
        ([LESS, "take out 1 lakh"], "or instead"),
        ([LESS, "take out 1 lakh", ASIDE, WHOLE], "“take out 1 lakh”"),
        ([LESS, "3 years instead, and take out 1 lakh"], "or instead"),
        ([LESS, "and the interest too"], "the interest too"),
        ([LESS, "What if I break it early?", WHOLE], "less 200,000"),
        ([HALF, "only the principal"], "or instead"),
        ([HALF, "also take out 25%"], "25%"),
        ([HALF, "and the other half for 1 year"], "each part"),
        ([SUM, "renew 3 lakh for 1 year"], "or instead"),
        ([SUM, "also renew 3 lakh"], "3 lakh"),
        ([SUM, "and pay out the interest"], "the interest"),
        (["Renew the principal less 1 lakh for 2 years", "no, take out 2 lakh"], "or instead"),
        (["Take out 25% and renew the rest for 2 years", "make it 30%"], "30%"),
        ([WHOLE, "and 6 months"], "30 months or 6 months"),
        ([WHOLE, "extend it by 6 months"], "30 months or 6 months"),
        ([WHOLE, "6 more months"], "30 months or 6 months"),
        ([WHOLE, "also renew 3 lakh for 1 year"], "each part"),
        ([PARTS, "make it 2 years"], "each part"),
        ([SUM, "and 3 lakh for 1 year", "no, 4 lakh for 1 year"], "each part"),
        ([SUM, "actually reduce it by 1 lakh"], "reduce it by 1 lakh"),
        ([LESS, "then renew 3 lakh for 1 year"], "or instead"),
        (["I have to pay 2 lakh for my son's admission from this FD", WHOLE], "pay 2 lakh"),
        (["I want to withdraw 1 lakh", "never mind, I don't need it", WHOLE], "less 100,000"),
        (["Send the interest to my HDFC account", WHOLE], "HDFC account"),
        (["I want to withdraw 2 lakh", CAPITAL], "or instead"),
        ([ONE_MONTHLY], "Should all have monthly interest"),
        ([f"{PARTS} with monthly interest"], "Should all have monthly interest"),
        ([f"{SUM} with monthly interest", "and the rest for 1 year"], "Should all have monthly"),
        (["Renew 1 lakh for 5 years as a tax saver and 50,000 for 5 years"], "tax saver"),
    ],
    ids=str,
)
def test_what_could_mean_two_things_gets_no_terms(messages, words):
    reply = converse(*messages)
    assert isinstance(reply, Clarification)
    assert words in reply.question
