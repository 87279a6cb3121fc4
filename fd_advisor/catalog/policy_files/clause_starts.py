"""Tells the numbers that start clauses from figures, cross-references and items of a list."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from fd_advisor.catalog.policy_files.blocks import TextBlock
from fd_advisor.catalog.policy_files.labels import (
    LARGEST_SKIP,
    ClauseLabel,
    division_of,
    follows,
    label_of,
)

_FULL_STOP = re.compile(r"""(?:[.:;?!]|; (?:and|or))["'”’)\]]*$""")
_UNFINISHED = re.compile(
    r"(?:(?<![\w-])(?:a|an|and|are|at|be|by|clauses?|for|from|in|is|of|on|or|paras?|paragraphs?|per|plus"
    r"|less|rules?|sections?|see|than|the|to|under|with|usd|inr|rs\.?|no\.|cl\.|para\.|i\.e\.|e\.g\.)"
    r"|[,₹$(])$",
    re.IGNORECASE,
)
_WORDS_OF_A_CLAUSE = 5
_LOOK_AHEAD = 50


def is_unfinished(text: str) -> bool:
    return bool(_UNFINISHED.search(text)) and not text.endswith(("; and", "; or"))


def clause_starts(blocks: Sequence[TextBlock]) -> dict[int, ClauseLabel]:
    """The labels that start clauses, by position among the blocks."""
    return _ClauseStarts(blocks).starts()


class _ClauseStarts:
    def __init__(self, blocks: Sequence[TextBlock]) -> None:
        self.blocks = blocks
        self.labels = {at: label for at, block in enumerate(blocks) if (label := label_of(block))}
        self.positions = [at for at in self.labels if not blocks[at].cells]
        self.previous: ClauseLabel | None = None
        self.previous_block: TextBlock | None = None
        self.section: tuple[ClauseLabel, TextBlock] | None = None
        """The last start with a plain number."""
        self.item: ClauseLabel | None = None
        """The last item of a numbered list within the clause."""
        self.may_restart = False

    def starts(self) -> dict[int, ClauseLabel]:
        found = {}
        for at, block in enumerate(self.blocks):
            label = self.labels.get(at)
            if label is None:
                if division_of(block):
                    self.may_restart, self.item = True, None
            elif self._starts_a_clause(at, block, label):
                found[at] = self.previous = label
                self.previous_block, self.item, self.may_restart = block, None, False
                self.section = self.section if label.is_dotted else (label, block)
        return found

    def _starts_a_clause(self, at: int, block: TextBlock, label: ClauseLabel) -> bool:
        if block.cells:
            return self._row_starts_a_clause(block, label)
        if label.is_quantity and (block.is_wrapped or not self._is_expected(at, label)):
            return False
        if self._is_mid_sentence(at, block, label):
            return False
        if label.is_named and label.rest[:1].islower():  # "Clause 4.1 applies to ..."
            return False
        if label.is_dotted:
            if block.level or self._follows(label):
                return True
            return label.rest[:1].isupper() and not self._is_stray_figure(at, block, label)
        return self._plain_number_starts_a_clause(at, block, label)

    def _follows(self, label: ClauseLabel, skip: int = LARGEST_SKIP) -> bool:
        return follows(self.previous, label, skip) or (self.may_restart and follows(None, label, 1))

    def _is_expected(self, at: int, label: ClauseLabel) -> bool:
        is_next = self._follows(label, skip=1) and not label.rest.startswith("%")
        return is_next and label.is_dotted and not self._recurs(at, label)

    def _is_stray_figure(self, at: int, block: TextBlock, label: ClauseLabel) -> bool:
        """Whether it is a figure, as "7.25 General public" is between clauses 2.1 and 2.2."""
        section = self.previous.parts[0] if self.previous else label.parts[0]
        if block.bold or len(label.parts) > 2 or label.parts[0] == section:
            return False
        return label.parts[0] == 0 or any(
            later.is_dotted and self._follows(later, skip=1) for _, later in self._ahead(at)
        )

    def _row_starts_a_clause(self, block: TextBlock, label: ClauseLabel) -> bool:
        if label.rest or not self._follows(label):
            return False
        if self.previous_block and self.previous_block.cells:
            return any(map(str.isalpha, block.text))
        is_wordy = any(
            len(cell.split()) >= _WORDS_OF_A_CLAUSE or cell.endswith(".")
            for cell in block.cells[1:]
        )
        return is_wordy and (label.is_dotted or self.previous is None)

    def _is_mid_sentence(self, at: int, block: TextBlock, label: ClauseLabel) -> bool:
        if not block.is_wrapped or at == 0:
            return False
        before = self.blocks[at - 1].text
        is_next = self._follows(label, skip=1)
        if block.bold and is_next and label.rest[:1].isupper() and not self._recurs(at, label):
            return False
        if is_unfinished(before):  # unless the numbering would have a hole without it
            after = next((later for _, later in self._ahead(at) if later.is_dotted), None)
            fills_a_hole = after and follows(label, after, 1) and not self._follows(after, skip=1)
            return not (fills_a_hole and self._is_expected(at, label))
        if _FULL_STOP.search(before):
            return False
        # After a title or an item with no full stop, only the very next number is believed.
        return not (is_next and label.rest[:1].isupper()) or self._recurs(at, label)

    def _plain_number_starts_a_clause(self, at: int, block: TextBlock, label: ClauseLabel) -> bool:
        is_marked = bool(block.level or block.bold or label.is_named)
        if not (label.mark or label.is_named):  # "14 Days of grace", or "3 Interest"
            is_title = is_marked or self._heads_what_follows(at, label)
            return is_title and (self._follows(label) or self._heads_what_follows(at, label))
        if not block.is_nested and not self._is_an_item(at, block, label):
            return True
        self.item = label
        return False

    def _is_an_item(self, at: int, block: TextBlock, label: ClauseLabel) -> bool:
        if self.previous is None or self._heads_what_follows(at, label):
            return False
        if self.may_restart and self._follows(label):
            return False
        if block.level:
            within = self.previous_block.level if self.previous_block else 0
            return 0 < within < block.level
        if label.is_named:
            return False
        if label.parts[0] <= self.previous.parts[0]:
            continues_a_list = self.item is not None and follows(self.item, label, 1)
            return label.parts[0] == 1 or continues_a_list
        if self.item is None or not follows(self.item, label, 1):
            return False
        # It could be the list's next item or the next clause.
        if not self._follows(label, skip=1) or self.section is None:
            return True
        section, section_block = self.section
        if section_block.level or bool(section_block.bold) != bool(block.bold):
            return True
        if section.mark != self.item.mark:
            return label.mark == self.item.mark
        return self.previous.is_dotted or self._recurs(at, label)

    def _heads_what_follows(self, at: int, label: ClauseLabel) -> bool:
        after = next((later for _, later in self._ahead(at)), None)
        is_new = self.previous is None or self.previous.parts[0] != label.parts[0]
        return is_new and after is not None and after.parts == (label.parts[0], 1)

    def _recurs(self, at: int, label: ClauseLabel) -> bool:
        """Whether the same number opens a later line, other than as the next item of a list."""
        before = label
        for position, later in self._ahead(at):
            if division_of(self.blocks[position - 1]):
                break
            if later.number == label.number:
                return label.is_dotted or not follows(before, later, 1)
            before = later
        return False

    def _ahead(self, at: int) -> Iterator[tuple[int, ClauseLabel]]:
        start = bisect_right(self.positions, at)
        for position in self.positions[start : start + _LOOK_AHEAD]:
            if not self.labels[position].is_quantity:
                yield position, self.labels[position]
