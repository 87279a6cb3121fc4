"""An XLSX file's ZIP archive, which limits what openpyxl may unpack and hold in memory."""

import io
import re
from collections.abc import Iterator
from typing import IO, Any
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS

from fd_advisor.platform.table_files.limits import (
    MEGABYTE,
    MOST_CELLS,
    FileTooLarge,
    UnreadableFile,
    check_cells,
)

_MOST_SETTINGS = 300_000
_CHUNK = 256 * 1024
_STRING_COUNT = re.compile(rb"""uniqueCount=["'](\d{1,30})""")
# Excel can save "Strict Open XML", in which openpyxl would find no sheets.
_STRICT_NAMESPACES = {
    "http://purl.oclc.org/ooxml/spreadsheetml/main": SHEET_MAIN_NS,
    "http://purl.oclc.org/ooxml/officeDocument/relationships": REL_NS,
}


class XmlPart(io.RawIOBase):
    """One file in the archive. It refuses XML entities, and more than `allowance` elements."""

    def __init__(self, source: IO[bytes], name: str, allowance: int) -> None:
        self._source, self._name, self.allowance = source, name, allowance
        self._in_prolog = True
        self._prolog = expat.ParserCreate()
        self._prolog.StartDoctypeDeclHandler = self._refuse_doctype
        self._prolog.StartElementHandler = lambda *_: setattr(self, "_in_prolog", False)

    def read(self, size: int = -1) -> bytes:
        if size < 0:  # In chunks, since zipfile would unpack it all before checking its size.
            return b"".join(self.chunks())
        chunk = self._source.read(size)
        if self._in_prolog:
            if declared := _STRING_COUNT.search(chunk):
                check_cells(int(declared[1]), MOST_CELLS, self._name)
            self._prolog.Parse(chunk, not chunk)
            for strict, usual in _STRICT_NAMESPACES.items():
                chunk = chunk.replace(strict.encode(), usual.encode())
        self.allowance -= chunk.count(b"<") - chunk.count(b"</")
        if self.allowance < 0:
            raise FileTooLarge(
                f"{self._name} holds too many cells or formats. Save the table alone in a new file."
            )
        return chunk

    def chunks(self) -> Iterator[bytes]:
        return iter(lambda: self.read(_CHUNK), b"")

    def tell(self) -> int:
        return self._source.tell()

    def _refuse_doctype(self, *_: object) -> None:
        raise BadZipFile


class WorkbookArchive(ZipFile):
    """A ZipFile whose parts open as `XmlPart`s. Like Excel, it ignores the case of their names."""

    def __init__(self, content: bytes, name: str, largest_unpacked: int) -> None:
        super().__init__(io.BytesIO(content))
        self.name = name
        self.parts = {part.filename.lower().replace("\\", "/"): part for part in self.infolist()}
        if "xl/workbook.xml" not in self.parts:
            raise UnreadableFile(f"{name} is not an XLSX workbook. Save it as XLSX or CSV.")
        if len(self.parts) != len(self.infolist()):
            raise BadZipFile
        if any(part.flag_bits & 1 for part in self.infolist()):
            raise UnreadableFile(f"{name} is a locked archive. Save it as XLSX.")
        # zipfile stops at the declared size, so a part that understates it fails its checksum.
        if sum(part.file_size for part in self.infolist()) > largest_unpacked:
            limit = largest_unpacked // MEGABYTE
            raise FileTooLarge(f"{name} unpacks to more than the limit of {limit} MB.")

    def open(self, name: Any, *_: Any, most_elements: int = _MOST_SETTINGS, **__: Any) -> Any:
        return XmlPart(super().open(self.parts[name.lower()]), self.name, most_elements)
