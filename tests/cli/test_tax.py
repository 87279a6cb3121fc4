from datetime import date, timedelta

import pytest

from fd_advisor.tax.rules import installed_rules


@pytest.fixture(autouse=True)
def set_today(monkeypatch):
    def set_to(day):
        monkeypatch.setattr("fd_advisor.cli.tax_options.local_today", lambda: day)

    set_to(date(2026, 3, 31))
    return set_to


def test_tax_shows_its_working_as_json(cli):
    printed = cli(
        *["tax", "--year", "2026-27", "--regime", "old", "--age", "65"],
        *["--income", "50,10,000", "--json"],
    ).json
    assert printed["tax"] == "1372800.00"
    assert printed["working"].pop("slabs")[1] == {
        "above": "300000.00",
        "up_to": "500000.00",
        "rate": "5",
        "tax": "10000.00",
    }
    assert printed["working"] == {
        "taxable_income": "5010000.00",
        "slab_tax": "1313000.00",
        "rebate": "0.00",
        "surcharge_rate": "10",
        "surcharge": "131300.00",
        "surcharge_relief": "124300.00",
        "cess": "52800.00",
    }
    assert "tax:2026-27:surcharge" in [citation["id"] for citation in printed["citations"]]
    assert printed["notes"] == []


def test_tax_shows_its_working_to_a_person(cli):
    ran = cli("tax", "--year", "2026-27", "--age", 40, "--income", 12_22_000)
    lines = [" ".join(line.split()) for line in ran.out.splitlines()]
    assert "15% from ₹12,00,000 to ₹12,22,000 ₹3,300.00" in lines
    assert "Rebate, as marginal relief -₹41,300.00" in lines
    assert "Tax, to the nearest ₹10 ₹22,880.00" in lines
    assert "Source: Income-tax Act, 2025, section 156" in lines


def test_tax_prices_further_interest(cli):
    printed = cli(
        *["tax", "--regime", "old", "--age", 70, "--income", 4_90_000],
        *["--interest", 40_000, "--other-interest", 30_000, "--json"],
    ).json
    assert printed["tax"] == "0.00"
    assert printed["on_interest"] == {
        "tax": "12480.00",
        "basis": "income",
        "senior_deduction": "20000.00",
        "costs_rebate": True,
    }


@pytest.mark.parametrize(
    ("flags", "tax"),
    [
        (["--age", 59], "33800.00"),
        (["--age", 60], "31200.00"),
        (["--age", 80], "20800.00"),
        (["--age", 80, "--residency", "NRO"], "33800.00"),
        (["--age", 80, "--holder", "huf"], "33800.00"),
    ],
)
def test_tax_follows_the_holder(cli, flags, tax):
    assert cli("tax", "--regime", "old", "--income", 6_00_000, *flags, "--json").json["tax"] == tax


@pytest.mark.parametrize(
    ("flags", "tds", "reason"),
    [
        (["--age", 59], "9000.00", "above_threshold"),
        (["--age", 60], "0.00", "below_threshold"),
        (["--age", 60, "--other-interest", 20_000], "9000.00", "above_threshold"),
        (["--no-pan"], "18000.00", "no_pan"),
        (["--declaration"], "0.00", "declaration"),
        (["--declaration", "--no-pan"], "18000.00", "no_pan"),
        (["--declaration", "--income", 15_00_000], "9000.00", "above_threshold"),
        (["--residency", "nro"], "28080.00", "non_resident"),
        (["--residency", "nre"], "0.00", "exempt"),
    ],
)
def test_tds_flags(cli, flags, tds, reason):
    printed = cli("tds", "--year", "2026-27", "--interest", 90_000, *flags, "--json").json
    assert (printed["tds"], printed["reason"]) == (tds, reason)


def test_tds_explains_itself_to_a_person(cli):
    ran = cli("tds", "--age", 67, "--interest", 72_000, "--other-interest", 40_000, "--income", 0)
    assert ran.out.startswith("TDS for 2025-26 on ₹72,000 of interest: ₹7,200\n")
    assert "₹1,12,000, exceeds ₹1,00,000" in ran.out
    assert "A further ₹4,000 is withheld from the other interest" in ran.out
    assert "Form 15H would stop this" in ran.out
    assert "section 194A" in ran.out


@pytest.mark.parametrize("command", [["tax", "--income", 1], ["tds", "--interest", 1]])
def test_assumptions_are_stated(cli, set_today, command):
    book = installed_rules()
    set_today(book.review_by)
    assert cli(*command, "--year", "2026-27", "--age", 40, "--json").json["notes"] == []

    set_today(book.review_by + timedelta(days=1))
    printed = cli(*command, "--year", "2090-91", "--json").json
    assert (printed["rules_year"], printed["rules_assumed"]) == (book.latest.year, True)
    assumed, overdue, age = printed["notes"]
    assert "No rules are on file for 2090-91" in assumed
    assert f"due for review by {book.review_by}" in overdue
    assert "under 60 is assumed" in age


@pytest.mark.parametrize("command", [["tax", "--income", 1], ["tds", "--interest", 1]])
@pytest.mark.parametrize(
    ("flags", "code"),
    [
        (["--year", "2023-24"], "tax_year_not_covered"),
        (["--year", "2026-28"], "unknown_tax_year"),
        (["--holder", "trust"], "holder_not_covered"),
    ],
)
def test_what_is_not_covered_is_refused_by_name(cli, command, flags, code):
    ran = cli(*command, *flags, "--json")
    assert (ran.code, ran.json["error"]["code"]) == (1, code)
    assert flags[1] in ran.err


@pytest.mark.parametrize(
    ("arguments", "flag"),
    [
        (["tax", "--income", "-1"], "--income"),
        (["tax", "--income", "NaN"], "--income"),
        (["tax", "--income", 1, "--age", 200], "--age"),
        (["tax", "--income", 1, "--regime", "newest"], "--regime"),
        (["tax", "--income", 1, "--other-interest", 1], "--other-interest"),
        (["tds", "--interest", "1e5"], "--interest"),
        (["tds"], "--interest"),
    ],
)
def test_a_bad_flag_is_named(cli, arguments, flag):
    ran = cli(*arguments)
    assert ran.code != 0
    assert flag in ran.err
