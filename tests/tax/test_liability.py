from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from fd_advisor.tax.liability import check_holder, tax_on_interest
from fd_advisor.tax.payer import Taxpayer
from fd_advisor.tax.rules import RuleBook, TaxYearNotCovered, installed_rules
from fd_advisor.tax.status import HolderNotCovered
from fd_advisor.tax.years import indian_tax_year, tax_year_of

# Fixed at three years, so that a new budget leaves these tests alone.
BOOK = RuleBook.of(installed_rules().years[:3])
SENIOR, SUPER_SENIOR = date(1955, 6, 1), date(1940, 6, 1)


def payer(**facts):
    amounts = {"income", "tax_rate", "other_interest"}
    return Taxpayer(**{k: Decimal(v) if k in amounts else v for k, v in facts.items()})


def indian(interest, year="2026-27", **facts):
    return tax_on_interest(Decimal(interest), indian_tax_year(year), payer(**facts), "india", BOOK)


def flat(interest, **facts):
    year = tax_year_of(date(2020, 1, 1), "flat")
    return tax_on_interest(Decimal(interest), year, payer(**facts), "flat", BOOK)


@pytest.mark.parametrize(
    ("income", "interest", "facts", "tax", "costs_rebate"),
    [
        pytest.param(11_00_000, 1_00_000, {}, 0, False, id="up to the rebate limit"),
        pytest.param(11_50_000, 72_000, {}, 22_880, True, id="into marginal relief"),
        pytest.param(12_10_000, 10_000, {}, 10_400, True, id="inside marginal relief"),
        pytest.param(3_00_000, 12_00_000, {}, 1_09_200, True, id="from nil to past the rebate"),
        pytest.param(13_00_000, 1_00_000, {}, 15_600, False, id="no rebate left to lose"),
        pytest.param(15_50_000, 1_00_000, {}, 18_200, False, id="across two slabs"),
        pytest.param(49_50_000, 1_00_000, {}, 67_600, False, id="into the surcharge"),
        pytest.param(4_95_000, 6_000, {"regime": "old"}, 13_210, True, id="the old regime's cliff"),
        pytest.param(7_00_000, 1_00_000, {"holder_type": "huf"}, 5_200, False, id="HUF"),
        pytest.param(11_50_000, 1_00_000, {"residency": "nro"}, 13_000, False, id="NRO"),
        pytest.param(13_00_000, 0, {}, 0, False, id="no interest"),
        pytest.param(13_00_000, -10_000, {}, -1_560, False, id="a reversal"),
        pytest.param(12_10_000, -10_000, {}, -10_400, False, id="a reversal restores the rebate"),
        pytest.param(5_000, -10_000, {}, 0, False, id="a reversal larger than the income"),
    ],
)
def test_income_gives_the_difference_made(income, interest, facts, tax, costs_rebate):
    got = indian(interest, income=income, **facts)
    assert (got.tax, got.costs_rebate, got.basis, got.rate) == (tax, costs_rebate, "income", None)
    assert not costs_rebate or "tax:2026-27:rebate" in got.sections


def test_a_rebate_worth_nothing_cannot_be_lost():
    got = indian(1_00_000, income=4_90_000, regime="old", birth_date=SUPER_SENIOR)
    assert (got.tax, got.costs_rebate) == (8_320, False)


@pytest.mark.parametrize("year", ["2024-25", "2025-26", "2026-27"])
@pytest.mark.parametrize(
    ("interest", "facts", "deducted", "tax"),
    [
        pytest.param(50_000, {}, 50_000, 0, id="at the limit"),
        pytest.param(51_000, {}, 50_000, 310, id="above it"),
        pytest.param(50_000, {"other_interest": 30_000}, 20_000, 9_360, id="partly used up"),
        pytest.param(50_000, {"other_interest": 80_000}, 0, 15_600, id="used up"),
        pytest.param(50_000, {"regime": "new"}, 0, 15_600, id="new regime"),
        pytest.param(50_000, {"birth_date": date(1980, 1, 1)}, 0, 15_600, id="under 60"),
        pytest.param(50_000, {"birth_date": None}, 0, 15_600, id="age unknown"),
        pytest.param(50_000, {"residency": "nro"}, 0, 15_600, id="non-resident"),
        pytest.param(50_000, {"holder_type": "huf"}, 0, 15_600, id="HUF"),
        pytest.param(-5_000, {}, -5_000, 0, id="reversing untaxed interest refunds nothing"),
        pytest.param(-5_000, {"other_interest": 80_000}, 0, -1_560, id="reversing taxed interest"),
    ],
)
def test_senior_deduction(year, interest, facts, deducted, tax):
    senior = {"income": 30_00_000, "regime": "old", "birth_date": SENIOR}
    got = indian(interest, year, **senior | facts)
    assert (got.senior_deduction, got.tax) == (deducted, tax)
    assert (f"tax:{year}:senior-deduction" in got.sections) == bool(deducted)


@pytest.mark.parametrize(
    ("born", "tax"),
    [
        pytest.param(date(1967, 4, 2), 44_200, id="59"),
        pytest.param(date(1967, 4, 1), 31_200, id="60"),
        pytest.param(date(1947, 4, 2), 31_200, id="79"),
        pytest.param(date(1947, 4, 1), 20_800, id="80"),
    ],
)
def test_age_bands(born, tax):
    assert indian(6_50_000, income=0, regime="old", birth_date=born).tax == tax


def test_income_wins_over_a_bracket():
    assert indian(50_000, income=5_00_000, tax_rate=30).tax == 0


@pytest.mark.parametrize(
    ("stated", "applied"),
    [("5", "5.2"), ("25", "26"), ("30", "31.2"), ("30.00", "31.2"), ("33", "34.32")],
)
def test_a_bracket_gains_cess(stated, applied):
    got = indian(1_000, tax_rate=stated)
    assert (got.rate, got.tax) == (Decimal(applied), Decimal(applied) * 10)
    assert (got.basis, got.cess_added) == ("bracket", True)


@pytest.mark.parametrize(
    "stated",
    ["0", "5.2", "10.4", "15.6", "20.8", "26", "31.20", "34.32", "35.88", "39", "42.744", "42.74"],
)
def test_cess_is_not_added_twice(stated):
    got = indian(1_000, tax_rate=stated)
    assert (got.rate, got.cess_added) == (Decimal(stated), False)


def test_a_bracket_is_left_unrounded_and_keeps_its_sign():
    assert indian("100.01", tax_rate=30).tax == Decimal("31.20312")
    assert indian("-100.01", tax_rate=30).tax == Decimal("-31.20312")


def test_a_flat_rate_is_applied_as_given():
    got = flat("14500.01", tax_rate=30, income=5, holder_type="company")
    assert (got.tax, got.rate, got.cess_added) == (Decimal("4350.003"), 30, False)
    assert (got.rules_year, got.sections) == (None, ())


def test_unknown_tax_is_never_zero():
    for got in indian(1_000), indian(0), flat(1_000), flat(1_000, income=50_000):
        assert (got.tax, got.basis) == (None, "unknown")


@pytest.mark.parametrize("facts", [{}, {"tax_rate": 30}, {"income": 90_00_000}])
def test_nre_interest_is_exempt(facts):
    got = indian(9_00_000, residency="nre", **facts)
    assert (got.tax, got.basis, got.sections) == (0, "exempt", ("tax:2026-27:nre",))


def test_a_later_year_assumes_the_latest_rules_at_the_later_age():
    facts = {"income": 20_00_000, "regime": "old", "birth_date": date(1968, 1, 1)}
    now, later = indian(50_000, **facts), indian(50_000, "2027-28", **facts)
    assert (now.tax, now.rules_assumed) == (15_600, False)
    assert (later.tax, later.rules_assumed, later.rules_year) == (0, True, "2026-27")


def test_an_earlier_year_is_refused():
    with pytest.raises(TaxYearNotCovered, match="2023-24: the earliest are for 2024-25"):
        indian(1_000, "2023-24", tax_rate=30)


@pytest.mark.parametrize("holder", ["company", "firm", "trust"])
def test_other_holders_are_refused_by_name_under_indian_tax_only(holder):
    facts = {"holder_type": holder, "tax_rate": 25}
    check_holder(payer(**facts), "flat", BOOK)
    with pytest.raises(HolderNotCovered, match=f"a {holder} is not covered"):
        check_holder(payer(**facts), "india", BOOK)
    with pytest.raises(HolderNotCovered):
        indian(1_000, **facts)


def test_an_huf_gets_no_nre_exemption():
    with pytest.raises(HolderNotCovered, match="NRE deposit held by an HUF"):
        check_holder(payer(holder_type="huf", residency="nre"), "india", BOOK)


@pytest.mark.parametrize(
    "facts",
    [{"tax_rate": -1}, {"tax_rate": 101}, {"income": -1}, {"declared_years": ("2026-2027",)}],
)
def test_an_impossible_payer_is_refused(facts):
    with pytest.raises(ValidationError, match=next(iter(facts))):
        payer(**facts)


amounts = st.decimals(0, 15_00_000, places=2)
circumstances = st.fixed_dictionaries(
    {
        "year": st.sampled_from(["2024-25", "2025-26", "2026-27", "2031-32"]),
        "regime": st.sampled_from(["new", "old"]),
        "birth_date": st.sampled_from([None, SENIOR, SUPER_SENIOR]),
        "residency": st.sampled_from(["resident", "nro"]),
    }
)


@given(amounts, amounts, amounts, circumstances)
def test_two_deposits_cost_the_same_together_as_in_turn(income, first, second, facts):
    one = indian(first, income=income, **facts)
    income_then = income + first - one.senior_deduction
    two = indian(second, income=income_then, other_interest=first, **facts)
    assert min(one.tax, two.tax) >= 0
    assert indian(first + second, income=income, **facts).tax == one.tax + two.tax


@given(amounts, st.decimals(0, 3_00_00_000, places=2), circumstances)
def test_every_section_relied_on_can_be_cited(interest, income, facts):
    got = indian(interest, income=income, **facts)
    assert {BOOK.citation(id).version for id in got.sections} == {got.rules_year}
