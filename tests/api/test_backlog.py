"""Past a backlog the answer is 429, and one caller's quotes leave threads for the others."""

import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

from tests.support.gate import Gate

QUOTE = {"intent": "quote", "amount": "5000", "currency": "USD", "tenures": ["1y"]}


def refusal(response):
    body = response.json()
    return response.status_code, response.headers["Retry-After"], body["title"], body["detail"]


def test_jobs_past_a_backlog_are_refused_until_one_ends(deploy):
    bank = deploy(backlog_per_customer=2, backlog_per_key=5).start_api()
    app, body = bank.api(), {"message": "hi", "customer_id": "C-1001"}
    jobs = [app.submit(**body) for _ in range(2)]
    assert refusal(app.post("/v1/jobs", json=body)) == (
        (429, "5", "Backlog full", "This customer already has 2 jobs waiting.")
    )
    for _ in range(3):
        app.submit("hi")
    assert refusal(app.post("/v1/jobs", json={"message": "hi"})) == (
        (429, "5", "Backlog full", "This key already has 5 jobs waiting.")
    )
    bank.api().submit("hi")

    app.post(f"/v1/jobs/{jobs[0]['id']}/cancel").raise_for_status()
    app.submit(**body)
    assert len(app.get("/v1/jobs").json()["items"]) == 7


def test_one_customers_quotes_are_priced_one_at_a_time(deploy, monkeypatch):
    bank, threads = deploy(backlog_per_customer=4).start_api(), set()

    def is_of_the_flood(_actor, request, _key):
        return request.customer_id and not threads.add(threading.current_thread())

    gate = Gate(monkeypatch, bank.services.quotes, "price", only=is_of_the_flood)
    app, body = bank.api(), {"question": QUOTE, "customer_id": "C-1001"}
    with ThreadPoolExecutor(5) as clients:
        flood = [clients.submit(app.post, "/v1/quotes", json=body) for _ in range(5)]
        assert refusal(next(as_completed(flood)).result()) == (
            (429, "5", "Backlog full", "This customer already has 4 quotes waiting.")
        )
        gate.wait_until_reached()
        assert app.post("/v1/quotes", json={"question": QUOTE}).status_code == 200
        assert len(threads) == 1
        gate.open()
    assert sorted(each.result().status_code for each in flood) == [200, 200, 200, 200, 429]
