"""Amount bands, such as "Rs. 3 Cr. & above but less than Rs. 5 Cr." and "$10,000 - $24,999"."""

import re
from decimal import Decimal

from fd_advisor.catalog.card_files.cells import in_digits, plain
from fd_advisor.catalog.card_files.range_splitting import split_range
from fd_advisor.catalog.card_files.ranges import UnreadableLabel, phrase, read_range_ends, scan
from fd_advisor.deposits.rate_card import AmountBand

_SCALES = {"cr": 7, "l": 5, "k": 3, "th": 3, "m": 6, "b": 9}
_SCALE = r"cr(?:ore)?s?|la(?:kh|c|ck)s?|l|k|thousand|millions?|mn|mm|billions?|bn"
_CURRENCIES = {
    "INR": r"₹|(?<![a-z])(?:rs|inr|rupees?)(?![a-z])",
    "USD": r"(?<![a-z])(?:us ?)?\$|(?<![a-z])usd(?![a-z])",
    "EUR": r"€|\beuro?\b",
    "GBP": r"£|\bgbp\b",
} | {code: rf"\b{code.lower()}\b" for code in ("AUD", "CAD", "SGD", "JPY", "CHF", "AED")}
_SIGN = re.compile("|".join(_CURRENCIES.values()))
_NUMBER = r"[0-9]{1,3}(?:,[0-9]{2,5})*,[0-9]{3,5}(?:\.[0-9]{1,2})?|[0-9]{1,13}(?:[.,][0-9]{1,5})?"
_AMOUNT = re.compile(rf"(¤)?({_NUMBER})(?![0-9])(?: ?({_SCALE})(?![a-z])|(?![a-z%]| ?%))")
_MARKED = re.compile(
    rf"¤[0-9]|[0-9] ?(?:{_SCALE})(?![a-z])|[0-9],[0-9]{{2,3}},[0-9]{{3}}|[0-9]{{2}},000"
)
# Numbers in a title that would pass for a band's lower end: "Table 2 - below 3 crore".
_NUMBERING = re.compile(
    r"^ ?\(?[0-9]{1,2}[.):] "
    r"|\b(?:table|annex[a-z]*|part|section|tier|slab|band|no\.?)[- ]*[0-9]{1,2}\b"
    r"(?![.,][0-9]| ?(?:cr|la|to\b))|(?<![¤,.0-9])20[1-9][0-9](?:-[0-9]{2})?\b(?![.,][0-9])"
)
_FILLER = re.compile(r"\b(?:to (?:open|earn|obtain)|amounts?|amt|deposits?|balances?|of|value)\b")


def currencies_in(text: str) -> set[str]:
    text = plain(text)
    found = {code for code, signs in _CURRENCIES.items() if re.search(signs, text)}
    if re.search(r"[0-9] ?(?:cr(?:ore)?s?|la(?:kh|c)s?)\b", text):
        found.add("INR")
    return found - {"USD"} if found & {"AUD", "CAD", "SGD"} and "usd" not in text else found


def stated_scale(text: str) -> str:
    """The "crore" of a heading such as "Amount (Rs. in crore)", which bare numbers then take."""
    found = re.search(r"(?:\bin|\(|¤) ?¤?(cr(?:ore)?s?|la(?:kh|c)s?|millions?)\b", _signed(text))
    return found[1] if found else ""


def mentions_amount(text: str) -> bool:
    return bool(_MARKED.search(_signed(text)))


def read_band(text: str, *, scale: str = "", lone: str = "") -> AmountBand:
    """The band in a cell, heading or title. `lone` is "minimum" or "maximum" where an amount may
    stand alone. Bare numbers count only if the text has no amount with a currency or a scale."""
    text = re.sub(r"(?<=[0-9]) (?=[0-9]{3}\b)", ",", _signed(text))
    if mentions_amount(unnumbered := _NUMBERING.sub(" item ", text)):
        text = unnumbered
    text = _FILLER.sub(" ", text)
    tokens = list(scan(text, _AMOUNT))
    symbols = "".join(token.symbol for token in tokens)
    if mentions_amount(text):
        # A run of words with no marked amount is about something else, such as a serial number.
        for run in re.finditer(r"[^w]+", symbols):
            inside = tokens[run.start() : run.end()]
            if not any(_MARKED.search(token.match[0]) for token in inside):
                symbols = symbols[: run.start()] + "w" * len(inside) + symbols[run.end() :]
    found = [token.match for token, symbol in zip(tokens, symbols, strict=True) if symbol == "Q"]
    if not found:
        raise UnreadableLabel("it names no amount")
    shape = phrase(symbols)
    if shape == "Q" and re.search(r"[0-9a-z] ?\(?min(imum)?\b", text):
        lone = "minimum"
    if shape == "Q" and lone:
        shape = "GQ" if lone == "minimum" else "LQ"
    includes_low, includes_high, note = read_range_ends(shape)
    if note and includes_high is not None:
        raise UnreadableLabel("its upper end is unclear")
    high = None if includes_high is None else _amount(found[-1], scale)
    low = None if includes_low is None else _low(found[0], found[-1], scale)
    if low is not None and high is not None and low >= high:
        raise UnreadableLabel("it ends before it starts")
    return AmountBand(
        lowest=low or None,
        highest=high,
        includes_lowest=includes_low is not False or not low,
        includes_highest=bool(includes_high),
    )


def narrowed(outer: AmountBand, inner: AmountBand) -> AmountBand:
    """A column's band under a title's: what they share, or else the column's own."""
    return split_range(inner, outer).inside or inner


def _signed(text: str) -> str:
    """The text with one sign, ¤, for every currency, placed right before its number."""
    text = _SIGN.sub("¤", in_digits(text).replace("/-", " "))
    text = re.sub(r"¤[¤. ]*([<>=]*) ?", r" \1 ¤", text)
    return re.sub(r"¤(?![0-9]|in\b|cr|la)", " ", text)


def _amount(match: re.Match[str], scale_if_none: str) -> Decimal:
    digits, scale = match[2], match[3] or scale_if_none
    if re.fullmatch(r"[0-9]+,[0-9]{1,2}", digits):
        digits = digits.replace(",", ".")
    elif re.fullmatch(r"[0-9]{1,3}\.[0-9]{3}", digits) and not scale:
        raise UnreadableLabel(f"the point in {digits} may mark thousands or decimals")
    power = next((power for start, power in _SCALES.items() if scale.startswith(start)), 0)
    amount = Decimal(digits.replace(",", "")) * 10**power
    if amount >= 10**15:
        raise UnreadableLabel("it is too large for a deposit")
    return Decimal(int(amount)) if amount % 1 == 0 else round(amount, 2)


def _low(first: re.Match[str], last: re.Match[str], scale: str) -> Decimal:
    """A band's lower end. The 3 of "3 to 5 crore" is in crores, unlike "5,000 to 1 lakh"."""
    if first is not last and not first[3] and last[3] and not re.search(",[0-9]{3}", first[2]):
        shared = _amount(first, last[3]) if len(first[2]) < 7 else None
        if shared is not None and shared < _amount(last, ""):
            return shared
        if len(first[2]) < 4:
            raise UnreadableLabel(f"{first[2]} has no lakh or crore after it")
    return _amount(first, scale)
