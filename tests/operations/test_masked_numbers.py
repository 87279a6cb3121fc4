"""Aadhaar, PAN and card numbers are sent in by every way. Then all that is stored is searched."""

from contextlib import closing
from datetime import date

from sqlalchemy import select

from fd_advisor.access.actors import OPERATOR
from fd_advisor.demo.loader import demo_customers
from fd_advisor.jobs.messages import JobRequest
from fd_advisor.platform.store.tables import metadata
from tests.operations.helpers import raw_history
from tests.support.chat_providers import TelegramStandIn

NUMBERS = ("2345 6789 0124", "abcpt1234z", "4111-1111-1111-1111")
SAID = "Aadhaar {}, my PAN is {}, card {}.".format(*NUMBERS)
MASKED = "Aadhaar XXXXXXXX0124, my PAN is XXXXXXXX34, card XXXXXXXXXXXX1111."
POLICY = {"intent": "policy_question", "policy_text": f"{SAID} Can I take a loan against it?"}


def found_in(text):
    return {each for each in NUMBERS if each in text}


def test_no_number_is_stored_or_sent_back(deploy):
    with closing(TelegramStandIn()) as telegram:
        bank = deploy(**telegram.settings).start()
        app, chat, words = bank.api(), telegram.new_chat(), f"{SAID} Rs 5 lakh for 2 years?"
        update = telegram.delivery(telegram.text(chat, words))
        bank.services.chat_inbox.receive("telegram", *update)
        replies = [
            app.post(path, json=body, headers={"Idempotency-Key": f"key {number}"})
            for number, (path, body) in enumerate(
                [
                    ("/v1/jobs", {"message": words}),
                    ("/v1/jobs", {"question": POLICY}),
                    ("/v1/quotes", {"question": POLICY}),
                    ("/v1/jobs", {"question": {"intent": SAID}}),
                    ("/v1/jobs", {"message": "hi", SAID: 1}),
                ]
            )
        ]
        jobs = [app.ended(job) for job in app.get("/v1/jobs").json()["items"]]
        telegram.replies(chat, 1)

    assert [each.status_code for each in replies] == [202, 202, 200, 422, 422]
    assert [job["phase"] for job in jobs] == ["finished"] * 3
    assert jobs[1]["message"] == jobs[2]["message"] == f"{MASKED} Rs 5 lakh for 2 years?"
    assert jobs[1]["answer"]["options"][0]["principal"] == "500000.00"
    with bank.services.storage.database.reading() as connection:
        rows = [connection.execute(select(table)).all() for table in metadata.sorted_tables]
    record = str([tuple(row) for table in rows for row in table])
    histories = str([raw_history(bank, f"advisory-{job['id']}") for job in jobs])
    assert found_in(histories) == set()
    for text in (record, str([each.text for each in replies])):
        assert (found_in(text), "XXXXXXXX0124" in text) == (set(), True)


def test_a_deposit_id_that_looks_like_an_aadhaar_number_is_kept_for_its_holder(deploy):
    services, like = deploy().services, demo_customers(date(2026, 6, 15))[0]
    deposit = like.deposits[0].model_copy(update={"id": "234567890124", "customer_id": "C-7"})
    customer = like.customer.model_copy(update={"id": "C-7"})
    holdings = like.model_copy(update={"customer": customer, "deposits": (deposit,)})
    services.customers.add_new(OPERATOR, [holdings])

    def stored(customer_id):
        request = JobRequest(message="Renew 234567890124", customer_id=customer_id)
        return services.jobs.submit(OPERATOR, request).message

    assert (stored("C-7"), stored("C-1001")) == ("Renew 234567890124", "Renew XXXXXXXX0124")
