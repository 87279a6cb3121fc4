from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fd_advisor.tax.payer import Taxpayer
from fd_advisor.tax.rules import RuleBook, installed_rules
from fd_advisor.tax.status import HolderNotCovered
from fd_advisor.tax.tds import tds_on_interest
from fd_advisor.tax.years import indian_tax_year, tax_year_of

# Fixed at three years, so that a new budget leaves these tests alone.
BOOK = RuleBook.of(installed_rules().years[:3])
YEARS = ["2024-25", "2025-26", "2026-27"]
SENIOR = {"birth_date": date(1955, 6, 1)}


def withheld(interest, year="2026-27", declared=False, **facts):
    amounts = {"income", "tax_rate", "other_interest"}
    facts = {k: Decimal(v) if k in amounts and v is not None else v for k, v in facts.items()}
    payer = Taxpayer(**{"declared_years": (year,) if declared else ()} | facts)
    return tds_on_interest(Decimal(interest), indian_tax_year(year), payer, "india", BOOK)


@pytest.mark.parametrize(("has_pan", "rate"), [(True, 10), (False, 20)])
@pytest.mark.parametrize(
    ("year", "facts", "threshold"),
    [
        ("2024-25", {}, 40_000),
        ("2024-25", SENIOR, 50_000),
        ("2025-26", {}, 50_000),
        ("2025-26", SENIOR, 1_00_000),
        ("2026-27", {}, 50_000),
        ("2026-27", SENIOR, 1_00_000),
        ("2026-27", SENIOR | {"holder_type": "huf"}, 50_000),
        ("2026-27", {"birth_date": date(1967, 4, 1)}, 1_00_000),
        ("2026-27", {"birth_date": date(1967, 4, 2)}, 50_000),
    ],
)
def test_both_sides_of_each_threshold(year, facts, threshold, has_pan, rate):
    at = withheld(threshold, year, has_pan=has_pan, **facts)
    above = withheld(threshold + Decimal("0.01"), year, has_pan=has_pan, **facts)
    assert (at.tds, at.rate, at.reason, at.threshold) == (0, 0, "below_threshold", threshold)
    assert (above.tds, above.rate) == (threshold * rate // 100, rate)
    assert above.reason == ("above_threshold" if has_pan else "no_pan")


@pytest.mark.parametrize(
    ("other", "tds", "catch_up"),
    [
        pytest.param(30_000, 0, 0, id="together at the threshold"),
        pytest.param(40_000, 2_000, 4_000, id="this interest tips it over"),
        pytest.param(60_000, 2_000, 0, id="already over"),
    ],
)
def test_the_threshold_is_tested_on_all_interest_at_the_bank(other, tds, catch_up):
    got = withheld(20_000, other_interest=other)
    assert (got.tds, got.catch_up, got.total_interest) == (tds, catch_up, 20_000 + other)


def test_voiding_a_declaration_catches_up_on_the_other_interest():
    got = withheld(20_000, other_interest=3_90_000, declared=True)
    assert (got.tds, got.catch_up) == (2_000, 39_000)


@pytest.mark.parametrize(("interest", "tds"), [("60004.99", 6_000), ("60005", 6_001)])
def test_tds_is_rounded_to_the_rupee(interest, tds):
    assert withheld(interest).tds == tds


@pytest.mark.parametrize("year", YEARS)
@pytest.mark.parametrize(
    ("interest", "facts", "rate"),
    [
        (100, {}, "31.2"),
        (100, SENIOR, "31.2"),
        (100, {"has_pan": False}, "31.2"),
        (50_00_000, {}, "31.2"),
        (50_00_001, {}, "34.32"),
        (100, {"other_interest": 50_00_000}, "34.32"),
        (1_00_00_000, {}, "34.32"),
        (1_00_00_001, {}, "35.88"),
        (2_00_00_000, {}, "35.88"),
        (2_00_00_001, {}, "39"),
        (5_00_00_001, {}, "39"),
        (5_00_00_000, {"regime": "old"}, "39"),
        (5_00_00_001, {"regime": "old"}, "42.744"),
    ],
)
def test_nro_rate(year, interest, facts, rate):
    got = withheld(interest, year, residency="nro", **facts)
    assert (got.rate, got.threshold, got.reason) == (Decimal(rate), 0, "non_resident")


def test_nothing_is_withheld_from_nre_interest():
    got = withheld(90_00_000, residency="nre", has_pan=False)
    assert (got.tds, got.threshold, got.reason) == (0, None, "exempt")


def test_nothing_is_withheld_under_a_flat_rate():
    year = tax_year_of(date(2020, 1, 1), "flat")
    got = tds_on_interest(Decimal(9_00_000), year, Taxpayer(has_pan=False), "flat", BOOK)
    assert (got.tds, got.rate, got.sections) == (0, 0, ())
    assert got.rule == "Nothing is withheld under a flat tax rate."


@pytest.mark.parametrize("residency", ["resident", "nro"])
@pytest.mark.parametrize("interest", [0, -5_000])
def test_a_reversal_refunds_no_tds(interest, residency):
    got = withheld(interest, other_interest=2_00_000, residency=residency)
    assert (got.tds, got.rate, got.catch_up, got.reason) == (0, 0, 0, "no_interest")


@pytest.mark.parametrize(
    ("year", "most", "facts", "then"),
    [
        ("2024-25", 3_00_000, {}, "over_exemption_limit"),
        ("2025-26", 4_00_000, {}, "over_exemption_limit"),
        ("2026-27", 4_00_000, {}, "over_exemption_limit"),
        ("2026-27", 4_00_000, {"income": 0}, "over_exemption_limit"),
        ("2026-27", 1_00_000, {"other_interest": 3_00_000}, "over_exemption_limit"),
        ("2026-27", 2_50_000, {"regime": "old"}, "over_exemption_limit"),
        ("2026-27", 4_00_000, SENIOR | {"holder_type": "huf"}, "over_exemption_limit"),
        ("2026-27", 1_00_000, {"income": 11_00_000}, "taxable_income"),
        ("2026-27", 1_00_000, {"income": 3_00_000, "holder_type": "huf"}, "taxable_income"),
        ("2026-27", 1_50_000, SENIOR | {"income": 4_00_000, "regime": "old"}, "taxable_income"),
        ("2024-25", 7_00_000, SENIOR, "taxable_interest"),
        ("2026-27", 12_00_000, SENIOR, "taxable_interest"),
        ("2026-27", 5_50_000, SENIOR | {"regime": "old"}, "taxable_interest"),
    ],
)
def test_both_sides_of_what_a_declaration_covers(year, most, facts, then):
    within = withheld(most, year, declared=True, **facts)
    beyond = withheld(most + 100, year, declared=True, **facts)
    assert (within.tds, within.reason) == (0, "declaration")
    assert (beyond.rate, beyond.declaration_invalid) == (10, then)
    assert "is not valid because" in beyond.rule


@pytest.mark.parametrize(
    ("facts", "tds", "why"),
    [
        ({"has_pan": False}, 20_000, "not valid without a PAN"),
        ({"residency": "nro"}, 31_200, "not valid for a non-resident"),
    ],
)
def test_some_holders_cannot_declare(facts, tds, why):
    got = withheld(1_00_000, declared=True, **facts)
    assert got.tds == tds
    assert why in got.rule
    assert "tax:2026-27:declaration" in got.sections


def test_a_declaration_lasts_one_year():
    assert withheld(90_000, "2026-27", declared_years=("2026-27",)).tds == 0
    later = withheld(90_000, "2027-28", declared_years=("2026-27",))
    assert (later.tds, later.declaration_invalid, later.rules_assumed) == (9_000, None, True)


@pytest.mark.parametrize(
    ("interest", "facts", "could_avoid"),
    [
        pytest.param(90_000, {"income": 8_00_000}, True, id="no tax after the rebate"),
        pytest.param(90_000, {"tax_rate": 0}, True, id="says that the rate is nil"),
        pytest.param(9_00_000, SENIOR | {"tax_rate": 0}, True, id="senior above the limit"),
        pytest.param(9_00_000, {"tax_rate": 0}, False, id="under 60 above the limit"),
        pytest.param(90_000, {}, False, id="nothing known"),
        pytest.param(90_000, {"tax_rate": 20}, False, id="in a bracket"),
        pytest.param(90_000, {"income": 15_00_000, "tax_rate": 0}, False, id="income wins"),
        pytest.param(90_000, {"income": 0, "has_pan": False}, False, id="no PAN"),
        pytest.param(90_000, {"income": 0, "residency": "nro"}, False, id="non-resident"),
        pytest.param(40_000, {"income": 0}, False, id="nothing withheld"),
    ],
)
def test_when_a_declaration_could_avoid_tds(interest, facts, could_avoid):
    assert withheld(interest, **facts).declaration_could_avoid is could_avoid


@pytest.mark.parametrize(
    ("year", "facts", "form", "title"),
    [
        ("2025-26", {}, "Form 15G", "Income-tax Act, 1961, section 194A"),
        ("2025-26", SENIOR, "Form 15H", "Income-tax Act, 1961, section 194A"),
        ("2026-27", SENIOR, "Form 121", "Income-tax Act, 2025, section 393(1)"),
    ],
)
def test_the_form_and_section_are_those_in_force(year, facts, form, title):
    got = withheld(2_00_000, year, **facts)
    assert got.declaration_form == form
    assert [BOOK.citation(id).title for id in got.sections] == [title]


def test_a_company_is_refused():
    with pytest.raises(HolderNotCovered, match="a company"):
        withheld(90_000, holder_type="company")


amounts = st.decimals(0, 1_20_000, places=2) | st.decimals(0, 80_00_000, places=2)
circumstances = st.fixed_dictionaries(
    {
        "year": st.sampled_from([*YEARS, "2031-32"]),
        "regime": st.sampled_from(["new", "old"]),
        "birth_date": st.none() | st.dates(date(1930, 1, 1), date(2005, 1, 1)),
        "residency": st.sampled_from(["resident", "resident", "nro", "nre"]),
        "has_pan": st.booleans(),
        "declared": st.booleans(),
        "income": st.none() | amounts,
        "other_interest": amounts,
    }
)


@given(amounts, amounts, circumstances)
def test_more_interest_never_withholds_less(interest, more, facts):
    lower, higher = withheld(interest, **facts), withheld(interest + more, **facts)
    assert 0 <= lower.tds <= higher.tds
    assert 0 <= lower.catch_up <= higher.catch_up


@given(amounts, circumstances)
def test_the_result_agrees_with_its_own_rule(interest, facts):
    got = withheld(interest, **facts)
    assert abs(got.tds - interest * got.rate / 100) <= Decimal("0.5")
    assert got.rule.startswith("Nothing is withheld") == (got.rate == 0)
    assert all(BOOK.citation(id).version == got.rules_year for id in got.sections)


@given(amounts, circumstances)
def test_filing_a_suggested_declaration_stops_tds(interest, facts):
    facts |= {"residency": "resident", "has_pan": True, "tax_rate": 0}
    without = withheld(interest, **facts | {"declared": False})
    declared = withheld(interest, **facts | {"declared": True})
    assert without.declaration_could_avoid == (without.rate > 0 and declared.rate == 0)
