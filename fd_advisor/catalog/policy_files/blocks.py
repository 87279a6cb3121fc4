"""A document as plain lines, whatever format it came in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from fd_advisor.platform.footnotes import is_footnote_mark

PICTURE = "[picture]"
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]|\u00ad(?!$)")

Runs = list[tuple[str, bool]]
"""The pieces of a line, each with whether it is bold."""


@dataclass(frozen=True)
class TextBlock:
    """A line or a paragraph of a document, with its styling."""

    text: str
    level: int = 0
    """Of a heading, from 1."""
    bold: str = ""
    """The start of the text that is set in bold."""
    is_wrapped: bool = False
    """It may carry on the line before."""
    is_nested: bool = False
    """It is an item of a list within a list."""
    cells: tuple[str, ...] = ()
    opens_table: bool = False


def tidy(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())


def raised(text: str) -> str:
    """Superscript text. A footnote's mark gets brackets, or it would join the figure before it."""
    mark = text.strip()
    return text.replace(mark, f"[{mark}]") if is_footnote_mark(mark) else text


def bold_start(runs: Runs) -> str:
    """The bold text that opens a line. A plain number before it counts as part of it."""
    start, any_bold = "", False
    for text, is_bold in runs:
        if not is_bold and any(character.isalpha() for character in text):
            break
        if not is_bold and any_bold and text.strip(" \t.:-–—"):
            break
        start, any_bold = start + text, any_bold or (is_bold and bool(text.strip()))
    return tidy(start) if any_bold else ""


def table_row(cells: Iterable[str], is_first: bool) -> TextBlock:
    tidied = tuple(tidy(cell) for cell in cells)
    text = f"{' | '.join(tidied)};" if any(tidied) else ""
    return TextBlock(text, cells=tidied, opens_table=is_first)
