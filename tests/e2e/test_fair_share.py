"""A flood from one customer or one key does not keep another's job waiting behind it."""

import pytest

FLOOD = 16
QUOTE = {"intent": "quote", "amount": "5000", "currency": "USD", "tenures": ["1y"]}


@pytest.mark.parametrize("flooder", ["C-1001", None], ids=["a customer", "a key's guests"])
def test_a_job_sent_after_a_flood_ends_before_most_of_it(own_bank, flooder):
    # The sweep is too slow to help here, so each ending must start the next job.
    bank = own_bank(sweep_seconds=3600, threads=4).start_api()
    bank.start_dispatcher()
    app = bank.api()
    other_app = app if flooder else bank.api()
    flood = [app.submit(question=QUOTE, customer_id=flooder) for _ in range(FLOOD)]
    other = other_app.submit(question=QUOTE)
    bank.start_worker()

    other, *flood = (app.ended(job) for job in (other, *flood))
    assert {job["phase"] for job in (other, *flood)} == {"finished"}
    assert sum(job["ended_at"] < other["ended_at"] for job in flood) < FLOOD / 2
