"""No message may crash the reader."""

import random
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fd_advisor.advice.planning.completeness import what_is_missing
from fd_advisor.advice.question import ConversationState, Reading
from fd_advisor.understanding.reader import read_message
from fd_advisor.understanding.scoring import parse_examples

TODAY = date(2026, 12, 25)
ODDITIES = ["0", "-1", "0.001", "9" * 50, "99/99/9999", "31 Feb", "1900", "½", "²", "100 years"]


@pytest.fixture(scope="module")
def messages():
    files = sorted(Path(__file__).with_name("questions").glob("*.jsonl"))
    lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
    return [example.text.split() for example in parse_examples(lines)]


def assert_sound(reading):
    assert Reading.model_validate_json(reading.model_dump_json()) == reading
    for name in reading.doubt.missing if reading.doubt else ():
        assert not getattr(reading.question, name, None)


@given(st.text(max_size=200))
def test_any_text_gives_a_valid_reading(text):
    assert_sound(read_message(text, TODAY))


@pytest.mark.parametrize("seed", range(5))
def test_garbled_conversations_give_valid_readings(messages, seed):
    chance, earlier = random.Random(seed), None
    for _ in range(200):
        one, other = chance.sample(messages, 2)
        words = one[: chance.randrange(25)] + other[chance.randrange(25) :]
        odd = [chance.choice(ODDITIES) if chance.random() < 0.1 else word for word in words]
        reading = read_message(" ".join(odd), TODAY, earlier)
        assert_sound(reading)
        asked = reading.doubt or what_is_missing(reading.question)
        earlier = ConversationState(question=reading.question, asked=asked)


@pytest.mark.parametrize("piece", ["1", "1,", "1 or ", "a", "x", "$", "1y ", "need 1k in june "])
def test_the_longest_message_gives_a_valid_reading(piece):
    assert_sound(read_message((piece * 4000)[:4000], TODAY))
