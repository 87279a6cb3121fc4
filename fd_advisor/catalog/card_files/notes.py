"""The sentences around a table. Some change its rates, and none may do so unnoticed."""

import re
from collections.abc import Iterator
from decimal import Decimal

from fd_advisor.catalog.card_files.amount_bands import mentions_amount
from fd_advisor.catalog.card_files.cells import in_digits, quoted
from fd_advisor.catalog.card_files.dates import without_dates
from fd_advisor.catalog.card_files.headings import (
    ANY_AMOUNT,
    band_in,
    is_sentence,
    read_terms,
    speaks_of_extra,
)
from fd_advisor.catalog.card_files.layout import TextLine
from fd_advisor.catalog.card_files.offered_rates import (
    ANY_TENURE,
    LARGEST_UPLIFT,
    OfferedRate,
    OfferedRates,
    uplift_base,
)
from fd_advisor.catalog.card_files.range_splitting import overlap
from fd_advisor.catalog.card_files.ranges import UnreadableLabel
from fd_advisor.catalog.card_files.rate_columns import RateColumn
from fd_advisor.catalog.card_files.tenure_labels import (
    mentions_tenure,
    read_tenure,
    tenures_mentioned,
    try_tenure,
)
from fd_advisor.deposits.card_checks import Problem, Withheld
from fd_advisor.deposits.rate_card import AgeClass, AmountBand, TenureRange

_LONGEST_NOTE = 1000
_FIGURE = re.compile(
    r"(?<![0-9.,])([0-9]{0,2}[.,]?[0-9]{1,3}) ?(%|per ?cent|bps|basis points?)"
    r"|(?<![0-9.,])([0-9]{1,2}\.[0-9]{2})(?![0-9]|\.[0-9]| ?(?:cr|la))"
)
_NOT_AN_OFFER = re.compile(r"penal|premature|example|illustrat|\btds\b|\bloans?\b|overdraft|saving")
_AGE = re.compile(
    r"\([^()]*\b[68]0 ?(?:\+|y)[^()]*\)"
    r"|(?:aged? |above |over )*\b[68]0 ?(?:\+|y(?:ea)?rs?\b)(?: of age)?(?: (?:and|&|or) \w+)?"
)
_EXTRA = re.compile(
    r"over (?:and|&) above|(?<!and )(?<!or )(?<!& )\b(?:more|over|above|than)\b(?! (?:than )?[0-9])"
)


def read_notes(chosen: list[RateColumn], found: OfferedRates) -> None:
    """Adds a simple senior uplift, and withdraws a tenure whose rate is stated only in words."""
    uplifts: dict[AgeClass, list[tuple[TextLine, list[RateColumn]]]] = {
        "senior": [],
        "super_senior": [],
    }
    is_unbounded = all(offer.amounts.highest is None for offer in found.offers)
    for table in dict.fromkeys(rates.table for rates in chosen):
        in_table = [rates for rates in chosen if rates.table is table]
        under_header = [rates for rates in chosen if rates.table.header is table.header]
        for line in _sentences(in_table[0]):
            text = _AGE.sub(" ", without_dates(in_digits(line.text)))
            figures = _figures(text)
            if is_unbounded and is_sentence(line.text) and _limits_amounts(text):
                message = f"The amounts in this sentence are not read: {quoted(line.text, 200)}"
                found.problems.append(Problem.warning(message, line.row))
            if not figures or _NOT_AN_OFFER.search(text):
                continue
            age = _age(line.text)
            if age and max(figures) <= LARGEST_UPLIFT:
                uplifts[age].append((line, under_header))
            elif mentions_tenure(text):
                _flag_special(line, text, figures, found)
    for age, statements in uplifts.items():
        if statements and not any(offer.age == age for offer in found.offers):
            _read_uplift(age, statements, found)


def _sentences(rates: RateColumn) -> Iterator[TextLine]:
    table = rates.table
    remarks = [
        TextLine(row.number, row.cell(column.index))
        for column in rates.columns
        if column.kind == "remarks"
        for row in table.rows
    ]
    # On a page, the sentences above a later table are the footnotes of the one before it.
    above = [line for line in table.titles if line.row or table.number == 1]
    for row, text in above + table.section + table.notes + remarks:
        for sentence in re.split(r"(?<=[a-z]{3}[.;]) (?=[A-Z*#])", text):
            yield TextLine(row, sentence[:_LONGEST_NOTE])


def _limits_amounts(text: str) -> bool:
    is_other = _NOT_AN_OFFER.search(text) or re.search(r"insur|dicgc|fdic|ncua|\btax", text)
    return mentions_amount(text) and not is_other


def _age(text: str) -> AgeClass | None:
    if re.search(r"super[- ]*s(?:enio)?r", text, re.IGNORECASE):
        return "super_senior"
    is_senior = "senior" in text.lower() or read_terms(text).age == "senior"
    return "senior" if is_senior else None


def _figures(text: str) -> list[Decimal]:
    """The rates in a sentence. In "revised from 6.60% to 6.45%", only the second is one."""
    text = re.sub(r"from [0-9.]+ ?%? to\b(?= ?[0-9.]+ ?%)", " ", text)
    return [
        Decimal((number or bare).replace(",", ".")).scaleb(-2 if unit[:1] == "b" else 0)
        for number, unit, bare in _FIGURE.findall(text)
    ]


def _flag_special(line: TextLine, text: str, figures: list[Decimal], found: OfferedRates) -> None:
    whole = try_tenure(_FIGURE.sub(" ", text))
    mentioned = [try_tenure(mention) for mention in tenures_mentioned(text)]
    is_range = re.search(r"(?:above|than|up ?to|below|over|[0-9s] ?(?:to|-)) ?[0-9]+ ?[dmy]", text)
    labels = [whole] if whole else [] if is_range else [label for label in mentioned if label]
    specials = [tenures for label in labels for tenures in label.ranges if tenures.is_special]
    lacking = [tenures for tenures in specials if not _is_on_card(tenures, figures, found.offers)]
    if specials and not lacking:
        return
    message = f"A sentence states a rate that is not read: {quoted(line.text, 200)}"
    if not lacking or _age(line.text) or (speaks_of_extra(text) and max(figures) <= LARGEST_UPLIFT):
        found.problems.append(Problem.warning(message, line.row))
        return
    for tenures in lacking:
        refusal = f" Until it has a row of its own, {tenures.in_words()} is refused."
        found.problems.append(Problem.warning(message + refusal, line.row, within=[tenures]))
        for index, offer in enumerate(found.offers):
            if offer.scheme == "callable" and not offer.tenures.is_special:
                found.offers[index] = offer._replace(excluded=(*offer.excluded, tenures))
        found.withheld.append(Withheld("callable", ANY_AMOUNT, tenures))


def _is_on_card(tenures: TenureRange, figures: list[Decimal], offers: list[OfferedRate]) -> bool:
    return any(
        overlap(offer.tenures, tenures)
        and (offer.tenures.is_special or (offer.age == "general" and offer.rate in figures))
        for offer in offers
    )


def _read_uplift(
    age: AgeClass, statements: list[tuple[TextLine, list[RateColumn]]], found: OfferedRates
) -> None:
    lines = list(dict.fromkeys(line for line, _ in statements))
    readings = {_uplift(line.text, age) for line in lines}
    reading = readings.pop() if len(readings) == 1 else None
    if reading is None:
        found.problems += [
            Problem.warning(
                f"This extra rate is not read, so give it a column: {quoted(line.text, 200)}",
                line.row,
            )
            for line in lines
        ]
        return
    rate, over, tenures, amounts = reading
    line = lines[0]
    found.offers += [
        OfferedRate(rates, -1, line.row, line.text, tenures, amounts, "callable", age, rate, over)
        for rates in dict.fromkeys(rates for _, group in statements for rates in group)
    ]
    message = (
        f"{quoted(line.text, 200)} is read as {rate}% over the {over} rate, for "
        f"{tenures.in_words()} and {amounts.in_words()}."
    )
    found.problems.append(Problem.warning(message, line.row))


def _uplift(
    sentence: str, age: AgeClass
) -> tuple[Decimal, AgeClass, TenureRange, AmountBand] | None:
    """The uplift in a sentence with one figure and no condition but tenures or amounts."""
    text = _AGE.sub(" ", without_dates(in_digits(sentence)))
    text = re.sub(r"\(not [^()]*\bnr[eoi][^()]*\)", " ", text)
    figures, over = _figures(text), uplift_base(text, age)
    conditional = re.search(
        r"\b(?:not|no|except|excluding|staff|incl\w*)\b|up ?to [0-9.]+ ?%", text
    )
    if len(figures) != 1 or not over or conditional or not speaks_of_extra(text):
        return None
    text = _EXTRA.sub(" rate ", _FIGURE.sub(" rate ", text))
    try:
        if mentions_amount(text):
            return None if mentions_tenure(text) else (figures[0], over, ANY_TENURE, band_in(text))
        if not re.search("[0-9]", re.sub(r"^\W*[0-9]+[.)]", "", text)):
            is_partial = re.search(r"\b(?:select|specific|certain|special|some)", text)
            return None if is_partial else (figures[0], over, ANY_TENURE, ANY_AMOUNT)
        label = read_tenure(text)
    except UnreadableLabel:
        return None
    return (figures[0], over, label.ranges[0], ANY_AMOUNT) if len(label.ranges) == 1 else None
