"""A DOCX file as lines, read as if its tracked changes were accepted."""

import io
import re
import zlib
from collections.abc import Iterator
from zipfile import BadZipFile, ZipFile

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.exceptions import OpcError
from docx.oxml.parser import parse_xml

from fd_advisor.catalog.policy_files.blocks import (
    PICTURE,
    Runs,
    TextBlock,
    bold_start,
    raised,
    table_row,
    tidy,
)
from fd_advisor.catalog.policy_files.errors import EncryptedPolicy, UnreadablePolicy
from fd_advisor.catalog.policy_files.word_numbering import (
    Element,
    W,
    WordNumbering,
    WordStyles,
    value,
)
from fd_advisor.platform.table_files.limits import LARGEST_UNPACKED, MEGABYTE, FileTooLarge

_LARGEST_XML = 25 * MEGABYTE
_OFF = (None, "0", "false", "off")
_REMOVED = (f"{W}del", f"{W}moveFrom")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_BODY_TEXT_LEVEL = 9


def word_blocks(content: bytes, name: str) -> list[TextBlock]:
    try:
        _check_archive(content, name)
        document = docx.Document(io.BytesIO(content))
        return list(_WordReader(document).blocks(document.element.body))
    except (
        BadZipFile,
        zlib.error,
        EOFError,
        OpcError,
        LookupError,
        ValueError,
        TypeError,
        AttributeError,  # python-docx, on a part that is missing or of another kind
        SyntaxError,  # lxml's errors
        RuntimeError,  # an unknown compression, or nesting without end
    ):
        raise UnreadablePolicy(f"{name} is damaged. Open it and save it again as DOCX.") from None


def _check_archive(content: bytes, name: str) -> None:
    with ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        if any(part.flag_bits & 1 for part in parts):
            raise EncryptedPolicy(f"{name} has a password. Save a copy without one.")
        xml = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
        if xml > _LARGEST_XML or sum(part.file_size for part in parts) > LARGEST_UNPACKED:
            raise FileTooLarge(f"{name} unpacks to far more than a policy needs.")
        if not any(part.filename.startswith("word/") for part in parts):
            raise UnreadablePolicy(f"{name} is not a Word document. Save it as DOCX or PDF.")
        # This reads in pieces, and a part that understates its size fails its checksum.
        if archive.testzip():
            raise BadZipFile


class _WordReader:
    def __init__(self, document: Element) -> None:
        self.styles = WordStyles(document.styles.element)
        self.numbering = WordNumbering(_part(document, RELATIONSHIP_TYPE.NUMBERING), self.styles)
        self.notes = {
            (note.tag + "Reference", note.get(f"{W}id")): note
            for kind in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
            if (part := _part(document, kind)) is not None
            for note in part
        }

    def blocks(self, container: Element) -> Iterator[TextBlock]:
        for child in _within(container, "p", "tbl", "altChunk"):
            if child.tag == f"{W}p":
                yield from self._paragraph(child)
            elif child.tag == f"{W}tbl":
                yield from self._table(child)
            else:
                raise ValueError("Embedded content that only Word can convert")

    def _paragraph(self, paragraph: Element) -> Iterator[TextBlock]:
        style = value(paragraph, "pPr", "pStyle")
        style_names = [(value(each, "name") or "").lower() for each in self.styles.lineage(style)]
        if any(name.startswith("toc ") for name in style_names):
            return
        runs = [each for run in _within(paragraph, "r") for each in self._run(run, style)]
        if not runs and value(paragraph, "pPr", "rPr", "del"):
            return
        number = self.numbering.number(paragraph)
        label = number.label if number else ""
        if label.isdigit():  # alone it would read as a figure
            label += "."
        level = self._level(paragraph, style, style_names)
        is_nested = bool(number and number.depth) and not level
        for at, line in enumerate(_lines([(f"{label} ", False), *runs])):
            text = tidy("".join(text for text, _ in line))
            if text != "•":
                yield TextBlock(text, 0 if at else level, bold_start(line), at > 0, is_nested)
        for box in _within(paragraph, "txbxContent"):
            yield from self.blocks(box)

    def _level(self, paragraph: Element, style: str | None, style_names: list[str]) -> int:
        """A paragraph's heading level. The title is 1, so Heading 1 is 2."""
        if "title" in style_names[:1]:
            return 1
        outline = self.styles.setting(paragraph, style, "pPr", "outlineLvl")
        if outline is not None:
            return int(outline) + 2 if int(outline) < _BODY_TEXT_LEVEL else 0
        headings = (re.fullmatch(r"heading (\d)", name) for name in style_names)
        return next((int(match[1]) + 1 for match in headings if match), 0)

    def _run(self, run: Element, paragraph_style: str | None) -> Runs:
        def setting(name: str) -> str | None:
            own = self.styles.setting(run, value(run, "rPr", "rStyle"), "rPr", name)
            return own or self.styles.setting(None, paragraph_style, "rPr", name)

        def is_on(name: str) -> bool:
            return setting(name) not in _OFF

        text = "".join(self._text(child) for child in run)
        if not text or is_on("vanish"):
            return []
        if text.strip() and (is_on("strike") or is_on("dstrike")):
            text = f"[struck out: {text}]"
        elif setting("vertAlign") == "superscript":
            text = raised(text)
        return [(text, is_on("b"))]

    def _text(self, child: Element) -> str:
        tag = str(child.tag).rpartition("}")[2]
        if tag == "t":
            return str(child.text or "")
        if (note := self.notes.get((child.tag, child.get(f"{W}id")))) is not None:
            lines = ("".join(t.text or "" for t in p.iter(f"{W}t")) for p in note.iter(f"{W}p"))
            return f" [Note: {tidy(' '.join(lines))}]"
        if tag in ("drawing", "pict", "object") and child.find(f".//{W}txbxContent") is None:
            return f" {PICTURE} "
        return _CHARACTERS.get(tag, "")

    def _table(self, table: Element) -> Iterator[TextBlock]:
        above: list[str] = []
        for at, row in enumerate(_within(table, "tr")):
            if value(row, "trPr", "del"):
                continue
            cells = list(_within(row, "tc"))
            if len(cells) == 1:  # a frame around ordinary paragraphs, or a heading across the table
                yield from self.blocks(cells[0])
                continue
            texts = [" ".join(block.text for block in self.blocks(cell)) for cell in cells]
            for column, cell in enumerate(cells if len(cells) == len(above) else ()):
                is_merged = value(cell, "tcPr", "vMerge") not in (None, "restart")
                if is_merged and any(map(str.isalpha, above[column]) if column == 0 else [True]):
                    texts[column] = above[column]
            above = texts
            yield table_row(texts, at == 0)


def _within(element: Element, *tags: str) -> Iterator[Element]:
    """The nearest descendants of these kinds, through links, content controls and insertions."""
    for child in element:
        tag = str(child.tag)
        if tag.removeprefix(W) in tags or (tags == ("r",) and tag.endswith("/math}r")):
            yield child
        elif tag not in _REMOVED and not tag.endswith("}Fallback"):
            yield from _within(child, *tags)


def _lines(runs: Runs) -> list[Runs]:
    lines: list[Runs] = [[]]
    for text, is_bold in runs:
        first, *others = text.split("\n")
        lines[-1].append((first, is_bold))
        lines += [[(other, is_bold)] for other in others]
    return lines


def _part(document: Element, kind: str) -> Element:
    try:
        return parse_xml(document.part.part_related_by(kind).blob)
    except KeyError:
        return None
