"""The words of a Telegram rich message, without its layout."""

# The fields that hold words, in reading order. A list item's label would be read as a figure.
_INLINE = ("summary", "text", "expression", "alternative_text")
# So would one that the writer has taken back, or a footnote's mark.
_LEFT_OUT = ("strikethrough", "superscript", "subscript")


def words_in(block: object) -> str:
    """Goes by field and not by type, so that a new kind of block still gives its words."""
    if isinstance(block, list):
        return "\n".join(filter(None, map(words_in, block)))
    if not isinstance(block, dict):
        return ""
    inner = [words_in(block.get(name)) for name in ("blocks", "items", "cells")]
    return "\n".join(filter(None, [_inline(block), *inner, _inline(block.get("caption"))]))


def _inline(text: object) -> str:
    if isinstance(text, list):
        return "".join(map(_inline, text))
    if not isinstance(text, dict):
        return text if isinstance(text, str) else ""
    if text.get("type") in _LEFT_OUT:
        return " "
    return "".join(_inline(text.get(name)) for name in _INLINE)
