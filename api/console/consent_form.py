"""The part of a form in which staff record a customer's consent."""

from api.console import labels
from api.console.fields import Fields
from fd_advisor.platform.errors import InvalidInput


def consent_given(typed: Fields) -> dict[str, str]:
    if typed.text("agreed") != "yes":
        raise InvalidInput(
            "Nothing was recorded. Tick the box once the customer has agreed.", field="agreed"
        )
    channel = typed.choice("channel", labels.CONSENT_CHANNELS)
    return {"channel": channel or "", "reference": typed.text("reference")}
