"""Raised digits, which read as part of the figure before them once the styling is gone."""

import re

_MARK = re.compile(r"\d+|\d{1,2}(?:, ?\d{1,2})+")


def is_footnote_mark(raised_text: str) -> bool:
    return bool(_MARK.fullmatch(raised_text.strip()))
