from datetime import timedelta

from tests.support.cards import card_file

CARDS = "/v1/products/usd-deposit/cards"
QUOTE = {"intent": "quote", "amount": "50000", "currency": "USD", "tenures": ["1y"]}
LOWER = card_file({"12 months to 36 months": "5.00"})


def rate(api):
    return api.post("/v1/quotes", json={"question": QUOTE}).json()["options"][0]["rate"]


def test_a_card_is_previewed_proposed_confirmed_and_withdrawn(deploy):
    bank = deploy().start()
    maker, checker, app = bank.api("admin", "Maker"), bank.api("admin", "Checker"), bank.api()

    preview = maker.post(CARDS, content=LOWER, params={"preview": True}).json()
    assert preview["state"] == "previewed"
    assert any("6.50" in line and "5.00" in line for line in preview["items"][0]["differences"])
    assert maker.get("/v1/changes", params={"state": "proposed"}).json()["items"] == []

    confirm = f"/v1/changes/{maker.post(CARDS, content=LOWER).json()['id']}/confirm"
    assert bank.api("admin", " maker ").post(confirm).status_code == 403
    assert rate(app) == "6.50"
    assert checker.post(confirm).json()["published"][0]["version"] == 3
    assert checker.post(confirm).status_code == 409

    job = app.ask(question=QUOTE)
    assert rate(app) == job["answer"]["options"][0]["rate"] == "5.00"
    withdrawn = maker.post(f"{CARDS}/3/withdraw", json={"reason": "The wrong sheet"}).json()
    assert [each["job_id"] for each in withdrawn["advice"]] == [job["id"]]
    assert rate(app) == "6.50"
    assert app.job(job) == job
    assert maker.get(CARDS).json()["items"][-1]["withdrawal_reason"] == "The wrong sheet"


def test_a_future_card_waits_for_its_date_and_shortens_advice(bank):
    maker, checker = bank.api("admin", "Maker"), bank.api("admin", "Checker")
    today = bank.services.storage.clock.today("UTC")
    change = maker.post(CARDS, content=LOWER, params={"effective_from": str(today + timedelta(3))})
    checker.post(f"/v1/changes/{change.json()['id']}/confirm").raise_for_status()

    answer = maker.post("/v1/quotes", json={"question": QUOTE}).json()
    assert (answer["options"][0]["rate"], answer["valid_until"]) == (
        "6.50",
        str(today + timedelta(2)),
    )
    next_month = maker.post(
        "/v1/quotes",
        json={"customer_id": "C-1001", "question": {"intent": "quote", "tenures": ["1y"]}},
    )
    assert next_month.json()["options"][0]["rate"] == "5.50"


def test_a_faulty_card_reports_every_problem_and_changes_nothing(bank):
    admin = bank.api("admin")
    faulty = card_file(
        {
            "12 months to 20 months": "6",
            "18 months to 24 months": "7",
            "25 months to 36 months": "650",
        }
    )
    response = admin.post(CARDS, content=faulty)
    assert response.status_code == 422
    assert len(response.json()["errors"]) >= 2
    assert admin.get("/v1/changes", params={"state": "proposed"}).json()["items"] == []


def test_choices_for_an_ambiguous_card_go_in_the_query(bank):
    bare = card_file({"12 - 36": "5.00"})
    admin = bank.api("admin")
    assert admin.post(CARDS, content=bare).status_code == 422
    assert admin.post(CARDS, content=bare, params={"unit": "months"}).json()["state"] == "proposed"


def test_a_card_may_be_larger_than_a_request_but_not_over_20_mb(bank):
    admin = bank.api("admin")
    assert admin.post(CARDS, content=LOWER + b" " * 1_100_000).status_code != 413
    assert admin.post(CARDS, content=b" " * 21_000_000).status_code == 413
