"""One sheet's XML to rows, with each cell as its owner sees it."""

from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from functools import cache

from fd_advisor.adapters.tables.limits import FileTooLarge
from fd_advisor.adapters.tables.table import (
    EXCEL_DIGITS,
    Row,
    StoredDate,
    StoredNumber,
    column_index,
)
from fd_advisor.adapters.tables.workbook_parts import Attributes, Look, Merge, RichText, cell_text

_MOST_COLUMNS = 1000
_PLAIN = Look()
_column_of = cache(column_index)


class SheetReader:
    """Takes a parser's events. Its text goes into `pieces`, and whole rows come out in `rows`."""

    def __init__(
        self,
        name: str,
        strings: list[str],
        looks: dict[str, Look],
        epoch: date,
        merges: list[Merge],
    ) -> None:
        self.rows: list[Row] = []
        self.pieces: list[str] = []
        self._name, self._strings, self._looks, self._epoch = name, strings, looks, epoch
        self._merges_from: dict[int, list[Merge]] = defaultdict(list)
        for merge in merges:
            self._merges_from[merge.top].append(merge)
        self._open_merges: list[tuple[Merge, str]] = []
        self._cells: list[str] = []
        self._attributes: Attributes = {}
        self._value = ""
        self._inline = RichText()
        self._has_formula = False
        self._number = self._column = 0

    def start(self, tag: str, attributes: Attributes) -> None:
        self.pieces.clear()
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if tag == "c":
            self._attributes, self._value, self._has_formula = attributes, "", False
        elif tag == "row":
            self._number = int(attributes.get("r", self._number + 1))
            self._cells, self._column = [], -1
        elif tag != "v":
            self._inline.start(tag, attributes)

    def end(self, tag: str) -> None:
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if tag == "c":
            address = self._attributes.get("r")
            self._column = _column_of(address.rstrip("0123456789")) if address else self._column + 1
            if text := self._text():
                self._put(self._column, text)
        elif tag == "v":
            self._value = "".join(self.pieces)
        elif tag == "t":
            self._inline.add("".join(self.pieces))
        elif tag == "is":
            self._value = self._inline.take()
        elif tag == "f":
            self._has_formula = True
        elif tag == "row":
            self._spread_merges()
            if any(self._cells):
                self.rows.append(Row(self._number, tuple(self._cells)))

    def _text(self) -> str:
        kind, value = self._attributes.get("t", "n"), self._value
        if not value:
            return "#UNCALCULATED" if self._has_formula and kind != "str" else ""
        if kind == "s":
            return self._strings[int(value)]
        if kind == "n":
            return self._shown(value, self._looks.get(self._attributes.get("s", "0"), _PLAIN))
        if kind == "b":
            return "TRUE" if value == "1" else "FALSE"
        return value if kind == "inlineStr" else cell_text(value)

    def _shown(self, value: str, look: Look) -> str:
        if not value.isdigit():
            # Any digits beyond Excel's 15 are binary noise, as in 7.000000000000001.
            number = Decimal(f"{Decimal(value):.{EXCEL_DIGITS}g}").normalize()
            value = f"{number:f}" if abs(number.adjusted()) < 30 else str(number)
        if look.is_date and 0 < Decimal(value) < 1_000_000:
            return StoredDate(self._epoch + timedelta(int(Decimal(value))))
        if look.is_percent:
            return StoredNumber(f"{Decimal(value).scaleb(2):f}%")
        return StoredNumber(value.zfill(look.padded_to))

    def _put(self, column: int, text: str) -> None:
        cells = self._cells
        if column == len(cells) < _MOST_COLUMNS:
            cells.append(text)
            return
        if not 0 <= column < _MOST_COLUMNS:
            raise FileTooLarge(f"{self._name} has more than {_MOST_COLUMNS:,} columns.")
        cells.extend([""] * (column + 1 - len(cells)))
        cells[column] = text

    def _spread_merges(self) -> None:
        for merge in self._merges_from.pop(self._number, ()):
            if merge.columns.start < len(self._cells):
                self._open_merges.append((merge, self._cells[merge.columns.start]))
        self._open_merges = [each for each in self._open_merges if each[0].bottom >= self._number]
        for merge, text in self._open_merges:
            for column in merge.columns:
                if column < _MOST_COLUMNS:
                    self._put(column, text)
