"""Numbers in digits or words, English or Hindi: "2 lakh 50 thousand", "dedh", "one and a half"."""

import re
from dataclasses import dataclass
from decimal import Decimal

from fd_advisor.understanding.cues import word_set

TIME_UNITS = {"year": "year", "y": "year", "month": "month", "m": "month", "quarter": "quarter"}
TIME_UNITS |= {"week": "week", "day": "day", "d": "day"}
SCALES = {"thousand": 10**3, "k": 10**3, "lakh": 10**5, "l": 10**5, "million": 10**6}
SCALES |= {"crore": 10**7, "billion": 10**9, "trillion": 10**12}
HALF = Decimal("0.5")

_INDIAN_SCALES = word_set("lakh l crore")
_TO_NINETEEN = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ENGLISH = {word: n for n, word in enumerate(_TO_NINETEEN.split())}
_ENGLISH |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)} | {"fourty": 40}
_HINDI_NUMBERS = """
    ek=1 do=2 teen=3 tin=3 char=4 chaar=4 paanch=5 panch=5 paach=5 che=6 chhe=6 chah=6 chheh=6
    saat=7 aath=8 nau=9 das=10 dus=10 gyarah=11 barah=12 baarah=12 terah=13 chaudah=14 pandrah=15
    solah=16 satrah=17 atharah=18 unnis=19 bees=20 bis=20 chaubis=24 pachees=25 pachis=25
    pacchis=25 tees=30 paintis=35 chhattis=36 chalis=40 chaalis=40 pachas=50 pachaas=50 saath=60
    sattar=70 pachattar=75 assi=80 nabbe=90 sawa=1.25 dedh=1.5
    derh=1.5 ded=1.5 dhai=2.5 dhaai=2.5 adhai=2.5
"""
_HINDI = {word: Decimal(n) for word, n in (pair.split("=") for pair in _HINDI_NUMBERS.split())}
# "sadhe teen" is three and a half, and "paune do" a quarter short of two.
_HINDI_FRACTIONS = {"sadhe": HALF, "saade": HALF, "sade": HALF, "saadhe": HALF}
_HINDI_FRACTIONS |= {"sawa": HALF / 2, "paune": -HALF / 2}

_QUARTERS = {"a quarter": HALF / 2, "one quarter": HALF / 2, "three quarter": 3 * HALF / 2}
# After any other word it is a noun: "at this point five lakh".
_BEFORE_A_BARE_POINT = word_set(". , for of or vs have put invest deposit INR USD")

_DIGITS = re.compile(r"[\d,]*\.?\d+")
_INDIAN_GROUPING = re.compile(r",\d\d,")
# Anything larger is just as absurd, and would overflow Decimal's precision.
_CEILING = Decimal(10) ** 18


@dataclass(frozen=True)
class Numeral:
    value: Decimal
    end: int
    """The position after its last token."""
    scale: int = 1
    """Its largest scale word: 100,000 for "2 lakh 50 thousand"."""
    indian: bool = False
    """Whether it is in lakhs or crores, by word or by grouping."""


class Tokens(list[str]):
    """Reads as full stops beyond either end, so that looking ahead needs no bounds check."""

    def at(self, index: int) -> str:
        return self[index] if 0 <= index < len(self) else "."

    def has(self, index: int, phrase: str) -> bool:
        words = phrase.split()
        return self[index : index + len(words)] == words


def is_digits(token: str) -> bool:
    return bool(_DIGITS.fullmatch(token))


def is_unit(token: str) -> bool:
    return token in TIME_UNITS or token in SCALES or token in ("%", "hundred")


def added_fraction(tokens: Tokens, at: int) -> tuple[Decimal, int] | None:
    """The "and a half" or "and a quarter" that starts here, and the position after it."""
    for phrase, fraction in {"a half": HALF, **_QUARTERS}.items():
        if tokens.has(at, f"and {phrase}"):
            return fraction, at + 3
    return None


def read_numeral(tokens: Tokens, start: int) -> Numeral | None:
    if not (first := _below_a_thousand(tokens, start)):
        return None
    value, at = first
    scale_word = tokens.at(at)
    indian = scale_word in _INDIAN_SCALES or bool(_INDIAN_GROUPING.search(tokens[start]))
    if scale_word not in SCALES:
        return Numeral(value, at, indian=indian)
    largest = scale = SCALES[scale_word]
    value, at = value * scale, at + 1
    if SCALES.get(tokens.at(at), 0) > scale:  # "two thousand crore"
        return Numeral(min(value * SCALES[tokens[at]], _CEILING), at + 1, largest, True)
    added = added_fraction(tokens, at)
    # In "5 lakh and a quarter" alone, the quarter may be the tenure.
    if added and (added[0] == HALF or tokens.at(added[1]) in ("for", "INR", "USD")):
        value, at = value + scale * added[0], added[1]
    while smaller := _smaller_part(tokens, at, scale):
        value, at, scale = value + smaller.value, smaller.end, smaller.scale
    return Numeral(min(value, _CEILING), at, largest, indian)


def _smaller_part(tokens: Tokens, at: int, scale: int) -> Numeral | None:
    """The "50 thousand" of "2 lakh 50 thousand", but not the 2 of "2 lakh 2 years"."""
    if tokens.at(at) == "and" and tokens.at(at + 1) in _ENGLISH:
        at += 1
    if scale == 1 or not (part := _below_a_thousand(tokens, at)):
        return None
    value, end = part
    if (smaller := SCALES.get(tokens.at(end))) and value * smaller < scale:
        return Numeral(value * smaller, end + 1, smaller)
    is_tail = tokens.at(at + 1) == "hundred" or (value >= 1000 and value % 100 == 0)
    return (
        Numeral(value, end) if is_tail and value < scale and not is_unit(tokens.at(end)) else None
    )


def _below_a_thousand(tokens: Tokens, start: int) -> tuple[Decimal, int] | None:
    """In words, that is. Digits may be of any size."""
    if not (first := _single(tokens, start)):
        return None
    value, at = first
    if tokens.at(at) == "hundred":
        value, at = value * 100, at + 1
        after_and = at + (tokens.at(at) == "and")
        rest = _english(tokens, after_and)
        # "five hundred, two years" with its comma left out is not 502 years.
        if rest and tokens.at(rest[1]) not in ("year", "month"):
            value, at = value + rest[0], rest[1]
    is_mixed = not is_digits(tokens[start]) and is_digits(tokens.at(at + 1))  # At one point 5 lakh.
    if not is_mixed and (decimals := _decimals(tokens, at)):
        value, at = value + decimals[0], decimals[1]
    added = (HALF, at + 2) if tokens.has(at, "and half") else added_fraction(tokens, at)
    if added and tokens.at(added[1]) != "for":
        return value + added[0], added[1]
    return value, at


def _decimals(tokens: Tokens, at: int) -> tuple[Decimal, int] | None:
    """As in "point five", "point two five", "point seventy five" and "point 25"."""
    if tokens.at(at) != "point":
        return None
    if tokens.at(at + 1).isdigit():
        return Decimal(f"0.{tokens[at + 1]}"), at + 2
    digits, at = "", at + 1
    while spoken := _english(tokens, at):
        digits, at = f"{digits}{spoken[0]}", spoken[1]
    return (Decimal(f"0.{digits}"), at) if digits else None


def _part_of_a_unit(tokens: Tokens, at: int) -> tuple[Decimal, int] | None:
    """As in "half a lakh" and "three quarters of a million". The position is the unit's."""
    for phrase, fraction in {"half": HALF, "quarter": HALF / 2, **_QUARTERS}.items():
        if tokens.has(at, phrase):
            unit = at + len(phrase.split())
            unit += tokens.at(unit) == "of"
            unit += tokens.at(unit) in ("a", "an")
            return (fraction, unit) if is_unit(tokens.at(unit)) else None
    if tokens.at(at) == "paune" and is_unit(tokens.at(at + 1)):
        return 3 * HALF / 2, at + 1
    decimals = tokens.at(at - 1) in _BEFORE_A_BARE_POINT and _decimals(tokens, at)
    return decimals if decimals and is_unit(tokens.at(decimals[1])) else None


def _single(tokens: Tokens, at: int) -> tuple[Decimal, int] | None:
    word, following = tokens.at(at), tokens.at(at + 1)
    if is_digits(word):
        return min(Decimal(word.replace(",", "")), _CEILING), at + 1
    if word in _HINDI_FRACTIONS and (following in _HINDI or following.isdigit()):
        whole = _HINDI.get(following) or min(Decimal(following), _CEILING)
        return whole + _HINDI_FRACTIONS[word], at + 2
    if part := _part_of_a_unit(tokens, at):
        return part
    if word in ("a", "an"):
        return (Decimal(1), at + 1) if is_unit(following) and len(following) > 1 else None
    if word in _HINDI:
        return (_HINDI[word], at + 1) if _is_counting(tokens, at) else None
    if word == "one" and not _is_counting(tokens, at):
        return None
    return _english(tokens, at)


def _english(tokens: Tokens, at: int) -> tuple[Decimal, int] | None:
    if (value := _ENGLISH.get(tokens.at(at))) is None:
        return None
    if value >= 20 and 0 < (ones := _ENGLISH.get(tokens.at(at + 1), 0)) < 10:
        return Decimal(value + ones), at + 2
    return Decimal(value), at + 1


def _is_counting(tokens: Tokens, at: int) -> bool:
    """Whether "one" or "do" is a number here, unlike in "the short one" or "what do I get"."""
    following, then = tokens.at(at + 1), tokens.at(at + 2)
    if following == "part" and tokens[at] in _HINDI:
        return True
    if is_unit(following) or following == "point" or added_fraction(tokens, at + 1):
        return True
    if tokens.at(at - 1) in ("or", "vs") and following == ".":
        return tokens.at(at - 2) in TIME_UNITS
    starts_a_list = following in ("or", "vs", ",", "and", "to") and (
        then in _ENGLISH or then in _HINDI
    )
    return starts_a_list and not is_unit(tokens.at(at - 1)) and then != "one"
