import pytest
from sqlalchemy import func, select

from fd_advisor.audit.store import tables as audit_tables
from fd_advisor.jobs.store import tables as jobs_tables
from fd_advisor.platform.store import tables

QUOTE = {"intent": "quote", "amount": "50000", "currency": "USD", "tenures": ["1y"]}


def stored(bank):
    kept = (
        jobs_tables.jobs,
        jobs_tables.conversations,
        audit_tables.audit_entries,
        tables.idempotency_keys,
    )
    with bank.services.storage.database.reading() as connection:
        return [connection.scalar(select(func.count()).select_from(table)) for table in kept]


def refusal(response):
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert problem["status"] == response.status_code
    return response.status_code, [fault["field"] for fault in problem["errors"]]


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        ({"message": "hi", "customer_id": "C-9999"}, 404, "customer_id"),
        ({"question": {**QUOTE, "amount": "-5"}}, 422, "question.amount"),
        ({"question": {**QUOTE, "amount": "0"}}, 422, "question.amount"),
        ({"question": {**QUOTE, "amount": "1000000000000"}}, 422, "question.amount"),
        ({"question": {**QUOTE, "amount": "10.001"}}, 422, "question.amount"),
        ({"question": {**QUOTE, "amount": 50000.5}}, 422, "question.amount"),
        ({"question": {**QUOTE, "tax_rate": "130"}}, 422, "question.tax_rate"),
        ({"question": {**QUOTE, "age": True}}, 422, "question.age"),
        ({"question": {**QUOTE, "tenures": ["a while"]}}, 422, "question.tenures.0"),
        (
            {"question": {**QUOTE, "tenures": [f"{n}m" for n in range(12, 25)]}},
            422,
            "question.tenures",
        ),
        ({"question": {**QUOTE, "currency": "EUR"}}, 422, "question.currency"),
        ({"question": {**QUOTE, "product": "gold"}}, 422, "question.product"),
        ({"question": {**QUOTE, "colour": "red"}}, 422, "question.colour"),
        ({"question": {**QUOTE, "intent": "gamble"}}, 422, "question"),
        (
            {"question": {**QUOTE, "deposit_id": "FD-2002"}, "customer_id": "C-1001"},
            422,
            "question.deposit_id",
        ),
        ({"message": "x" * 4001}, 422, "message"),
        ({"message": "hi", "conversation_id": "a b\x00"}, 422, "conversation_id"),
        ({"message": " "}, 422, "body"),
        ({"message": "hi", "question": QUOTE}, 422, "body"),
        ({}, 422, "body"),
        ({"message": "x" * 1_100_000}, 413, "body"),
    ],
    ids=lambda value: str(value)[:60],
)
def test_bad_input_names_its_field_and_stores_nothing(demo, app, body, status, field):
    before = stored(demo)
    response = app.post("/v1/jobs", json=body, headers={"Idempotency-Key": "one"})
    assert refusal(response) == (status, [field])
    assert stored(demo) == before


@pytest.mark.parametrize(
    "content", [b"{", b"\xff\xfe{", b'{"message": "\\ud800"}', b"[" * 5000, b""]
)
def test_a_body_that_is_not_usable_json_is_a_4xx(app, content):
    response = app.post("/v1/jobs", content=content, headers={"Content-Type": "application/json"})
    assert refusal(response)[0] in (400, 422)


def test_a_body_with_no_declared_length_is_limited_too(app):
    chunks = (b" " * 100_000 for _ in range(11))
    assert refusal(app.post("/v1/jobs", content=chunks)) == (413, ["body"])


def test_a_message_is_kept_exactly_as_sent(deploy, database_url):
    app = deploy(database_url).start().api()
    message = "'); DROP TABLE jobs; -- {{understood}} \x00 ₹ 🙂"
    job = app.ask(message)
    assert (job["message"], job["error"]) == (message, None)


@pytest.mark.parametrize("intruder", ["C-1002", None])
def test_a_conversation_belongs_to_its_customer(bank, intruder):
    app = bank.api()
    conversation_id = app.submit("hi", customer_id="C-1001")["conversation_id"]
    before = stored(bank)
    body = {"message": "hi", "customer_id": intruder, "conversation_id": conversation_id}
    assert refusal(app.post("/v1/jobs", json=body)) == (403, ["conversation_id"])
    assert stored(bank) == before
    assert app.submit("hi", customer_id="C-1001", conversation_id=conversation_id)["number"] == 2


def test_a_conversation_takes_100_waiting_jobs(bank):
    app = bank.api()
    jobs = [app.submit("hi", conversation_id="busy") for _ in range(100)]
    response = app.post("/v1/jobs", json={"message": "hi", "conversation_id": "busy"})
    assert refusal(response) == (429, ["conversation_id"])
    assert response.headers["Retry-After"]

    app.post(f"/v1/jobs/{jobs[0]['id']}/cancel")
    assert app.submit("hi", conversation_id="busy")["jobs_ahead"] == 99


def test_an_idempotency_key_replays_for_its_own_caller_only(bank):
    app, other = bank.api(), bank.api(name="another system")

    def send(client, message, key='"k-1"'):
        return client.post("/v1/jobs", json={"message": message}, headers={"Idempotency-Key": key})

    first = send(app, "hi").json()["id"]
    assert send(app, "hi").json()["id"] == send(app, "hi", "k-1").json()["id"] == first
    assert refusal(send(app, "bye")) == (422, ["Idempotency-Key"])
    assert send(other, "hi").json()["id"] != first


def test_prefer_wait_gives_200_once_ended_and_202_before(bank):
    app, wait = bank.api(), {"Prefer": "respond-async, wait=1"}
    response = app.post("/v1/jobs", json={"question": QUOTE}, headers=wait)
    assert (response.status_code, response.json()["phase"]) == (202, "queued")
    assert response.headers["Location"] == f"/v1/jobs/{response.json()['id']}"

    bank.start_dispatcher()
    bank.start_worker()
    response = app.post("/v1/jobs", json={"question": QUOTE}, headers={"Prefer": "wait=60"})
    assert (response.status_code, response.json()["phase"]) == (200, "finished")


def test_jobs_are_listed_newest_first_by_cursor_and_filter(bank):
    app = bank.api()
    ids = [app.submit("hi", customer_id="C-1001" if n % 2 else None)["id"] for n in range(5)]
    app.post(f"/v1/jobs/{ids[0]}/cancel")

    def listed(**query):
        page = app.get("/v1/jobs", params={"limit": 2, **query}).json()
        rest = listed(**query | {"cursor": page["next_cursor"]}) if page["next_cursor"] else []
        return [job["id"] for job in page["items"]] + rest

    assert listed() == ids[::-1]
    assert listed(customer_id="C-1001") == [ids[3], ids[1]]
    assert listed(phase="cancelled") == [ids[0]]


def test_an_ended_job_cannot_be_cancelled(app):
    job = app.ask(question=QUOTE)
    assert app.post(f"/v1/jobs/{job['id']}/cancel").json()["type"].endswith(":job_already_ended")
    assert app.job(job) == job


def test_unknown_things_are_problems_too(app):
    assert refusal(app.get("/v1/jobs/J-NONE")) == (404, ["job_id"])
    assert refusal(app.get("/v1/jobs/J-NONE/audit")) == (404, ["job_id"])
    assert refusal(app.get("/v1/customers/C-9/deposits")) == (404, ["customer_id"])
    assert refusal(app.get("/v1/nothing")) == (404, [])


def test_a_quote_that_lacks_something_says_what(app):
    response = app.post("/v1/quotes", json={"question": {"intent": "quote", "tenures": ["1y"]}})
    assert refusal(response) == (422, ["question.amount"])


def test_a_bank_with_no_bank_file_says_so(deploy):
    app = deploy(demo=False).start_api().api()
    assert "bank init" in app.post("/v1/jobs", json={"message": "hi"}).json()["detail"]
    assert app.get("/readyz").json()["bank_file"] is False


def test_deposits_are_listed(app):
    (deposit,) = app.get("/v1/customers/C-1003/deposits").json()["items"]
    assert (deposit["currency"], deposit["proceeds"]) == ("INR", "1000000.00")
