"""A question as a policy would put it. A customer gives a case, and a clause names its kind."""

import re

_AGE = re.compile(
    r"\b(?:(\d{1,3})[ -]?(?:years?|yrs?)[ -]old"
    r"|(?:aged?|turn(?:s|ed|ing)?|crossed|i am|i['’]?m|s?he is|s?he['’]s"
    r"|(?:son|daughter|father|mother|dad|mum|mom|wife|husband) is) (\d\d)\b)"
)
_ADULT, _SENIOR = 18, 60
_SPAN = (
    r"\b(?:\d{1,3}|one|two|three|four|five|six|seven|eight|nine|ten|fifteen|twenty)"
    r"[ -]?(?:day|week|month|year|yr|din|mahine|saal)s?\b"
)
_TENURE = re.compile(
    rf"\bfor (?:only |just )?{_SPAN}|{_SPAN}(?= (?:k[ie] )?(?:fd|cd|deposit|term)s?\b)"
)
_RULED_OUT = re.compile(
    r"\b(?:without|instead of|rather than|(?:do not|don['’]?t) want to) "
    r"(?:break|clos|withdraw)\w*"
)


def generalised(question: str) -> str:
    text = _RULED_OUT.sub("", question.casefold())
    return _TENURE.sub(r"tenure \g<0>", _AGE.sub(_age_group, text))


def _age_group(match: re.Match[str]) -> str:
    age = int(match[1] or match[2])
    if age <= _ADULT:
        return "minor"
    return "turn 60" if age >= _SENIOR - 2 else ""
