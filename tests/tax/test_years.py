from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fd_advisor.tax.status import age_reached
from fd_advisor.tax.years import TaxYear, UnknownTaxYear, indian_tax_year, tax_year_of, tax_years

days = st.dates(date(1990, 1, 1), date(2110, 1, 1))


@pytest.mark.parametrize(
    ("day", "system", "label", "starts", "ends"),
    [
        ("2026-03-31", "india", "2025-26", "2025-04-01", "2026-03-31"),
        ("2026-04-01", "india", "2026-27", "2026-04-01", "2027-03-31"),
        ("2100-01-15", "india", "2099-00", "2099-04-01", "2100-03-31"),
        ("2026-12-31", "flat", "2026", "2026-01-01", "2026-12-31"),
        ("2027-01-01", "flat", "2027", "2027-01-01", "2027-12-31"),
    ],
)
def test_year_of_a_day(day, system, label, starts, ends):
    expected = TaxYear(label, date.fromisoformat(starts), date.fromisoformat(ends))
    assert tax_year_of(date.fromisoformat(day), system) == expected


@given(days, days, st.sampled_from(["india", "flat"]))
def test_years_cover_a_period_with_no_gap(one, other, system):
    start, end = sorted([one, other])
    years = tax_years(start, end, system)
    assert years[0].starts <= start <= years[0].ends
    assert years[-1].starts <= end <= years[-1].ends
    assert [year.ends + timedelta(1) for year in years[:-1]] == [year.starts for year in years[1:]]


@pytest.mark.parametrize("label", ["2026", "2026-28", "2026-2027", "26-27", "AY 2027-28", ""])
def test_a_malformed_label_is_refused(label):
    with pytest.raises(UnknownTaxYear, match="like 2026-27"):
        indian_tax_year(label)


@pytest.mark.parametrize(
    ("born", "age"),
    [
        pytest.param(date(1966, 4, 2), 60, id="birthday as the year starts"),
        pytest.param(date(1967, 3, 31), 60, id="birthday on the last day"),
        pytest.param(date(1967, 4, 1), 60, id="1 April counts on 31 March"),
        pytest.param(date(1967, 4, 2), 59, id="2 April does not"),
        pytest.param(date(1968, 2, 29), 59, id="leap day"),
    ],
)
def test_age_reached_in_2026_27(born, age):
    assert age_reached(born, indian_tax_year("2026-27")) == age
