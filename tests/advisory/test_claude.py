"""The real SDK, against the stand-in."""

import json
import os
from contextlib import closing

import pytest

from fd_advisor.advisory.claude import prompts
from fd_advisor.advisory.claude.client import Claude, ModelFailed
from fd_advisor.runtime.settings import Settings
from fd_advisor.understanding.model_reading import Enquiry, traced_reading
from tests.support.advice import TODAY
from tests.support.claude import DROPS, Fails, Says, StandInClaude, proposal

# Read on import, because each test starts with these cleared.
LIVE_KEY = os.environ.get("ANTHROPIC_API_KEY")
ENQUIRY = Enquiry("What does $50,000 earn in 2 years?", TODAY)
SPENT = "You have reached your specified {}API usage limits."


@pytest.fixture
def stand_in():
    with StandInClaude() as server:
        yield server


def ask(stand_in, act, model="some-model"):
    stand_in.will("read", act)
    with closing(Claude("key", stand_in.url, 30)) as claude:
        return claude.ask(model, prompts.READ, prompts.reading_input(ENQUIRY))


def test_a_malformed_address_fails_each_request_and_not_the_start():
    with closing(Claude("key", "http://127.0.0.1:port", 30)) as claude:
        claude.load()
        with pytest.raises(ModelFailed, match="connection"):
            claude.ask("some-model", prompts.READ, "{}")


def test_a_reply_is_structured_and_counted(stand_in):
    reply = ask(stand_in, proposal("quote", amount="50000"))
    assert (reply.value.intent, reply.input_tokens, reply.output_tokens) == ("quote", 120, 45)
    schema = stand_in.requests[0].body["output_config"]["format"]["schema"]
    assert schema["additionalProperties"] is False


@pytest.mark.parametrize(
    "stop",
    [
        *("max_tokens", "stop_sequence", "tool_use", "pause_turn", "refusal"),
        *("model_context_window_exceeded", "schema_enforcement_failed"),
    ],
)
def test_only_a_finished_reply_is_used(stand_in, stop):
    reply = ask(stand_in, Says(stop_reason=stop))
    assert (reply.value, reply.outcome) == (None, stop)
    assert reply.is_worth_resending == (stop == "schema_enforcement_failed")


@pytest.mark.parametrize(
    ("model", "effort"),
    [
        (Settings().fast_model, "low"),
        (Settings().strong_model, "low"),
        ("claude-sonnet-4-6", "low"),
        ("claude-opus-4-8", "low"),
        ("claude-haiku-4-5-20251001", None),
        ("claude-sonnet-4-5", None),
    ],
)
def test_low_effort_is_asked_of_each_model_that_takes_it(stand_in, model, effort):
    ask(stand_in, Says(), model)
    assert stand_in.requests[0].body["output_config"].get("effort") == effort


def test_an_enum_is_read_in_any_case_and_free_text_keeps_its_own(stand_in):
    claims = [("Residency", "NRO", "Quote")]
    said = proposal("QUOTE", language="Hindi", claims=claims, unsure=["Age"], Amount="50000")
    assert ask(stand_in, said).value.model_dump() == proposal(
        "quote",
        language="hindi",
        claims=[("residency", "NRO", "Quote")],
        unsure=["age"],
        amount="50000",
    )


def test_a_reply_of_another_shape_is_not_used(stand_in):
    assert ask(stand_in, {"intent": "transfer"}).outcome == "malformed"


@pytest.mark.parametrize(
    ("act", "expected"),
    [
        (Fails(400), ("bad_request", False, None)),
        (Fails(401), ("bad_key", False, None)),
        (Fails(404), ("unknown_model", False, None)),
        (Fails(408), ("request_timeout", True, None)),
        (Fails(409), ("conflict", True, None)),
        (Fails(429, {"retry-after": "7"}), ("rate_limited", True, 7)),
        (
            Fails(429, {"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}),
            ("rate_limited", True, 3600),
        ),
        (Fails(429, kind="enforced_spend_limit_reached"), ("spend_limit", False, None)),
        (Fails(429, kind="contract_spend_limit_reached"), ("spend_limit", False, None)),
        (Fails(400, message=SPENT.format("")), ("spend_limit", False, None)),
        (Fails(400, message=SPENT.format("workspace ")), ("spend_limit", False, None)),
        (Fails(400, message="Your credit balance is too low."), ("billing", False, None)),
        (Fails(500, {"x-should-retry": "false"}), ("server_error", False, None)),
        (Fails(400, {"x-should-retry": "true"}), ("bad_request", True, None)),
        (Fails(529, {"retry-after": "soon"}), ("overloaded", True, None)),
        (Fails(200), ("bad_response", True, None)),
        (DROPS, ("connection", True, None)),
    ],
)
def test_each_failure_is_named_and_never_retried_here(stand_in, act, expected):
    with pytest.raises(ModelFailed) as failed:
        ask(stand_in, act)
    assert (failed.value.reason, failed.value.retry, failed.value.wait) == expected
    assert len(stand_in.requests) == 1


def test_eval_scores_a_model_under_the_same_rule(stand_in, cli, monkeypatch, tmp_path):
    labels = {"intent": "quote", "amount": "50000", "currency": "USD", "tenures": ["24m"]}
    file = tmp_path / "questions.jsonl"
    file.write_text(f"{json.dumps({'text': ENQUIRY.text, **labels})}\n" * 3)
    command = ("eval", "questions", file, "--model", "some-model", "--json")
    assert "ANTHROPIC_API_KEY" in cli(*command).err

    for name, value in stand_in.environment.items():
        monkeypatch.setenv(name, value)
    stand_in.will("read", proposal("quote"), proposal("out_of_scope"), proposal("quote", age=70))
    result = cli(*command).json
    assert (result["right"], result["wrong"], result["model"]["untraceable"]) == (2, 1, 1)

    stand_in.will("read", Fails(401))
    assert cli(*command).json["error"]["code"] == "model_unavailable"


@pytest.mark.skipif(not LIVE_KEY, reason="needs ANTHROPIC_API_KEY")
def test_the_live_model_reads_a_plain_question():
    with closing(Claude(LIVE_KEY, None, 60)) as claude:
        reply = claude.ask(Settings().fast_model, prompts.READ, prompts.reading_input(ENQUIRY))
    assert "amount" in [figure.name for figure in reply.value.figures]
    assert traced_reading(reply.value, ENQUIRY) == ENQUIRY.by_rules
