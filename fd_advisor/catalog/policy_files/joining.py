"""Lines back into running text."""

import re
from collections.abc import Iterable

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_PREFIXES = frozenset(("non", "co", "ex", "self", "sub"))
_SOFT_HYPHEN = "\u00ad"


class LineJoiner:
    """Joins lines, judging a hyphen at a line's end by how the document spells the word."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._words: set[str] = set()
        is_broken = False
        for line in lines:
            words = _WORD.findall(line.casefold())[is_broken:]
            is_broken = line.endswith(("-", _SOFT_HYPHEN))
            self._words.update(words[:-1] if is_broken else words)

    def join(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in filter(None, lines):
            if pieces:
                pieces[-1] = self._ending(pieces[-1], line)
            pieces.append(line)
        return "".join(pieces)

    def _ending(self, line: str, following: str) -> str:
        if line.endswith(_SOFT_HYPHEN):
            return line[:-1]
        if not (line.endswith("-") and line[-2:-1].isalnum()):
            return f"{line} "
        head, tail = _WORD.fullmatch(line[:-1].split()[-1].casefold()), _WORD.match(following)
        if head is None or tail is None or not following[0].islower():
            return line
        if tail[0] in ("and", "or") and head[0] + tail[0] not in self._words:  # "pre- and post-"
            return f"{line} " if head[0] in _PREFIXES | {"pre"} else line[:-1]
        return line if self._is_compound(head[0], tail[0].casefold()) else line[:-1]

    def _is_compound(self, head: str, tail: str) -> bool:
        if head + tail in self._words:
            return False
        if f"{head}-{tail}" in self._words or head in _PREFIXES or "-" in head + tail:
            return True
        return len(head) > 2 and (head in self._words and (tail in self._words or len(tail) > 4))
