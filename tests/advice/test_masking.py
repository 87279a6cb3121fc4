"""Aadhaar, PAN and card numbers are masked however they are typed, and nothing else is."""

import json
import random
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fd_advisor.advice.redaction import mask_identifiers, redacted
from fd_advisor.understanding.reader import read_message

TODAY = date(2026, 6, 15)
AADHAAR, CARD, PAN = "XXXXXXXX0124", "XXXXXXXXXXXX1111", "XXXXXXXX34"


@pytest.mark.parametrize(
    ("typed", "masked"),
    [
        ("234567890124", AADHAAR),
        ("2345 6789 0124", AADHAAR),
        ("2345-6789-0124", AADHAAR),
        ("2345 - 6789 - 0124", AADHAAR),
        ("2345.6789.0124", AADHAAR),
        ("2345  6789 0124", AADHAAR),
        ("2345\n6789\n0124", AADHAAR),
        ("2345-6789 0124", AADHAAR),
        ("23456789 0124", AADHAAR),
        ("2345\u00a06789\u00a00124", AADHAAR),
        ("2345\u20136789\u20130124", AADHAAR),
        ("2345\u200b6789\u200b0124", AADHAAR),
        ("2 3 4 5 6 7 8 9 0 1 2 4", AADHAAR),
        ("२३४५ ६७८९ ०१२४", AADHAAR),
        ("२३४५६७८९०१२४", AADHAAR),
        ("২৩৪৫ ৬৭৮৯ ০১২৪", AADHAAR),
        pytest.param("1234 5678 9012", "XXXXXXXX9012", id="with a wrong check digit"),
        ("aadhar no. 234 567 890 124", f"aadhar no. {AADHAAR}"),
        ("Aadhaar: 234567 890124", f"Aadhaar: {AADHAAR}"),
        ("aadhaar234567890124", f"aadhaar{AADHAAR}"),
        ("मेरा आधार नंबर २३४५६७ ८९०१२४ है", f"मेरा आधार नंबर {AADHAAR} है"),
        ("4111111111111111", CARD),
        ("4111 1111 1111 1111", CARD),
        ("4111-1111-1111-1111", CARD),
        ("4111 1111 1111 1111 12/27", f"{CARD} 12/27"),
        ("4000 0000 0000 0002", "XXXXXXXXXXXX0002"),
        ("3782 822463 10005", "XXXXXXXXXXX0005"),
        ("4532 1234 5678 9013", "XXXXXXXXXXXX9013"),
        ("card no 41111 11111 111111", f"card no {CARD}"),
        ("ABCDE1234F", PAN),
        ("abcde1234f", PAN),
        ("ABCDE 1234 F", PAN),
        ("abcpe-1234-a", PAN),
        ("ABCDE१२३४F", PAN),
        ("A B C D E 1 2 3 4 F", PAN),
        ("PAN: abc de 1234 k", f"PAN: {PAN}"),
        ("PANABCDE1234F", f"PAN{PAN}"),
        ("mypanisABCPK1234F", f"mypanis{PAN}"),
        ("ABCPK1234Fis my pan", f"{PAN}is my pan"),
        ("itisabcpk1234fok", f"itis{PAN}ok"),
        ("234 567 890 124", AADHAAR),
        ("234567 890124 5 lakh", f"{AADHAAR} 5 lakh"),
        ("234567890124 Rs 5 lakh", f"{AADHAAR} Rs 5 lakh"),
        ("234567890124 rupees five lakh", f"{AADHAAR} rupees five lakh"),
        ("50000 Rs 234567890124", f"50000 Rs {AADHAAR}"),
        pytest.param("234567890123 Rs. 500", "XXXXXXXX0123 Rs. 500", id="a slip before a sum"),
        ("5555 5555 5555 4444 Rs 50000", "XXXXXXXXXXXX4444 Rs 50000"),
        ("4111 1111 1111 1111 rs 50000", f"{CARD} rs 50000"),
        ("2345 6789 0124 5000 for a year", f"{AADHAAR} 5000 for a year"),
        ("50000 2345 6789 0124", f"50000 {AADHAAR}"),
        ("2345 6789 0124 5,00,000", f"{AADHAAR} 5,00,000"),
        ("2345 6789 0124, 4111 1111 1111 1111", f"{AADHAAR}, {CARD}"),
        ("2345 6789 0124 4111 1111 1111 1111", f"{AADHAAR} {CARD}"),
        ("ABCDE1234F 234567890124 2026-04-01", f"{PAN} {AADHAAR} 2026-04-01"),
    ],
)
def test_a_number_is_masked(typed, masked):
    assert mask_identifiers(f"Here: {typed}. Thanks") == f"Here: {masked}. Thanks"
    assert mask_identifiers(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "100000000000 for 2 years",
        "Rs 123456789012",
        "10,00,00,00,000.50",
        "5000 6000 7000",
        "2500 3750 5000 7500",
        "Rs 1234 2345 3456",
        "1111 2222 3333 days",
        "1095, 1461, 1826",
        "1095/1461/1826",
        "in 2026 2027 2028 2029",
        "500000 600000",
        "rate card 100000 200000 300000",
        "card 2026-04-01 50000",
        "01-04-2026 01-04-2027",
        "12 24 36 48 60 72 months",
        "111 222 333 444",
        "7.1234567890123%",
        "FD-234567890124",
        "cancel R-7ABCDE1234F9K2QZ",
        "deposit no 301234567892",
        "about 5000 a month",
        "withdraw5000from it",
        "222 333 444 555 days",
        "about 7351 p.a.",
        "until 2027 I am abroad",
        "no PAN, about 5000 a month",
        "५००००० for २ years \u2013 ok",
    ],
)
def test_figures_dates_and_ids_are_left_as_typed(text):
    assert mask_identifiers(text) == text


def test_a_spaced_card_shows_only_its_last_group():
    draw = random.Random(0)
    for _ in range(1000):
        digits = [draw.choice((4, 5, 6)), *draw.choices(range(10), k=14)]
        doubled = (digit * (2 - place % 2) for place, digit in enumerate(digits))
        number = "".join(map(str, [*digits, -sum(sum(divmod(x, 10)) for x in doubled) % 10]))
        typed = " ".join(number[at : at + 4] for at in range(0, 16, 4))
        assert mask_identifiers(f"{typed} Rs 50000") == f"{'X' * 12}{number[-4:]} Rs 50000"


def test_no_model_sees_a_card_before_a_sum():
    assert redacted("5555 5555 5555 4444 Rs 50000", None) == "[hidden] Rs 50000"


def test_an_id_on_record_is_kept():
    text = "Renew 234567890124. Aadhaar 9999 4105 7058"
    assert mask_identifiers(text, ["234567890124"]) == "Renew 234567890124. Aadhaar XXXXXXXX7058"


def test_every_recorded_question_is_read_the_same_once_masked():
    files = (Path(__file__).parents[1] / "understanding" / "questions").glob("*.jsonl")
    texts = [json.loads(line)["text"] for each in files for line in each.read_text().splitlines()]
    changed = [text for text in texts if mask_identifiers(text) != text]
    assert 0 < len(changed) < len(texts) / 50
    for text in changed:
        assert read_message(mask_identifiers(text), TODAY) == read_message(text, TODAY)


@pytest.mark.parametrize(
    ("said", "has_pan"),
    [
        ("My PAN is ABCDE1234F.", True),
        ("pan no: abcde 1234 f,", True),
        ("mera pan ABCPE1234F hai.", True),
        ("I have no PAN. Aadhaar 2345 6789 0124.", False),
        ("My card is 4111 1111 1111 1111.", None),
    ],
)
def test_the_reader_understands_a_masked_message(said, has_pan):
    reading = read_message(mask_identifiers(f"{said} Rs 5 lakh for 2 years?"), TODAY)
    asked = reading.question
    assert (reading.doubt, asked.amount, asked.has_pan) == (None, 500000, has_pan)
    assert [each.months for each in asked.tenures] == [24]


@given(st.text("0123456789 -.,ABPan१\u200b", max_size=60) | st.text())
def test_masking_never_lengthens_a_message(text):
    assert len(mask_identifiers(text)) <= len(text)


@given(
    st.from_regex(r"[2-9][0-9]{11}|[3-6][0-9]{15}", fullmatch=True), st.sampled_from(["", " ", "-"])
)
def test_any_number_that_is_named_is_masked(digits, joint):
    name = "Aadhaar" if len(digits) == 12 else "card"
    typed = joint.join(digits[at : at + 4] for at in range(0, len(digits), 4))
    masked = digits[-4:].rjust(len(digits), "X")
    assert mask_identifiers(f"My {name} is {typed}.") == f"My {name} is {masked}."
