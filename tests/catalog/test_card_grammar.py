"""Tenure labels, amount bands and rate cells, one at a time."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fd_advisor.catalog.card_files.amount_bands import currencies_in, read_band
from fd_advisor.catalog.card_files.cells import read_figure, says_no_rate
from fd_advisor.catalog.card_files.ranges import UnreadableLabel
from fd_advisor.catalog.card_files.tenure_labels import read_tenure
from fd_advisor.deposits.rate_card import TenureRange, nominal_days
from fd_advisor.deposits.tenure import Tenure


def in_words(label):
    return ", ".join(tenures.in_words() for tenures in label.ranges)


@pytest.mark.parametrize(
    ("label", "meaning"),
    [
        ("8 – 20 Days*", "8 days to 20 days"),
        ("2 yrs 1 day - 4 yrs", "2 years 1 day to 4 years"),
        ("1Y1D-2Y", "1 year 1 day to 2 years"),
        ("4 Years and 1 Day to 1500 Days", "4 years 1 day to 1500 days"),
        ("5 mnths 1 days < = 8 mnths", "5 months 1 day to 8 months"),
        ("200 days less than 1 year", "200 days to under 1 year"),
        ("250 days & above and less than 1 year", "250 days to under 1 year"),
        ("Above 2 Years up to below 50 Months", "over 2 years to under 50 months"),
        ("6 years and above upto & inclusive of 9 years", "6 years to 9 years"),
        (">3 to 4 Years", "over 3 years to 4 years"),
        ("≥ 1 year < 2 years", "1 year to under 2 years"),
        ("1 year and below 2 years", "1 year to under 2 years"),
        ("1 year up to but not including 2 years", "1 year to under 2 years"),
        ("1 year (exclusive) to 2 years (inclusive)", "over 1 year to 2 years"),
        ("Between one and two years", "1 year to 2 years"),
        ("4 years and above (Maximum 8 years)", "4 years to 8 years"),
        ("1 year to 500 days (except 500 days)", "1 year to under 500 days"),
        ("0 - 6 days", "up to 6 days"),
        ("6 months or less", "up to 6 months"),
        ("5+ years", "5 years or more"),
        ("More than 5 Years", "over 5 years"),
        ("14-45-Day CD", "14 days to 45 days"),
        ("1½ years", "18 months"),
        ("26 weeks", "182 days"),
        ("Thirty-six months", "3 years"),
        ("1,095 days", "1095 days"),
        ("3 Years 2 Months (38 months)", "38 months"),
        ("3 Years 2 Months - 38 Months", "38 months"),
        ("Heron Gold Scheme (333 Days)", "333 days"),
        ("Heron 333 Plan - 333 days", "333 days"),
        ("<b>7 to 14 days</b>&nbsp;", "7 days to 14 days"),
    ],
)
def test_a_clear_label_needs_no_assumption(label, meaning):
    read = read_tenure(label)
    assert (in_words(read), read.notes) == (meaning, ())


@pytest.mark.parametrize(
    ("label", "meaning", "note"),
    [
        ("300 Days to >1 Year", "300 days to under 1 year", '">"'),
        ("200 to < 1 Year", "200 days to under 1 year", "read as days"),
        ("7 days to 14", "7 days to 14 days", "read in days"),
        ("730 Days or 2 Years", "2 years", "read as 2 years"),
        ("24 Months - 1 Day", "2 years 1 day", "and 1 day"),
        ("600 Days to 2 Years (729 Days)", "600 days to under 2 years", "stops short"),
        ("24 to 48 months above", "2 years to 4 years", "ignored"),
        ("1111, 1777 & 2222 days", "1111 days, 1777 days, 2222 days", "list"),
    ],
)
def test_an_assumption_is_noted(label, meaning, note):
    read = read_tenure(label)
    assert in_words(read) == meaning
    assert note in " ".join(read.notes)


def test_the_row_above_settles_a_missing_unit():
    assert in_words(read_tenure("6 to < 1 year", previous=Tenure(days=180))).startswith("6 months")


@pytest.mark.parametrize(
    "label",
    [
        "Abve 1 year",
        "Above (1 year)",
        "1 year to",
        "1 year to infinity",
        "6 to < 1 year",
        "2 years to 1 year",
        "1 year to 2 yeers",
        "1 year to 2 years less 1 day",
        "2 Years (30 months)",
        "3 years and 45 days",
        "1.3 months",
        "1/2 year",
        "0 days",
        "60 years and above",
        "444",
    ],
)
def test_a_label_with_no_sure_reading_is_refused(label):
    with pytest.raises(UnreadableLabel):
        read_tenure(label)


TENURES = st.builds(Tenure, st.integers(1, 120), st.integers(0, 27)) | st.builds(
    Tenure, st.just(0), st.integers(1, 3650)
)


@given(TENURES, TENURES, st.booleans(), st.booleans())
def test_what_is_shown_reads_back(one, other, with_shortest, with_longest):
    shortest, longest = sorted((one, other), key=nominal_days)
    tenures = TenureRange(
        shortest=shortest,
        longest=longest if nominal_days(one) != nominal_days(other) else None,
        includes_shortest=with_shortest,
        includes_longest=with_longest or nominal_days(one) == nominal_days(other),
    )
    assert read_tenure(tenures.in_words()).ranges == (tenures,)


@pytest.mark.parametrize(
    ("text", "meaning", "currency"),
    [
        ("Rs. 2 Cr. & above but less than Rs. 6 Cr.", "20,000,000 to under 60,000,000", "INR"),
        ("1. Deposits below ₹200 Lakhs - General", "under 20,000,000", "INR"),
        ("From Rs.1,00,001/- to Rs.15,00,000/-", "100,001 to 1,500,000", "INR"),
        ("> Rs. 7.50 crs. <= 9.75 crs.", "over 75,000,000 to 97,500,000", "INR"),
        ("Table 2 - below 3 crore", "under 30,000,000", "INR"),
        ("Rates 2031 below Rs 3 crore", "under 30,000,000", "INR"),
        ("3 to 5 crore", "30,000,000 to 50,000,000", "INR"),
        ("Rs 5,000 to 1 lakh", "5,000 to 100,000", "INR"),
        ("$10,000 - $24,999.99", "10,000 to 24,999.99", "USD"),
        ("$100K+", "100,000 or more", "USD"),
        ("$1,000 minimum", "1,000 or more", "USD"),
        ("Up to €50 000", "up to 50,000", "EUR"),
    ],
)
def test_amount_bands(text, meaning, currency):
    assert (read_band(text).in_words(), currencies_in(text)) == (meaning, {currency})


@pytest.mark.parametrize("text", ["50 to 2 crore", "Rs 5 crore", "below €1.000", "5 cr to 3 cr"])
def test_an_unclear_band_is_refused(text):
    with pytest.raises(UnreadableLabel):
        read_band(text)


@pytest.mark.parametrize(
    "cell", ["7.25", "7,25 %", "7.25% p.a.", "7.25**", "7.25²", "7.250000000000001", "7.25E+00"]
)
def test_ways_to_write_a_rate(cell):
    assert read_figure(cell).value == Decimal("7.25")


@pytest.mark.parametrize("cell", ["7.2.5", "7 25", "6.5 - 7.0", "about 7", "$7", "NaN", "#N/A"])
def test_what_is_neither_a_rate_nor_the_lack_of_one(cell):
    assert read_figure(cell) is None
    assert not says_no_rate(cell)
