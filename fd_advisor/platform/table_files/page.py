"""The tables of an HTML page, each with the text around it."""

import re
from collections.abc import Iterator
from itertools import count

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fd_advisor.platform.table_files.limits import FileTooLarge, UnreadableFile, check_cells
from fd_advisor.platform.table_files.table import Row, Table, tidy, trimmed

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {"p", "div", "li", "section", "caption", "tr", "td", "th", "dt", "dd"} | _HEADINGS
# Struck-out text is an old value. The rest is not part of what the page says.
_UNREAD = "script, style, template, nav, select, button, svg, del, s, strike"
# Every tag but those that need no closing.
_NESTING = re.compile(
    r"<(/?)(?!(?:br|hr|img|input|meta|link|col|source|wbr|area|p|li|t[dhr]|d[dt]|option)\b)"
    r"[a-z][^<>]*(?<!/)>",
    re.IGNORECASE,
)
_DEEPEST = 1000
_WIDEST_SPAN = 1000


class _Heading(str):
    """A line that opens a section."""


def read_page(text: str, name: str, most_cells: int) -> list[Table]:
    _check_markup(text, name, most_cells)
    page = LexborHTMLParser(text)
    for node in reversed(page.css(_UNREAD)):
        node.decompose()
    tables: list[Table] = []
    lines: list[str] = []
    numbers = count(1)
    spent = count()
    for part in _parts(page.body) if page.body else ():
        if isinstance(part, str):
            lines.append(part)
            continue
        if tables:
            tables[-1] = tables[-1]._replace(below=_until_heading(lines))
        captions = [_text(caption) for caption in part.css("caption")]
        rows = _rows(part, numbers, spent, name, most_cells)
        tables.append(Table(rows, above=(*_from_heading(lines), *filter(None, captions))))
        lines = []
    if not tables:
        raise UnreadableFile(
            f"{name} has no <table>. If the page draws one by script, copy it into a CSV file."
        )
    tables[-1] = tables[-1]._replace(below=_until_heading(lines))
    return tables


def _check_markup(text: str, name: str, most_cells: int) -> None:
    """Refuses too many or too deep tags. The parser's time grows with the square of the depth."""
    check_cells(text.count("<") // 2, most_cells, name)
    depth = 0
    for tag in _NESTING.finditer(text):
        depth = max(0, depth + (-1 if tag[1] else 1))
        if depth > _DEEPEST:
            raise FileTooLarge(f"{name} nests its tags more than {_DEEPEST} deep.")


def _parts(root: LexborNode) -> Iterator[str | LexborNode]:
    """Lines of text and tables, in reading order. A table that holds tables is only layout."""
    pieces: list[str] = []
    has_prose = False  # a line of nothing but links is a menu
    stack: list[tuple[LexborNode, bool, bool]] = [(root, False, False)]
    while stack:
        node, in_link, closing = stack.pop()
        is_table = node.tag == "table" and node is not root and len(node.css("table")) == 1
        if node.tag in _BLOCKS or is_table or (node is root and closing):
            line = tidy("".join(pieces))
            if line and (has_prose or root.tag != "body"):
                yield _Heading(line) if closing and node.tag in _HEADINGS else line
            pieces, has_prose = [], False
        if closing:
            continue
        if is_table:
            yield node
        elif node.tag == "-text":
            pieces.append(node.text_content or "")
            has_prose |= not in_link and bool(pieces[-1].strip())
        elif node.tag == "br" or (node.tag == "sup" and len(node.text(strip=True)) <= 3):
            pieces.append(" ")  # a raised 1 after 7.2 is a footnote mark, not a digit
        else:
            stack.append((node, in_link, True))
            children = reversed(list(node.iter(include_text=True)))
            stack.extend((child, in_link or node.tag == "a", False) for child in children)


def _text(node: LexborNode) -> str:
    return " ".join(part for part in _parts(node) if isinstance(part, str))


def _rows(
    table: LexborNode, numbers: Iterator[int], spent: Iterator[int], name: str, most_cells: int
) -> tuple[Row, ...]:
    rows = []
    for section in table.css("thead, tbody, tfoot"):
        lines = section.css("tr")
        grid: list[dict[int, str]] = [{} for _ in lines]
        for index, line in enumerate(lines):
            column = 0
            for cell in (child for child in line.iter() if child.tag in ("td", "th")):
                while column in grid[index]:
                    column += 1
                text, width = _text(cell), min(_span(cell, "colspan") or 1, _WIDEST_SPAN)
                for cells in grid[index : index + (_span(cell, "rowspan") or len(grid))]:
                    for covered in range(column, column + width):
                        check_cells(next(spent), most_cells, name)
                        cells[covered] = text
        for cells in grid:
            texts = [cells.get(column, "") for column in range(max(cells, default=-1) + 1)]
            rows.append(trimmed(Row(next(numbers), tuple(texts))))
    return tuple(row for row in rows if row.cells)


def _span(cell: LexborNode, attribute: str) -> int:
    digits = re.match(r"\s*([0-9]{1,9})", cell.attributes.get(attribute) or "")
    return int(digits[1]) if digits else 1


def _until_heading(lines: list[str]) -> tuple[str, ...]:
    for index, line in enumerate(lines):
        if isinstance(line, _Heading) and not re.match(r"(?i)\W*(notes?|terms|important)\b", line):
            return tuple(lines[:index])
    return tuple(lines)


def _from_heading(lines: list[str]) -> tuple[str, ...]:
    start = max((i for i, line in enumerate(lines) if isinstance(line, _Heading)), default=0)
    while start and isinstance(lines[start - 1], _Heading):
        start -= 1
    return tuple(map(str, lines[start:]))
