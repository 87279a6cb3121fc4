"""What is published is what was previewed, once."""

from importlib.resources import files

import pytest

from fd_advisor.access.actors import OPERATOR
from tests.api.console.scene import BAD_CARD, GOOD_CARD, STORY
from tests.api.console.staff import signed_in
from tests.support.cards import publish_card

CARD = "rate_card:usd-deposit"


@pytest.fixture
def bank(deploy):
    return deploy().start_api()


@pytest.fixture
def admin(bank):
    return signed_in(bank, "admin")


def proposed(bank):
    return bank.services.publishing.changes(OPERATOR, state="proposed", cursor=None, size=9).items


def test_a_file_that_cannot_be_read_says_why(bank, admin):
    assert admin.upload(CARD, "rates.csv", "").refusal == "Choose a file that is not empty."
    assert admin.upload("", "rates.csv", GOOD_CARD).refusal == "Choose what the file replaces."
    assert "no table of tenures" in admin.upload(CARD, "notes.csv", "Hello,there").text("#problems")
    assert admin.upload("policy:deposit-policy", "a.pdf", b"%PDF-1.7\0").text("#problems")
    assert "no product" in admin.upload("rate_card:none", "a.csv", GOOD_CARD).text("#problems")

    theirs = admin.upload(CARD, "rates.csv", GOOD_CARD).path
    assert signed_in(bank, "admin", "Another Admin").open(theirs).status == 404


def test_a_choice_in_the_form_mends_a_reading_and_is_what_gets_published(deploy, database_url):
    bank = deploy(database_url).start_api()
    admin = signed_in(bank, "admin")
    page = admin.upload(CARD, "rates.csv", f"{GOOD_CARD}Ask at the branch,7.10\n".encode("utf-16"))
    assert "use “Skip rows” 4" in page.text("#problems")
    assert "Skip rows: write numbers" in admin.open(page.path, skip_rows="four").refusal

    preview = admin.open(page.path, skip_rows="4")
    change = admin.submit(preview)
    assert admin.submit(preview).path == change.path
    assert len(proposed(bank)) == 1
    assert "6.50% → 6.60%" in change.text(".differences")
    assert admin.act(f"{change.path}/confirm").status_code == 403
    assert admin.submit(change, "/discard").text("h1 .badge") == "Discarded"


def test_nothing_is_published_but_what_the_preview_showed(bank, admin):
    preview = admin.upload(CARD, "rates.csv", GOOD_CARD)
    publish_card(bank.services, "usd-deposit", {"12 months to 36 months": "6.00"})
    stale = admin.submit(preview)
    assert "changed since that preview" in stale.refusal
    assert "6.00% → 6.60%" in stale.text("#differences")
    assert admin.submit(stale, skip_rows="3").status == 409

    bad = admin.upload(CARD, "rates.csv", BAD_CARD)
    assert admin.act(bad.path, preview=stale.value("preview")).status_code == 409
    assert proposed(bank) == []


def test_a_policy_shows_its_clauses_and_what_differs(admin):
    text = (files("fd_advisor.demo") / "policy.md").read_text()
    same = admin.upload("policy:deposit-policy", "policy.md", text)
    assert "There is nothing to publish" in same.text("aside")
    edited = admin.upload(
        "policy:deposit-policy", "policy.md", text.replace("under 18", "under 21")
    )
    (difference,) = edited.texts("#differences li")
    assert difference.startswith("clause 1.4")
    assert "under 21" in admin.submit(edited).text(".differences b")


def test_a_withdrawn_card_lists_its_advice_which_still_opens_it(deploy):
    bank = deploy().start()
    admin = signed_in(bank, "admin")
    advice = admin.ask("/customers/C-1001", message=STORY)
    card = admin.open("/cards/usd-deposit/2")
    assert admin.submit(card, reason=" ").refusal == "Reason: this is needed."
    withdrawn = admin.submit(card, reason="A typing slip")
    assert withdrawn.text("h1 .badge") == "Withdrawn"
    assert withdrawn.links(".listing a") == [advice.path]
    assert "6.75%" in admin.open(advice.links(".sources a")[0]).text("#cited")
