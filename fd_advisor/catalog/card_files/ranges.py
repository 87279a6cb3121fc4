"""The grammar of ranges, which tenure labels and amount bands share.

Text becomes a string of one-letter symbols, and a range is a regular expression over them:

    Q  a quantity     >  above         G  at least      +  and above     -  to
    w  another word   <  below         L  at most       _  and below     &  and, but
                                       B  between                        |  or
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_EQUAL = r"(?: (?:or|and|&))? ?equals?(?: to)?"
# The first that matches wins, so longer phrases come first.
_WORDS = (
    ("<", r"(?:up ?to |to )?but (?:not including|excluding)"),
    ("L", rf"less(?:er)? th[ae]n{_EQUAL}|equal to (?:or|and) less than"),
    ("G", rf"(?:more|greater) th[ae]n{_EQUAL}|equal to (?:or|and) (?:(?:more|greater) than|above)"),
    ("L", r"(?:up ?to|to) (?:and |& )?(?:including|inclusive of)|not? (?:exceeding|more than)"),
    ("L", r"up[- ]?to|till|until|max(?:imum)?|at most"),
    ("G", r"not? less than|at ?least|min(?:imum)?|starting(?: from| at)?|from"),
    ("+", r"(?:and|or) (?:above|more|over|longer|greater|higher|beyond|up(?![- ]?to))(?! th)"),
    ("+", r"onwards?|upwards?|plus"),
    ("_", r"(?:and|or) (?:less|below|under)(?! th)"),
    (">", r"(?:more|greater|longer) th[ae]n|above|abv|over|exceeding|beyond|after"),
    ("<", r"less(?:er)?(?: ?th[ae]n)?|below|under"),
    ("B", r"between"),
    ("-", r"to|through|thru"),
    ("&", r"and|but"),
    ("|", r"or"),
)
_SIGNS = {"<=": "L", "=<": "L", ">=": "G", "=>": "G", ",": "&", "/": "|", "~": "-", "+": "+"}
_OPERATOR = re.compile(
    "(?<![a-z])(?:" + "|".join(f"({words})" for _, words in _WORDS) + ")(?![a-z])"
    r"|[<>] ?(?:/ ?|or )?=|= ?[<>]|[-<>,/~+]"
)
_OTHER_WORD = re.compile(r"[^\W_]+|%|[^\x00-\x7f]|\?")

_UP_TO = re.compile(r"(L?<|L+)Q|Q_")
_UPWARD = re.compile(r"([>G]+)Q\+?|Q[-&]?([+>])")
_BOTH_ENDS = re.compile(
    r"(?P<lower>[>GB]*)Q(?:\+|>(?=[-&<L]))?(?P<join>[-&]*)(?P<upper>L?[<_]|L+|[>G])?Q"
    r"(?P<after>-?[+>]|_)?"
)


class UnreadableLabel(ValueError):
    """A tenure label or an amount band with no sure reading. Its message says why."""


class Token(NamedTuple):
    symbol: str
    match: re.Match[str]


class RangeEnds(NamedTuple):
    """Which ends a range has, and whether it includes each. None is an open end."""

    includes_low: bool | None
    includes_high: bool | None
    note: str = ""


def scan(text: str, quantity: re.Pattern[str]) -> Iterator[Token]:
    text = " ".join(text.replace("&", " and ").split())
    position = 0
    while position < len(text):
        if match := quantity.match(text, position):
            yield Token("Q", match)
        elif match := _OPERATOR.match(text, position):
            sign = re.sub("[ /]|or", "", match[0]) or "/"
            symbol = _WORDS[match.lastindex - 1][0] if match.lastindex else _SIGNS.get(sign, sign)
            yield Token(symbol, match)
        elif match := _OTHER_WORD.match(text, position):
            yield Token("w", match)
        position = match.end() if match else position + 1


def phrase(symbols: str) -> str:
    """The symbols from the first quantity to the last, with the operators that touch them."""
    first, last = symbols.index("Q"), symbols.rindex("Q")
    before = symbols[:first].rpartition("w")[2].lstrip("-&|+").rstrip("-")
    after = symbols[last + 1 :].partition("w")[0].rstrip("-&|G")
    return before + symbols[first : last + 1] + after


def read_range_ends(symbols: str) -> RangeEnds:
    if match := _UP_TO.fullmatch(symbols):
        return RangeEnds(None, "<" not in symbols)
    if match := _UPWARD.fullmatch(symbols):
        note = 'a closing "above" is read as "and above"' if match[2] == ">" else ""
        return RangeEnds(">" not in (match[1] or ""), None, note)
    match = _BOTH_ENDS.fullmatch(symbols)
    if not match or not (match["upper"] or "-" in match["join"] or "B" in match["lower"]):
        raise UnreadableLabel("it is not worded as a range")
    upper, note = match["upper"] or "L", ""
    if upper in ">G":
        note = 'the ">" before its upper end is read as "<"'
    elif match["after"] and match["after"] != "_":
        note = 'its closing "above" is ignored, so it stops at its upper end'
    return RangeEnds(">" not in match["lower"], upper[-1] in "LG", note)
