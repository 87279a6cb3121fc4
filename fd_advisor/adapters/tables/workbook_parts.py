"""The parts of an XLSX archive that a sheet's cells refer to, read in pieces."""

import io
import posixpath
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from fd_advisor.adapters.footnotes import is_footnote_mark
from fd_advisor.adapters.tables.limits import (
    MEGABYTE,
    MOST_CELLS,
    FileTooLarge,
    UnreadableFile,
    check_cells,
)
from fd_advisor.adapters.tables.table import column_index, tidy

Attributes = dict[str, str]

_MOST_SETTINGS = 300_000
_PIECE = 256 * 1024
_BUILT_IN_FORMATS = {"9": "0%", "10": "0%"} | {
    str(each): "d" for each in (*range(14, 18), 22, *range(27, 32), 36, *range(50, 59))
}
# A % or a d that is quoted or escaped is only printed, and does not change the number.
_NOT_A_CODE = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')
_ESCAPE = re.compile("_x(00[0-9A-Fa-f]{2})_")
_DIMENSION = re.compile(rb"""dimension\s+ref=["'][A-Z0-9]+:([A-Z]{1,7})(\d{1,10})["']""")
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})["']""")
_SIGNS_OF_DAMAGE = (
    BadZipFile,
    expat.ExpatError,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    ArithmeticError,
)


class Look(NamedTuple):
    """What a cell's format does to its number."""

    is_date: bool = False
    is_percent: bool = False
    padded_to: int = 0


class Merge(NamedTuple):
    top: int
    bottom: int
    columns: range


def _damaged(name: str) -> UnreadableFile:
    return UnreadableFile(f"{name} is a damaged workbook. Open it and save it again as XLSX.")


@contextmanager
def naming_damage(name: str) -> Iterator[None]:
    try:
        yield
    except _SIGNS_OF_DAMAGE:
        raise _damaged(name) from None
    except RuntimeError:  # zipfile's word for a password or an unknown compression
        raise UnreadableFile(f"{name} is a locked or unusual archive. Save it as XLSX.") from None


def cell_text(text: str) -> str:
    if "_x" in text:
        text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    return tidy(text)


class RichText:
    """Gathers the runs of one string, each of which has its own type style."""

    def __init__(self) -> None:
        self._runs: list[str] = []
        self._is_raised = self._is_pronunciation = False

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "vertAlign":
            self._is_raised = attributes.get("val") == "superscript"
        elif tag == "rPh":
            self._is_pronunciation = True

    def add(self, run: str) -> None:
        if self._is_raised and is_footnote_mark(run):
            self._runs.append(" ")  # a raised 1 after 7.2 is a footnote mark, not a digit
        elif not self._is_pronunciation:
            self._runs.append(run)
        self._is_raised = self._is_pronunciation = False

    def take(self) -> str:
        text = cell_text("".join(self._runs))
        self._runs.clear()
        return text


class Parts:
    def __init__(self, content: bytes, name: str, largest_unpacked: int) -> None:
        self.name = name
        self._archive = archive = ZipFile(io.BytesIO(content))
        self._parts = {
            part.filename.lower().replace("\\", "/"): part for part in archive.infolist()
        }
        if "xl/workbook.xml" not in self._parts:
            raise UnreadableFile(f"{name} is not an XLSX workbook. Save it as XLSX or CSV.")
        if sum(part.file_size for part in archive.infolist()) > largest_unpacked:
            limit = largest_unpacked // MEGABYTE
            raise FileTooLarge(f"{name} unpacks to more than the limit of {limit} MB.")

    def check_sizes_are_true(self) -> None:
        """zipfile stops at the declared size, so a part that understates it fails its checksum."""
        if len(self._parts) != len(self._archive.infolist()) or self._archive.testzip():
            raise _damaged(self.name)

    def size(self, part: str) -> int:
        return self._parts[part.lower()].file_size

    def sheets(self) -> list[tuple[str, str, bool]]:
        """Each one's name, its part, and whether it is hidden."""
        targets = {
            link["Id"]: posixpath.normpath(posixpath.join("/xl", link["Target"])).lstrip("/")
            for tag, link in self._elements("xl/_rels/workbook.xml.rels")
            if tag == "Relationship"
        }
        return [
            (sheet["name"], targets[sheet["id"]], sheet.get("state", "visible") != "visible")
            for tag, sheet in self._elements("xl/workbook.xml")
            if tag == "sheet"
        ]

    def counts_from_1904(self) -> bool:
        settings = self._elements("xl/workbook.xml")
        return any(each.get("date1904") in ("1", "true") for _, each in settings)

    def looks(self) -> dict[str, Look]:
        """By style number."""
        codes, looks = dict(_BUILT_IN_FORMATS), dict[str, Look]()
        in_cell_styles = False
        for tag, attributes in self._elements("xl/styles.xml"):
            if tag == "numFmt":
                codes.setdefault(attributes["numFmtId"], attributes.get("formatCode", ""))
            elif tag in ("cellXfs", "cellStyleXfs"):
                in_cell_styles = tag == "cellXfs"
            elif tag == "xf" and in_cell_styles:
                code = _NOT_A_CODE.sub("", codes.get(attributes.get("numFmtId", ""), "")).lower()
                padding = len(code) if set(code) == {"0"} else 0
                looks[str(len(looks))] = Look("d" in code or "y" in code, "%" in code, padding)
        return looks

    def shared_strings(self) -> list[str]:
        strings: list[str] = []
        pieces: list[str] = []
        string = RichText()

        def start(tag: str, attributes: Attributes) -> None:
            pieces.clear()
            string.start(tag.rpartition(":")[2], attributes)
            if "uniqueCount" in attributes:
                check_cells(int(attributes["uniqueCount"]), MOST_CELLS, self.name)

        def end(tag: str) -> None:
            tag = tag.rpartition(":")[2]
            if tag == "t":
                string.add("".join(pieces))
            elif tag == "si":
                strings.append(string.take())

        if "xl/sharedstrings.xml" in self._parts:
            for _ in self.parse("xl/sharedStrings.xml", start, end, pieces.append):
                check_cells(len(strings), MOST_CELLS, self.name)
        return strings

    def count_elements(self, part: str) -> int:
        """A quick pass, which also refuses a sheet that declares more cells than any may have."""
        elements = 0
        for piece in self._pieces(part):
            if not elements and (corner := _DIMENSION.search(piece)):
                check_cells((_index(corner[1]) + 1) * int(corner[2]), MOST_CELLS, self.name)
            elements += piece.count(b"<") - piece.count(b"</")
        return elements

    def merges(self, part: str) -> list[Merge]:
        """They are listed after the rows, so they take a quick pass of their own."""
        found, tail = set(), b""
        for piece in self._pieces(part):
            found.update(_MERGE.findall(tail + piece))
            check_cells(len(found), _MOST_SETTINGS, self.name)
            tail = piece[-100:]
        merges = [
            Merge(int(top), int(bottom), range(_index(left), _index(right) + 1))
            for left, top, right, bottom in found
        ]
        covered = sum(max(each.bottom - each.top + 1, 1) * len(each.columns) for each in merges)
        check_cells(covered, MOST_CELLS, self.name)
        return merges

    def parse(
        self,
        part: str,
        start: Callable[[str, Attributes], None],
        end: Callable[[str], None] | None = None,
        text: Callable[[str], None] | None = None,
    ) -> Iterator[int]:
        """Pauses after each piece, with the number of bytes read."""

        def refuse_doctype(*_: object) -> None:
            raise _damaged(self.name)

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = text
        parser.StartDoctypeDeclHandler = refuse_doctype
        done = 0
        for piece in self._pieces(part):
            parser.Parse(piece)
            done += len(piece)
            yield done
        parser.Parse(b"", True)
        yield done

    def _pieces(self, part: str) -> Iterator[bytes]:
        with self._archive.open(self._parts[part.lower()]) as opened:
            while piece := opened.read(_PIECE):
                yield piece

    def _elements(self, part: str) -> list[tuple[str, Attributes]]:
        found: list[tuple[str, Attributes]] = []

        def start(tag: str, attributes: Attributes) -> None:
            local = {key.rpartition(":")[2]: value for key, value in attributes.items()}
            found.append((tag.rpartition(":")[2], local))

        if part in self._parts:
            for _ in self.parse(part, start):
                check_cells(len(found), _MOST_SETTINGS, self.name)
        return found


def _index(letters: bytes) -> int:
    return column_index(letters.decode())
