"""What a model proposes is used only as far as the depositor's words bear it out."""

import pytest

from fd_advisor.advice.question import ConversationState
from fd_advisor.advice.redaction import redacted
from fd_advisor.understanding.model_reading import Enquiry, NotTraceable, traced_reading
from fd_advisor.understanding.proposal import Proposal
from fd_advisor.understanding.reader import read_message
from tests.support.advice import TODAY, demo_holdings, question
from tests.support.claude import proposal

TEXT = "I'm 63, in the 20% slab, a/c no 7712345. Rs 3.5 lakh for 18 months or 2 yrs?"
SAID = {"amount": "350000", "tenures": ["18m", "2y"], "tax_rate": "20", "age": 63}


def read(text, intent, earlier=None, **fields):
    return traced_reading(Proposal(**proposal(intent, **fields)), Enquiry(text, TODAY, earlier))


def test_figures_in_the_words_are_used():
    reading = read(TEXT, "compare", **SAID)
    assert (reading.question, reading.doubt) == (question("compare", currency="INR", **SAID), None)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("amount", "3500000"),
        ("amount", "7712345"),
        ("amount", "63"),
        ("amount", "3.5e5"),
        ("amount", ["350000", "700000"]),
        ("tenures", ["18m", "3y"]),
        ("tenures", ["63y"]),
        ("tenures", ["soon"]),
        ("tax_rate", "30"),
        ("tax_rate", "18"),
        ("age", 60),
        ("age", 20),
        ("income", "1200000"),
        ("turns_60_on", "2026-09-01"),
    ],
)
def test_a_figure_that_is_not_in_the_words_refuses_the_reading(field, value):
    with pytest.raises(NotTraceable) as refusal:
        read(TEXT, "compare", **SAID | {field: value})
    assert refusal.value.fields == (field,)


def test_a_claim_and_a_policy_question_need_the_depositors_own_words():
    with pytest.raises(NotTraceable) as refusal:
        read(TEXT, "compare", claims=[("residency", "nre", "I am an NRI")], policy_words="Pay me")
    assert refusal.value.fields == ("residency", "policy_text")
    abroad = read(f"{TEXT} I live in Dubai", "compare", claims=[("residency", "nro", "in Dubai")])
    assert abroad.question.residency == "nro"


def test_a_figure_may_come_from_the_conversation():
    earlier = ConversationState(
        question=question("quote", amount="50000", currency="USD", tenures=["1y"])
    )
    asked = read("and were it 3 years?", "quote", earlier, amount="50000", tenures=["3y"]).question
    assert asked == question("quote", amount="50000", currency="USD", tenures=["3y"])


def test_what_the_model_leaves_out_is_kept_from_the_rules():
    assert read(TEXT, "compare").question == question("compare", currency="INR", **SAID)


def test_readers_who_differ_on_the_amount_ask_the_depositor():
    text = "My income is Rs 12 lakh. What does Rs 5 lakh earn in 2 years?"
    swapped = read(text, "quote", amount="1200000", income="500000", tenures=["2y"])
    assert swapped.question.amount is None
    assert swapped.doubt.choices == ("INR 1,200,000", "INR 500,000")
    earlier = ConversationState(question=swapped.question, asked=swapped.doubt)
    assert read_message("the second one", TODAY, earlier).question.amount == 500000


def test_a_model_may_not_settle_what_the_words_leave_open():
    reading = read("Rs 5 lakh or Rs 6 lakh for 2 years?", "quote", amount="500000")
    assert (reading.question.amount, reading.doubt.missing) == (None, ("amount",))


def test_a_cash_need_is_traced_by_sum_and_by_date():
    text = "Best plan for Rs 9 lakh over 3 years? I need 2 lakh in 6 months"
    need = {"on": "2026-12-15", "amount": "200000"}
    assert read(text, "best_tenure", cash_needs=[need]).question.cash_needs[0].amount == 200000
    with pytest.raises(NotTraceable):
        read(text, "best_tenure", cash_needs=[need | {"on": "2027-01-15"}])


def test_a_cash_need_with_no_date_is_asked_about():
    asked = read_message("Best plan for Rs 9 lakh over 3 years? I will need 2 lakh", TODAY)
    assert asked.doubt.missing == ("cash_needs",)
    earlier = ConversationState(question=asked.question, asked=asked.doubt)
    reply = read_message("2 lakh in 6 months", TODAY, earlier)
    assert (reply.doubt, reply.question.amount) == (None, 900000)
    assert [(str(x.on), x.amount) for x in reply.question.cash_needs] == [("2026-12-15", 200000)]


@pytest.mark.parametrize(
    ("before", "secret"),
    [
        ("PAN", "ABCDE1234F"),
        ("pan", "abcde1234k"),
        ("Aadhaar", "2345 6789 0123"),
        ("call", "9876543210"),
        ("call", "+91 98765 43210"),
        ("call", "98765-43210"),
        ("call", "(415) 555-0132"),
        ("call", "९८७६५४३२१०"),
        ("mail", "a.b@example.com"),
        ("account number is", "445566"),
        ("for", "FD-9999"),
        ("for", "XXXX4321"),
        ("for", "demo-savings-1"),
        ("from", "demo customer one"),
        ("my name is", "Asha Rao"),
        ("I am", "Asha Rao"),
        ("mera naam", "asha"),
        ("मेरा नाम", "आशा"),
    ],
)
def test_what_identifies_a_person_is_hidden(before, secret):
    assert redacted(f"{before} {secret}, ok", demo_holdings("C-1001")) == f"{before} [hidden], ok"


@pytest.mark.parametrize(
    "text",
    ["Rs 100000000 for 444 days", "deposit 50000 @7.25%", "10,00,000 on 2026-04-01", "I am Senior"],
)
def test_figures_survive_redaction(text):
    assert redacted(text, None) == text


@pytest.mark.parametrize(
    ("text", "intent", "policy_text"),
    [
        ("2 years or 3? And can I get a loan against it?", "compare", "And can I get a loan"),
        ("$5,000 for 2 years, and can I add a nominee?", "quote", "and can I add a nominee?"),
        ("What if it matures on a Sunday? Also quote $5,000 for 2 years", "quote", "What if"),
        ("Renew for 2 years or split into two 1 year FDs? Does turning 60 help?", None, None),
        ("What if it matures on a Sunday?", "policy_question", "What if it matures on a Sunday?"),
    ],
)
def test_the_rules_find_the_policy_part(text, intent, policy_text):
    asked = read_message(text, TODAY).question
    assert asked.intent == (intent or "renew_or_split")
    assert asked.policy_text.startswith(policy_text) if policy_text else not asked.policy_text
