"""Each column of rates, with all that its titles and headings say about it."""

import re
from dataclasses import dataclass, field, replace

from fd_advisor.adapters.cards.amount_bands import currencies_in, stated_scale
from fd_advisor.adapters.cards.cells import plain, quoted, read_figure
from fd_advisor.adapters.cards.columns import Column, read_columns
from fd_advisor.adapters.cards.dates import announces_date, effective_date
from fd_advisor.adapters.cards.headings import (
    ANY_AMOUNT,
    BULK,
    NON_RESIDENT,
    YIELDS,
    Terms,
    band_in,
    is_sentence,
    read_terms,
    title_asides,
)
from fd_advisor.adapters.cards.layout import Block, Line
from fd_advisor.adapters.cards.ranges import Unreadable
from fd_advisor.deposits.card_checks import Problem


@dataclass(eq=False)
class Series:
    block: Block
    columns: list[Column]
    """All of the table's."""
    column: Column
    terms: Terms
    table_asides: frozenset[str]
    """Reasons, from its titles, to leave the whole table out."""
    column_asides: frozenset[str]
    problems: list[Problem] = field(default_factory=list)

    @property
    def asides(self) -> frozenset[str]:
        return self.table_asides | self.column_asides

    @property
    def currencies(self) -> set[str]:
        """As stated nearest to the rates."""
        amounts = [column for column in self.columns if column.kind == "amount"]
        in_rows = [row.cell(column.index) for column in amounts for row in self.block.rows]
        for texts in (
            [self.column.heading, *(column.heading for column in amounts), *in_rows],
            [line.text for line in titles_of(self.block)],
            [column.heading for column in self.columns if column.kind != "rate"],
        ):
            if found := currencies_in(" | ".join(texts)):
                return found
        return set()


def titles_of(block: Block) -> list[Line]:
    return [line for line in block.titles + block.section if not is_sentence(line.text)]


def read_series(block: Block, earlier: Series | None) -> list[Series]:
    """`earlier` is the first on the same sheet, whose amounts may hold for the whole sheet."""
    columns = read_columns(block)
    rates = [column for column in columns if column.kind == "rate"]
    if not any(column.kind in ("tenure", "count") for column in columns):
        return []
    problems: list[Problem] = []
    table, section = _table_terms(block, columns, problems)
    scale = stated_scale(" | ".join(line.text for line in block.titles + block.section))
    found = [_series(block, columns, column, table, section, scale) for column in rates]
    if not section.age and any(read_terms(column.heading).age == "senior" for column in rates):
        for series in found:  # a title that says "senior" is then about only some columns
            series.terms = replace(series.terms, age=_heading_terms(series.column).age)
    _lend_bands_to_seniors(found, table)
    if earlier and all(series.terms.amounts == ANY_AMOUNT for series in found):
        problems += _inherit_band(found, earlier)
    for series in found:
        series.problems += problems
    return found


def _table_terms(
    block: Block, columns: list[Column], problems: list[Problem]
) -> tuple[Terms, Terms]:
    """What the titles say, and what the subheadings under the header say."""
    sheet = [Line(0, block.sheet)] if block.sheet else []
    terms = _title_terms(sheet + block.titles, problems)
    for column in columns:
        if column.kind in ("tenure", "count") and column.headings:
            said = _title_terms([Line(block.header[-1].number, column.heading)], problems)
            terms = Terms(scheme=said.scheme, amounts=said.amounts, dated=said.dated).under(terms)
    for column in (column for column in columns if column.kind == "date"):
        days = {effective_date(row.cell(column.index), needs_lead_in=False) for row in block.rows}
        if len(stated := days - {None}) == 1:
            terms = replace(terms, dated=stated.pop())
        else:
            problems.append(Problem.warning(f"Column {column} is not read: it has no one date."))
    for line in block.notes:
        if terms.dated is None and re.search(r"rates?\b|^\W*effective|^w\.?e", plain(line.text)):
            is_general = not re.search(r"[0-9] ?%|penal|senior|saving", plain(line.text))
            terms = replace(terms, dated=effective_date(line.text) if is_general else None)
    return terms, _title_terms(block.section, problems)


def _title_terms(lines: list[Line], problems: list[Problem]) -> Terms:
    terms = Terms()
    for row, text in lines:
        dated = effective_date(text)
        if dated is None and announces_date(text):
            message = f"The date in {quoted(text)} cannot be read, so it is not used."
            problems.append(Problem.warning(message, row))
        if is_sentence(text):
            terms = Terms(dated=dated).under(terms)
            continue
        try:
            amounts = band_in(text)
        except Unreadable as reason:
            amounts = ANY_AMOUNT
            problems.append(
                Problem.warning(f"The amounts in {quoted(text)} are ignored: {reason}.", row)
            )
        said = replace(read_terms(text), amounts=amounts, dated=dated).under(terms)
        terms = replace(said, asides=title_asides(text, terms.asides))
    return terms


def _heading_terms(column: Column) -> Terms:
    terms = Terms()
    for heading in column.headings:
        said = replace(read_terms(heading), dated=effective_date(heading, needs_lead_in=False))
        if said.age == "general" and terms.age:
            said = replace(said, age=None)  # "Regular", under "Senior citizens"
        if re.search(r"\brate\b", plain(heading)):
            terms = replace(terms, asides=terms.asides - {YIELDS})  # "Rate", under "Rate and APY"
        terms = said.under(terms)
    return terms


def _series(
    block: Block, columns: list[Column], column: Column, table: Terms, section: Terms, scale: str
) -> Series:
    own, problems = _heading_terms(column), []
    scale = stated_scale(column.heading) or scale
    for heading in column.headings:
        try:
            band = band_in(heading, scale=scale, lone="minimum")
        except Unreadable as reason:
            message = f"The amounts over column {column} cannot be read: {reason}."
            problems.append(Problem.error(message, block.header[-1].number))
        else:
            own = Terms(amounts=band).under(own)
    terms = own.under(section.under(table))
    if section.age and own.age != "super_senior":
        terms = replace(terms, age=section.age if own.age != "senior" else own.age)
    table_asides, column_asides = set(table.asides | section.asides), set(own.asides)
    if terms.resident is False:
        (column_asides if own.resident is False else table_asides).add(NON_RESIDENT)
    if any((f := read_figure(row.cell(column.index))) and f.is_yield for row in block.rows):
        column_asides.add(YIELDS)
    if terms.amounts != ANY_AMOUNT or any(other.kind == "amount" for other in columns):
        table_asides.discard(BULK)
        column_asides.discard(BULK)
    return Series(
        block, columns, column, terms, frozenset(table_asides), frozenset(column_asides), problems
    )


def _lend_bands_to_seniors(found: list[Series], table: Terms) -> None:
    """In "Under 3 crore | Senior | 3 to 5 crore | Senior", seniors get the band to the left."""
    generals: list[Series] = []
    after_senior = False
    for series in found:
        if series.column_asides:
            continue
        is_senior = series.terms.age in ("senior", "super_senior")
        if not is_senior:
            generals = [series] if after_senior else [*generals, series]
        elif len(generals) == 1 and series.terms.amounts == table.amounts:
            left = generals[0].terms
            if series.terms.scheme in (table.scheme, left.scheme):
                series.terms = replace(series.terms, amounts=left.amounts, scheme=left.scheme)
                if len({other.terms.amounts for other in found} - {table.amounts}) > 1:
                    message = f"Column {series.column} is read as for {left.amounts.in_words()}."
                    series.problems.append(Problem.warning(message))
        after_senior = is_senior


def _inherit_band(found: list[Series], earlier: Series) -> list[Problem]:
    band = earlier.terms.amounts
    if not found or band.highest is None or band.lowest or BULK in found[0].asides:
        return []
    if any(column.kind == "amount" for column in found[0].columns):
        return []
    for series in found:
        series.terms = replace(series.terms, amounts=band)
    block = found[0].block
    message = f"This table states no amounts, so it takes the first one's: {band.in_words()}."
    return [Problem.warning(message, block.rows[0].number)]
