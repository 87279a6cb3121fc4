"""Gives each line of a document to its numbered clause."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from fd_advisor.catalog.policy import Clause, Policy
from fd_advisor.catalog.policy_files.blocks import TextBlock
from fd_advisor.catalog.policy_files.clause_starts import clause_starts, is_unfinished
from fd_advisor.catalog.policy_files.contents import without_contents
from fd_advisor.catalog.policy_files.errors import UnreadablePolicy
from fd_advisor.catalog.policy_files.joining import LineJoiner
from fd_advisor.catalog.policy_files.labels import ClauseLabel, Division, division_of, follows
from fd_advisor.platform.table_files.limits import FileTooLarge

MOST_LINES, MOST_CHARACTERS = 30_000, 2_000_000
_TITLE_WORDS, _HEADING_WORDS = 8, 16
_ASIDE = re.compile(r"(?:notes?|examples?|illustrations?|explanations?|provided)\b", re.IGNORECASE)
_VERB = re.compile(
    r"\b(?:is|are|has|have|may|shall|will|must|can|cannot|not|no|appl(?:y|ies))\b", re.I
)
_SEPARATORS = " .:-–—"


@dataclass
class _DraftClause:
    number: str = ""
    title: str = ""
    above: tuple[str, ...] = ()
    parts: tuple[int, ...] = ()
    level: int = 0
    lines: list[str] = field(default_factory=list)
    is_parent: bool = False


def split_into_clauses(blocks: Iterable[TextBlock], name: str) -> Policy:
    lines = [block for block in blocks if block.text]
    check_length(len(lines), sum(len(block.text) for block in lines), name)
    outline = _Outline(without_contents(lines))
    joiner = LineJoiner(block.text for block in lines)
    clauses = tuple(_clauses(outline.passages, joiner))
    _refuse_unless_citable(clauses, name)
    loose = (joiner.join(each.lines) for each in outline.passages if not each.number)
    return Policy(
        title=outline.title or name, clauses=clauses, unnumbered=tuple(filter(None, loose))
    )


def check_length(lines: int, characters: int, name: str) -> None:
    if lines > MOST_LINES or characters > MOST_CHARACTERS:
        raise FileTooLarge(
            f"{name} has more than {MOST_LINES:,} lines or {MOST_CHARACTERS:,} characters. "
            "Split it into several policies."
        )


class _Outline:
    def __init__(self, blocks: list[TextBlock]) -> None:
        self.blocks, self.starts = blocks, clause_starts(blocks)
        self.title = ""
        self.passages = [_DraftClause()]
        self.headings: list[_DraftClause] = []
        """What the next clause may come under, outermost first."""
        self.division: Division | None = None
        self.prefix = ""
        self.previous: ClauseLabel | None = None
        title_at = self._title_position()
        for at, block in enumerate(blocks):
            if at == title_at:
                self.title = block.text
            elif at in self.starts:
                self._open_clause(at, block, self.starts[at])
            elif self.previous and (division := division_of(block)):
                self._open_division(block, division)
            else:
                self._add_line(at, block)

    def _title_position(self) -> int | None:
        front = self.blocks[: min(self.starts, default=0)]
        places = [at for at, block in enumerate(front) if not division_of(block)]
        headings = sorted((at for at in places if front[at].level), key=lambda at: front[at].level)
        bold = [at for at in places if front[at].bold == front[at].text]
        first = [at for at in places[:1] if _is_title(front[at].text)]
        return next(iter(headings + bold + first), None)

    def _open_clause(self, at: int, block: TextBlock, label: ClauseLabel) -> None:
        if self.division and (self.division.is_annex or not follows(self.previous, label)):
            self.prefix = f"{self.division.name}/"
        self.division, self.previous = None, label
        self.headings = [each for each in self.headings if _encloses(each, label, block.level)]
        for heading in self.headings:
            heading.is_parent = True
        title, text = self._title_and_text(at, block, label)
        above = tuple(each.title for each in self.headings if each.title)
        clause = _DraftClause(
            self.prefix + label.number, title, above, label.parts, block.level, [text]
        )
        self.passages.append(clause)
        self.headings.append(clause)

    def _title_and_text(self, at: int, block: TextBlock, label: ClauseLabel) -> tuple[str, str]:
        if block.cells:
            cells = [cell for cell in block.cells[1:] if cell]
            has_title = len(cells) > 1 and _is_title(cells[0])
            return cells[0] if has_title else "", " | ".join(cells[has_title:])
        rest = label.rest
        bold = block.bold[len(block.text) - len(rest) :]
        after = self.blocks[at + 1] if at + 1 < len(self.blocks) else None
        runs_on = after is not None and after.is_wrapped and after.text[:1].islower()
        if bold and bold != rest and _is_run_in_title(bold, rest[len(bold) :]):
            return bold.strip(_SEPARATORS), rest[len(bold) :].lstrip(_SEPARATORS)
        if (block.level or bold == rest) and _is_heading(rest) and not runs_on:
            return rest.strip(_SEPARATORS), ""
        return (rest, "") if _is_title(rest) and not runs_on else ("", rest)

    def _open_division(self, block: TextBlock, division: Division) -> None:
        self.division = division
        # An annexure is cited by its name, where it has text under no number.
        number = division.name if division.is_annex else ""
        passage = _DraftClause(number, division.title, level=block.level)
        self.passages.append(passage)
        self.headings = [passage]

    def _add_line(self, at: int, block: TextBlock) -> None:
        current = self.passages[-1]
        leads_a_clause = at + 1 in self.starts
        looks_like_heading = block.level or (block.bold == block.text and not block.is_wrapped)
        is_heading = looks_like_heading and _is_heading(block.text) and not _ASIDE.match(block.text)
        awaits_text = bool(current.number) and not any(current.lines)
        if block.opens_table and leads_a_clause and self._is_header_of_clauses(at):
            self.passages.insert(-1, _DraftClause(lines=[block.text]))
        elif is_heading and awaits_text and not current.title:
            current.title = block.text.strip(_SEPARATORS)
        elif is_heading and leads_a_clause and (block.level or not awaits_text):
            self._open_heading(block, [])
        elif is_heading and block.level and not self._is_subheading(block):
            self._open_heading(block, [block.text])
        else:
            current.lines.append(block.text)

    def _is_header_of_clauses(self, at: int) -> bool:
        return bool(self.blocks[at + 1].cells) and bool(self.blocks[at].cells[0])

    def _is_subheading(self, block: TextBlock) -> bool:
        levels = [each.level for each in self.headings if each.level]
        return bool(self.passages[-1].number and levels) and block.level > levels[-1]

    def _open_heading(self, block: TextBlock, lines: list[str]) -> None:
        heading = _DraftClause(title=block.text, level=block.level, lines=lines)
        self.passages.append(heading)
        self.headings = [
            each
            for each in self.headings
            if (0 < each.level < block.level) or (not block.level and (each.parts or each.level))
        ] + [heading]


def _encloses(heading: _DraftClause, label: ClauseLabel, level: int) -> bool:
    if heading.parts:
        stem = heading.parts[:-1] if heading.parts[1:] == (0,) else heading.parts
        return len(stem) < len(label.parts) and label.parts[: len(stem)] == stem
    return not level or heading.level < level


def _is_title(text: str) -> bool:
    is_brief = 0 < len(text.split()) <= _TITLE_WORDS and text[0].isupper()
    return is_brief and text[-1] not in ".:;-" and not is_unfinished(text)


def _is_heading(text: str) -> bool:
    """Whether a line is a heading, and not a whole clause typed in a heading's style."""
    words = len(text.split())
    if text.endswith("."):
        return words <= _TITLE_WORDS and not _VERB.search(text)
    return words <= _HEADING_WORDS


def _is_run_in_title(bold: str, after: str) -> bool:
    """Whether bold words are a title, unlike those in "**Senior citizens** earn more"."""
    first = after.strip()[:1]
    is_set_off = bold[-1] in _SEPARATORS or first in _SEPARATORS or first.isupper()
    return is_set_off and _is_heading(bold.strip(_SEPARATORS)) and not is_unfinished(bold)


def _clauses(passages: Iterable[_DraftClause], joiner: LineJoiner) -> Iterable[Clause]:
    for each in passages:
        text = joiner.join(each.lines) or ("" if each.is_parent else each.title)
        if each.number and text:
            title = each.title or (each.above[-1] if each.above else "")
            section = " / ".join(heading for heading in each.above if heading != title)
            yield Clause(number=each.number, title=title, text=text, section=section)


def _refuse_unless_citable(clauses: tuple[Clause, ...], name: str) -> None:
    if not clauses:
        raise UnreadablePolicy(
            f'{name} has no numbered clauses. Start each with its number, as in "2.1 Interest".'
        )
    repeated = [n for n, count in Counter(c.number for c in clauses).items() if count > 1]
    if repeated:
        raise UnreadablePolicy(
            f"{name} has more than one clause numbered {', '.join(repeated[:10])}. "
            "Give each its own number, so that a citation can mean only one."
        )
