"""The sheets of an XLSX workbook, whole or a row at a time.

The libraries fall short: calamine hides the formats that make a percentage or give an id its
leading zeros, and openpyxl streams a sheet without its merged cells.
"""

from collections.abc import Iterator
from datetime import date

from fd_advisor.adapters.tables.limits import LARGEST_UNPACKED, MEGABYTE, check_cells
from fd_advisor.adapters.tables.table import EXCEL_EPOCH, OnProgress, Row, RowStream, Table, trimmed
from fd_advisor.adapters.tables.workbook_parts import Parts, naming_damage
from fd_advisor.adapters.tables.workbook_sheet import SheetReader

_LARGEST_STREAMED = 400 * MEGABYTE
_ELEMENTS_PER_CELL = 5
_SPARE_ELEMENTS = 200_000  # for cells that are formatted but empty


def read_workbook(content: bytes, name: str, most_cells: int) -> list[Table]:
    with naming_damage(name):
        parts = Parts(content, name, LARGEST_UNPACKED)
        parts.check_sizes_are_true()
        elements = 0
        for _, part, _ in parts.sheets():
            elements += parts.count_elements(part)
            check_cells((elements - _SPARE_ELEMENTS) // _ELEMENTS_PER_CELL, most_cells, name)
        tables, cells = [], 0
        for stream in _sheets(parts, lambda done, total: None):
            rows = []
            for row in stream.rows:
                cells += len(row.cells)
                check_cells(cells, most_cells, name)
                rows.append(trimmed(row))
            tables.append(Table(tuple(rows), stream.sheet, stream.hidden))
        return tables


def stream_workbook(content: bytes, name: str, on_progress: OnProgress) -> Iterator[RowStream]:
    with naming_damage(name):
        yield from _sheets(Parts(content, name, _LARGEST_STREAMED), on_progress)


def _sheets(parts: Parts, on_progress: OnProgress) -> Iterator[RowStream]:
    strings, looks = parts.shared_strings(), parts.looks()
    epoch = date(1904, 1, 1) if parts.counts_from_1904() else EXCEL_EPOCH

    def rows_of(part: str) -> Iterator[Row]:
        with naming_damage(parts.name):
            sheet = SheetReader(parts.name, strings, looks, epoch, parts.merges(part))
            for done in parts.parse(part, sheet.start, sheet.end, sheet.pieces.append):
                on_progress(done, parts.size(part))
                yield from sheet.rows
                sheet.rows.clear()

    for title, part, hidden in parts.sheets():
        yield RowStream(rows_of(part), title, hidden)
