import json

import pytest

RIGHT = {
    "text": "₹3 lakh for 2 years",
    "intent": "quote",
    "amount": "300000",
    "currency": "INR",
    "tenures": ["24m"],
}


@pytest.fixture
def file_of(tmp_path):
    def write(*lines):
        file = tmp_path / "questions.jsonl"
        written = (line if isinstance(line, str) else json.dumps(line) for line in lines)
        file.write_text("\n".join(written), encoding="utf-8")
        return file

    return write


def test_read_prints_the_labels_and_the_rest(cli):
    assert cli("read", "I'm 63, old regime. 3.5L for 18 months or 2 yrs?", "--json").json == {
        "intent": "compare",
        "amount": "350000",
        "currency": "INR",
        "tenures": ["18m", "24m"],
        "tax_rate": None,
        "age": 63,
        "needs_clarification": False,
        "regime": "old",
        "clarification": None,
    }


def test_read_shows_the_question_that_a_guest_would_get(cli):
    lines = [line.split(maxsplit=1) for line in cli("read", "1 year or 3?").out.splitlines()]
    assert ["needs_clarification", "yes"] in lines
    assert ["clarification", "How much is the deposit?"] in lines


@pytest.mark.parametrize("text", [" ", "a" * 4001])
def test_read_refuses_what_the_service_would(cli, text):
    ran = cli("read", text)
    assert ran.code == 1
    assert "4,000 characters" in ran.err


def test_eval_counts_and_lists_the_misses(cli, file_of):
    file = file_of(RIGHT, "", RIGHT | {"id": "q2", "amount": "30000"}, RIGHT | {"text": "3 lakh"})
    result = cli("eval", "questions", file, "--json").json
    assert [result[name] for name in ("right", "asked", "wrong", "mispriced")] == [1, 1, 1, 1]
    assert [miss["id"] for miss in result["misses"]] == ["q2", "line 4"]
    assert 'amount: expected "30000", read "300000"' in cli("eval", "questions", file).out


def test_eval_names_each_bad_line(cli, file_of):
    ran = cli("eval", "questions", file_of(RIGHT, "{oops", RIGHT | {"tenures": ["soon"]}))
    assert ran.code == 1
    assert "line 2: Invalid JSON" in ran.err
    assert "line 3: tenures.0: a tenure is written like" in ran.err


def test_eval_refuses_an_empty_or_absent_file(cli, file_of, tmp_path):
    assert "holds no questions" in cli("eval", "questions", file_of()).err
    assert "cannot be read" in cli("eval", "questions", tmp_path / "absent.jsonl").err
