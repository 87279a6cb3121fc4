"""Running headers, footers, page numbers and footnotes, which interrupt a clause."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from fd_advisor.catalog.policy_files.pdf_page import PdfLine

_MARGIN = 0.12  # of the page's height
_PAGE_NUMBER = re.compile(
    r"[-–—\s]*(?:page\s*)?(?:\d{1,4}|[ivx]{1,5})(?:\s*(?:of|/)\s*\d+)?[-–—\s]*", re.I
)
_PAGE_OF = re.compile(r"\bpage\s*\d+\s*(?:of|/)\s*\d+", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"(?<![\d.,])\d{1,4}(?![\d,]|\.\d)")
_FOOTNOTE = re.compile(r"\[?(\d{1,2})\]?[.)]?\s*(\D.*)")


@dataclass
class PdfPage:
    lines: list[PdfLine]
    height: float


def without_running_lines(pdf_pages: list[PdfPage]) -> list[list[PdfLine]]:
    pages_with: dict[object, set[int]] = defaultdict(set)
    for number, pdf_page in enumerate(pdf_pages):
        for line in pdf_page.lines:
            for key in _keys(line, pdf_page, number):
                pages_with[key].add(number)

    def is_running(line: PdfLine, pdf_page: PdfPage, number: int) -> bool:
        repeats = max((len(pages_with[key]) for key in _keys(line, pdf_page, number)), default=0)
        if not repeats:
            return False
        if _stands_apart(line, pdf_page):
            is_page_number = _PAGE_NUMBER.fullmatch(line.text) or _PAGE_OF.search(line.text)
            return repeats > 1 or bool(is_page_number)
        return repeats >= max(3, 0.6 * len(pdf_pages)) and not line.cells

    return [
        [line for line in pdf_page.lines if not is_running(line, pdf_page, number)]
        for number, pdf_page in enumerate(pdf_pages)
    ]


def _keys(line: PdfLine, pdf_page: PdfPage, page: int) -> Iterator[object]:
    """What a line shares with its repeats: its place and its text, but for the page's number."""
    if _in_margin(line, pdf_page):
        for place in {round(line.top / 4), round(line.top / 4 + 0.5)}:
            yield place, line.text
            for match in _WHOLE_NUMBER.finditer(line.text):
                yield (
                    place,
                    line.text[: match.start()],
                    line.text[match.end() :],
                    int(match[0]) - page,
                )


def _in_margin(line: PdfLine, pdf_page: PdfPage) -> bool:
    return line.bottom < pdf_page.height * _MARGIN or line.top > pdf_page.height * (1 - _MARGIN)


def _stands_apart(line: PdfLine, pdf_page: PdfPage) -> bool:
    """Whether a blank line or more lies between it and the body of the page."""
    is_header = line.top < pdf_page.height / 2
    inward = sorted(
        (
            each
            for each in pdf_page.lines
            if (each.top > line.top) == is_header and each is not line
        ),
        key=lambda each: abs(each.top - line.top),
    )
    edge = line
    for each in inward:
        if max(each.top - edge.bottom, edge.top - each.bottom) > 1.2 * (line.size or 10):
            return True
        if not _in_margin(each, pdf_page):
            return False
        edge = each
    return True


def with_footnotes_in_place(lines: list[PdfLine], body_size: float) -> list[PdfLine]:
    """Moves each numbered note from the foot of the page to its mark."""
    start = len(lines)
    while start and 0 < lines[start - 1].size < body_size - 0.5:
        start -= 1
    body, kept = lines[:start], []
    notes: dict[str, str] = {}
    mark = ""
    for line in lines[start:]:
        match = _FOOTNOTE.fullmatch(line.text)
        if match and any(f"[{match[1]}]" in each.text for each in body):
            mark = f"[{match[1]}]"
            notes[mark] = match[2]
        elif mark:
            notes[mark] += f" {line.text}"
        else:
            kept.append(line)

    def noted(text: str) -> str:
        return re.sub(
            r"\[\d+\]", lambda m: f" [Note: {notes[m[0]]}]" if m[0] in notes else m[0], text
        )

    return [
        replace(line, text=noted(line.text), cells=tuple(map(noted, line.cells))) for line in body
    ] + kept
