from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fd_advisor.tax.income_tax import assess, slices
from fd_advisor.tax.rules import installed_rules
from fd_advisor.tax.status import TaxStatus
from fd_advisor.tax.years import indian_tax_year

FIRST, LATER = ["2024-25"], ["2025-26", "2026-27"]
ALL = FIRST + LATER
LAKH, CRORE = 1_00_000, 1_00_00_000


def rules_of(year):
    return installed_rules().for_year(indian_tax_year(year))


def assessed(income, year, regime, band="general", gets_rebate=True):
    return assess(Decimal(income), TaxStatus(regime, band, gets_rebate), rules_of(year))


def in_each_year(rows):
    return [(year, *rest) for years, *rest in rows for year in years]


@pytest.mark.parametrize(
    ("year", "regime", "band", "edge", "slab_tax", "rate_below", "rate_above"),
    in_each_year(
        [
            (FIRST, "new", "general", 3 * LAKH, 0, 0, 5),
            (FIRST, "new", "general", 7 * LAKH, 20_000, 5, 10),
            (FIRST, "new", "general", 10 * LAKH, 50_000, 10, 15),
            (FIRST, "new", "general", 12 * LAKH, 80_000, 15, 20),
            (FIRST, "new", "general", 15 * LAKH, 1_40_000, 20, 30),
            (FIRST, "new", "super_senior", 3 * LAKH, 0, 0, 5),
            (LATER, "new", "general", 4 * LAKH, 0, 0, 5),
            (LATER, "new", "general", 8 * LAKH, 20_000, 5, 10),
            (LATER, "new", "general", 12 * LAKH, 60_000, 10, 15),
            (LATER, "new", "general", 16 * LAKH, 1_20_000, 15, 20),
            (LATER, "new", "general", 20 * LAKH, 2_00_000, 20, 25),
            (LATER, "new", "general", 24 * LAKH, 3_00_000, 25, 30),
            (LATER, "new", "senior", 4 * LAKH, 0, 0, 5),
            (LATER, "new", "super_senior", 4 * LAKH, 0, 0, 5),
            (ALL, "old", "general", 2_50_000, 0, 0, 5),
            (ALL, "old", "general", 5 * LAKH, 12_500, 5, 20),
            (ALL, "old", "general", 10 * LAKH, 1_12_500, 20, 30),
            (ALL, "old", "senior", 3 * LAKH, 0, 0, 5),
            (ALL, "old", "senior", 5 * LAKH, 10_000, 5, 20),
            (ALL, "old", "senior", 10 * LAKH, 1_10_000, 20, 30),
            (ALL, "old", "super_senior", 5 * LAKH, 0, 0, 20),
            (ALL, "old", "super_senior", 10 * LAKH, 1_00_000, 20, 30),
        ]
    ),
)
def test_both_sides_of_each_slab(year, regime, band, edge, slab_tax, rate_below, rate_above):
    taxes = [assessed(edge + step, year, regime, band).slab_tax for step in (-100, 0, 100)]
    assert taxes == [slab_tax - rate_below, slab_tax, slab_tax + rate_above]


@pytest.mark.parametrize(
    ("year", "regime", "band", "income", "rebate", "tax"),
    in_each_year(
        [
            (FIRST, "new", "general", 7_00_000, "20000", 0),
            (FIRST, "new", "general", 7_00_010, "19991", 10),
            (FIRST, "new", "general", 7_05_000, "15500", 5_200),
            (FIRST, "new", "general", 7_22_220, "2", 23_110),
            (FIRST, "new", "general", 7_22_230, "0", 23_110),
            (LATER, "new", "general", 12_00_000, "60000", 0),
            (LATER, "new", "general", 12_00_010, "59991.5", 10),
            (LATER, "new", "senior", 12_50_000, "17500", 52_000),
            (LATER, "new", "general", 12_70_580, "7", 73_400),
            (LATER, "new", "general", 12_70_590, "0", 73_410),
            (ALL, "old", "general", 5_00_000, "12500", 0),
            (ALL, "old", "general", 5_00_010, "0", 13_000),
            (ALL, "old", "senior", 5_00_000, "10000", 0),
            (ALL, "old", "senior", 5_00_010, "0", 10_400),
            (ALL, "old", "super_senior", 5_01_000, "0", 210),
        ]
    ),
)
def test_rebate_and_its_marginal_relief(year, regime, band, income, rebate, tax):
    assessment = assessed(income, year, regime, band)
    assert (assessment.rebate, assessment.tax) == (Decimal(rebate), tax)


@pytest.mark.parametrize(
    ("year", "regime", "edge", "tax", "next_thousand_costs"),
    in_each_year(
        [
            (FIRST, "new", 50 * LAKH, 12_37_600, 1_040),
            (FIRST, "new", CRORE, 30_77_360, 1_040),
            (FIRST, "new", 2 * CRORE, 68_05_240, 1_040),
            (FIRST, "new", 5 * CRORE, 1_90_97_000, 390),
            (LATER, "new", 50 * LAKH, 11_23_200, 1_040),
            (LATER, "new", CRORE, 29_51_520, 1_040),
            (LATER, "new", 2 * CRORE, 66_73_680, 1_040),
            (LATER, "new", 5 * CRORE, 1_89_54_000, 390),
            (ALL, "old", 50 * LAKH, 13_65_000, 1_040),
            (ALL, "old", CRORE, 32_17_500, 1_040),
            (ALL, "old", 2 * CRORE, 69_51_750, 1_040),
            (ALL, "old", 5 * CRORE, 1_92_56_250, 1_040),
        ]
    ),
)
def test_both_sides_of_each_surcharge(year, regime, edge, tax, next_thousand_costs):
    assert assessed(edge, year, regime).tax == tax
    assert assessed(edge + 1000, year, regime).tax == tax + next_thousand_costs


@pytest.mark.parametrize(
    ("year", "regime", "income", "tax"),
    in_each_year(
        [
            (FIRST, "new", 60 * LAKH, 17_04_560),
            (FIRST, "new", 150 * LAKH, 50_11_240),
            (FIRST, "new", 3 * CRORE, 1_12_97_000),
            (LATER, "new", 60 * LAKH, 15_78_720),
            (LATER, "new", 150 * LAKH, 48_79_680),
            (LATER, "new", 3 * CRORE, 1_11_54_000),
            (ALL, "old", 70 * LAKH, 21_87_900),
            (ALL, "old", 150 * LAKH, 51_57_750),
            (ALL, "old", 3 * CRORE, 1_14_56_250),
            (ALL, "old", 6 * CRORE, 2_53_79_250),
        ]
    ),
)
def test_surcharge_past_its_relief(year, regime, income, tax):
    assessment = assessed(income, year, regime)
    assert (assessment.surcharge_relief, assessment.tax) == (0, tax)


def test_surcharge_relief_starts_from_the_holders_own_slabs():
    # 13,00,000 at fifty lakh, plus the 10,000 above it, plus cess.
    assert assessed(50_10_000, "2026-27", "old", "super_senior").tax == 13_62_400


@pytest.mark.parametrize(
    ("income", "rounded", "tax"),
    [
        pytest.param("500004.99", 5_00_000, 0, id="paise are dropped first"),
        pytest.param("500005", 5_00_010, 13_000, id="five goes up"),
        pytest.param("500020", 5_00_020, 13_000, id="tax of 13,004.16 goes down"),
        pytest.param("500030", 5_00_030, 13_010, id="tax of 13,006.24 goes up"),
        pytest.param("-20", 0, 0, id="income is never negative"),
    ],
)
def test_rounding_to_ten_rupees(income, rounded, tax):
    assessment = assessed(income, "2026-27", "old")
    assert (assessment.income, assessment.tax) == (rounded, tax)


# Random incomes would seldom land in the narrow bands where the reliefs apply.
incomes = st.integers(0, 6 * CRORE) | st.builds(
    lambda edge, step: edge + step,
    st.sampled_from([5 * LAKH, 7 * LAKH, 12 * LAKH, 50 * LAKH, CRORE, 2 * CRORE, 5 * CRORE]),
    st.integers(-LAKH, LAKH),
)
years = st.sampled_from([rules.year for rules in installed_rules().years])
regimes = st.sampled_from(["new", "old"])
bands = st.sampled_from(["general", "senior", "super_senior"])


@given(incomes, st.integers(0, 2 * LAKH), years, regimes, bands, st.booleans())
def test_more_income_never_costs_less_tax(income, more, year, regime, band, gets_rebate):
    lower, higher = (assessed(i, year, regime, band, gets_rebate) for i in (income, income + more))
    assert 0 <= lower.tax <= higher.tax


@given(incomes, st.integers(0, 2 * LAKH), years, bands)
def test_the_new_regime_has_no_cliff(income, more, year, band):
    lower, higher = (assessed(i, year, "new", band) for i in (income, income + more))
    assert higher.tax - lower.tax <= (higher.income - lower.income) * Decimal("1.04") + 10


@given(incomes, years, regimes, bands)
def test_the_working_adds_up(income, year, regime, band):
    got = assessed(income, year, regime, band)
    parts = list(slices(got.income, rules_of(year).regime(regime).slabs_for(band)))
    assert sum(part.up_to - part.above for part in parts) == got.income
    assert sum(part.tax for part in parts) == got.slab_tax
    exact = got.slab_tax - got.rebate + got.surcharge - got.surcharge_relief + got.cess
    assert abs(got.tax - exact) <= 5
    assert got.tax % 10 == 0
