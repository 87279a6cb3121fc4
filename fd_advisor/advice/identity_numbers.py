"""Finds Aadhaar, PAN and card numbers in text whose digits, spaces and hyphens are plain ASCII.

A check digit only adds evidence: a number with a slip in it identifies its holder all the same.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

Span = tuple[int, int]

_FILLER = r"(?:[\s:=#.,(-]|card|number|num|no|id|is|was|hai|कार्ड|नंबर|नम्बर|संख्या|है)*$"
_LONGEST_LABEL = 48


def _label(names: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{names}){_FILLER}", re.IGNORECASE)


_AADHAAR_LABEL = _label("a+dh?a+r|uid|uidai|आधार")
_CARD_LABEL = _label("(?<!rate )card|visa|mastercard|rupay|amex|vid|कार्ड")
_PAN_LABEL = _label("pan|पैन|पेन")
_DEPOSIT_LABEL = _label("deposit|fd|td|cd|receipt")
_ID_PREFIX = re.compile(r"\b(?:fd|td|cd)-?(?:[a-z]{1,4}-)?$", re.IGNORECASE)
_DECIMAL_POINT = re.compile(r"\d\.$")
_CURRENCY_BEFORE = re.compile(r"(?:[$₹€£]|\b(?:rs|inr|usd)\.?) ?$", re.IGNORECASE)
# A currency before another figure is that figure's.
_UNIT_AFTER = re.compile(
    r" ?(?:/-|(?:days?|din|months?)\b|दिन|(?:(?:rupees|rs|dollars)\b|रुप)(?!\S{0,2} ?\d))",
    re.IGNORECASE,
)

# Dates and sums with commas are matched only so that their digits join no run.
_RUNS = re.compile(
    r"(?:\d{4}-\d\d-\d\d|\d\d?[/.-]\d\d?[/.-]\d{4})(?![ /.-]\d\d[/.-]|\d)"
    r"|\d{1,3}(?:,\d{2,3})*,\d{3}(?!\d)|X{8,15}\d{2,4}"
    r"|(?P<run>\d+(?:(?:\s{1,3}|\s?[-./_,]\s?)\d+)*)"
)
_GROUP = re.compile(r"\d+")
_AADHAAR_LENGTH, _LENGTHS = 12, range(12, 20)
_CARD_LENGTH, _CARD_ISSUERS = 16, "234568"
_PRINTED_AS = {
    (4, 4, 4),
    (4, 8),
    (8, 4),
    (4, 4, 4, 4),
    (4, 4, 4, 3),
    (4, 4, 4, 2),
    (4, 4, 4, 4, 3),
    (4, 6, 5),
    (4, 6, 4),
    (8, 8),
}
_YEARS = range(1900, 2100)

_PAN = re.compile(
    r"(?:(?<![a-z])|(?<=pan))(?=(?P<pan>(?P<letters>[a-z](?:[ -]?[a-z]){4})(?: ?[-./_]? ?)"
    r"(?P<digits>\d(?:[ -]?\d){3})(?: ?[-./_]? ?)(?P<last>[a-z]))(?![a-z]))",
    re.IGNORECASE,
)
_PAN_IN_A_WORD = re.compile(r"[a-z]{5}(?P<digits>\d{4})[a-z]", re.IGNORECASE)
_HOLDER_TYPES = "ABCFGHJLPT"
_WORDS_AND_UNITS = "adeiklmpuxy"

_VERHOEFF_STEP = (1, 5, 7, 6, 2, 8, 3, 0, 9, 4)


def pans(text: str) -> Iterator[Span]:
    for match in _PAN.finditer(text):
        if match["pan"].isalnum() or _is_a_spaced_pan(match):
            yield match.span("pan")
    yield from (each.span() for each in _PAN_IN_A_WORD.finditer(text) if _is_a_joined_pan(each))


def _is_a_joined_pan(match: re.Match[str]) -> bool:
    """Words such as "withdraw5000from" have the same shape, so it takes two more signs."""
    around = match.string[max(match.start() - _LONGEST_LABEL, 0) : match.end() + _LONGEST_LABEL]
    signs = (
        "pan" in around.lower(),
        match[0][3].upper() in _HOLDER_TYPES,
        not _is_a_figure(match["digits"]),
        match[0].isupper() and not around.isupper(),
    )
    return sum(signs) >= 2


def _is_a_spaced_pan(match: re.Match[str]) -> bool:
    """Words such as "about 5000 a month" have the same shape, so it takes two more signs."""
    letters, digits = (re.sub("[ -]", "", match[part]) for part in ("letters", "digits"))
    is_labelled = _follows(_PAN_LABEL, match.string, match.start())
    if not is_labelled and len(match["letters"]) not in (5, 9):
        return False
    signs = (
        is_labelled,
        letters[3] in "Pp",  # An individual's.
        not _is_a_figure(digits),
        match["last"].lower() not in _WORDS_AND_UNITS,
    )
    return sum(signs) >= 2


def long_numbers(text: str) -> Iterator[Span]:
    """Aadhaar and card numbers, which may stand right beside an amount or each other."""
    for run in _RUNS.finditer(text):
        groups = list(_GROUP.finditer(text, *run.span())) if run["run"] else []
        taken: list[Span] = []
        for _, (start, end) in sorted(_candidates(text, groups), reverse=True):
            if all(end <= other_start or other_end <= start for other_start, other_end in taken):
                taken.append((start, end))
        yield from taken


def _candidates(text: str, run: Sequence[re.Match[str]]) -> Iterator[tuple[tuple[int, ...], Span]]:
    """Each stretch of a run's groups that could be one number, ranked against those it overlaps."""
    typed = [each[0] for each in run]
    for first, opening in enumerate(run):
        start = opening.start()
        after_aadhaar, after_card = (
            _follows(x, text, start) for x in (_AADHAAR_LABEL, _CARD_LABEL)
        )
        for last, length in enumerate(accumulate(map(len, typed[first : first + 19])), first):
            if length not in _LENGTHS:
                continue
            groups, end = typed[first : last + 1], run[last].end()
            is_labelled = after_aadhaar if length == _AADHAAR_LENGTH else after_card
            is_usual = _is_laid_out_as_usual(text[start:end], groups)
            is_dictated = len(groups) == len(run) == length
            beside = typed[max(first - 1, 0) : first] + typed[last + 1 : last + 2]
            is_even = _is_in_even_groups(text, start, end, groups, beside)
            if not (is_usual or is_labelled or is_dictated or is_even):
                continue
            is_valid = _has_its_check_digit("".join(groups))
            if not is_usual:
                is_whole = is_valid or (is_labelled and length == _AADHAAR_LENGTH)
                is_number = is_whole and not all(map(_is_a_figure, groups))
            elif len(groups) == 1:
                is_number = is_labelled or not _is_a_sum_or_an_id(text, start, end, is_valid)
            else:
                is_number = is_labelled or not _is_a_list(text, start, end, groups, is_valid)
            if is_number:
                is_cut_short = any(len(each) == 4 and not _is_a_figure(each) for each in beside)
                figures_taken = sum(map(_is_a_figure, groups))
                # One card in five starts or ends with twelve digits that pass for an Aadhaar.
                is_a_card = is_valid and length == _CARD_LENGTH and groups[0][0] in _CARD_ISSUERS
                rank = (is_usual, is_labelled, not is_cut_short, is_valid, is_a_card)
                yield (*rank, -figures_taken, length, -start), (start, end)


def _is_in_even_groups(
    text: str, start: int, end: int, groups: Sequence[str], beside: Sequence[str]
) -> bool:
    """As in "234 567 890 124", unless it is a list of tenures or sums, or a part of one."""
    size = len(groups[0])
    is_even = all(len(each) == size for each in groups) and size not in map(len, beside)
    is_plain = text[start] not in "01" and set(text[start:end]) <= set("0123456789 -")
    is_a_list = 2 * sum(map(_is_a_figure, groups)) > len(groups) or _is_a_quantity(text, start, end)
    return is_even and is_plain and not is_a_list


def _is_laid_out_as_usual(typed: str, groups: Sequence[str]) -> bool:
    has_commas_throughout_or_none = typed.count(",") in (0, len(groups) - 1)
    is_as_printed = tuple(map(len, groups)) in _PRINTED_AS and has_commas_throughout_or_none
    return len(groups) == 1 or is_as_printed


def _is_a_sum_or_an_id(text: str, start: int, end: int, is_valid: bool) -> bool:
    is_round, is_a_quantity = text[start:end].endswith("00000"), _is_a_quantity(text, start, end)
    if _follows(_ID_PREFIX, text, start) or (is_round and is_a_quantity):
        return True
    is_explained = (
        is_round
        or is_a_quantity
        or _follows(_DECIMAL_POINT, text, start)
        or _follows(_DEPOSIT_LABEL, text, start)
    )
    return is_explained and not is_valid


def _is_a_list(text: str, start: int, end: int, groups: Sequence[str], is_valid: bool) -> bool:
    if any(group.startswith("0") for group in groups):
        return False
    if all(map(_is_a_figure, groups)):
        return True
    if _is_a_quantity(text, start, end) and (not is_valid or groups == sorted(set(groups))):
        return True
    is_punctuated = not {",", "/"}.isdisjoint(text[start:end])
    return is_punctuated or (not is_valid and all(group[-1] in "05" for group in groups))


def _is_a_quantity(text: str, start: int, end: int) -> bool:
    return _follows(_CURRENCY_BEFORE, text, start) or _UNIT_AFTER.match(text, end) is not None


def _is_a_figure(digits: str) -> bool:
    """A round sum or a year."""
    return not digits.startswith("0") and (int(digits) % 25 == 0 or int(digits) in _YEARS)


def _follows(label: re.Pattern[str], text: str, start: int) -> bool:
    return label.search(text, max(start - _LONGEST_LABEL, 0), start) is not None


def _has_its_check_digit(digits: str) -> bool:
    return _passes_verhoeff(digits) if len(digits) == _AADHAAR_LENGTH else _passes_luhn(digits)


def _passes_luhn(digits: str) -> bool:
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(each, 10)) for each in weighted) % 10 == 0


def _passes_verhoeff(digits: str) -> bool:
    """The product, in the dihedral group of order ten, of each digit permuted by its place."""
    check = 0
    for place, digit in enumerate(map(int, reversed(digits))):
        for _ in range(place % 8):
            digit = _VERHOEFF_STEP[digit]
        turned = (check + digit if check < 5 else check - digit) % 5
        check = turned + 5 * ((check < 5) != (digit < 5))
    return check == 0
