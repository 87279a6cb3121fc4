"""What a depositor wants to know. Any field may be absent: the record or a reply fills it."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from fd_advisor.deposits.conventions import Payout
from fd_advisor.deposits.holder import HolderType, Residency
from fd_advisor.deposits.money import Currency
from fd_advisor.deposits.tenure import Tenure
from fd_advisor.renewals.instruction import Instruction
from fd_advisor.tax.payer import Regime
from fd_advisor.values import (
    HUNDRED,
    ZERO,
    Identifier,
    NonNegativeMoney,
    PositiveMoney,
    Rate,
    Value,
)

MOST_OPTIONS = 12
LONGEST_MESSAGE = 4000
INCOMES = ("income", "salary", "family_pension")

Tenures = Annotated[tuple[Tenure, ...], Field(max_length=MOST_OPTIONS)]
Words = Annotated[str, StringConstraints(max_length=LONGEST_MESSAGE, pattern=r"\S")]
PlausibleDate = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2200, 1, 1))]


class Portion(Value):
    """How much of a maturing deposit is renewed. The rest is paid out."""

    of: Literal["proceeds", "principal"] = "proceeds"
    percent: Rate = HUNDRED
    less: NonNegativeMoney = ZERO
    """Taken out, after `percent`."""
    exactly: PositiveMoney | None = None
    """The sum to renew, in place of the other fields."""


class Facts(Value):
    """The fields that every intent shares, and that a follow-up inherits."""

    amount: PositiveMoney | None = None
    """The principal, or the target of `goal_amount`. Beside `portion`, it says which deposit."""
    portion: Portion | None = None
    currency: Currency | None = None
    product: Identifier | None = None
    deposit_id: Identifier | None = None
    tenures: Tenures = ()
    payout: Payout | None = None
    tax_rate: Rate | None = None
    """The depositor's tax bracket, in percent."""
    income: NonNegativeMoney | None = None
    """Yearly taxable income, apart from this deposit's interest and from the next two."""
    salary: NonNegativeMoney | None = None
    """Yearly salary and own pension, before the standard deduction."""
    family_pension: NonNegativeMoney | None = None
    """Yearly, before its deduction."""
    regime: Regime | None = None
    age: Annotated[int, Field(ge=0, le=120)] | None = None
    senior: bool | None = None
    """A claim to be a senior citizen, or not, when no age is given."""
    turns_60_on: PlausibleDate | None = None
    holder_type: HolderType | None = None
    residency: Residency | None = None
    has_pan: bool | None = None
    declaration: bool | None = None
    """Whether a no-deduction declaration (Form 121, formerly 15G or 15H) is on file."""
    other_interest: NonNegativeMoney | None = None
    """Yearly interest from the depositor's other deposits at this bank."""
    policy_text: Words | None = None
    """A question on the bank's rules, in words. Unlike the rest, it is answered only once."""


class Quote(Facts):
    intent: Literal["quote"] = "quote"


class Compare(Facts):
    intent: Literal["compare"] = "compare"


class RenewOrSplit(Facts):
    """Without `split`, the longest tenure is the whole renewal and the others are the split."""

    intent: Literal["renew_or_split"] = "renew_or_split"
    split: Tenures = ()
    """One tenure for each part. The first of `tenures` is then the whole renewal."""


class BreakEarly(Facts):
    """`amount` is the running deposit's principal, and `tenures` are those to rebook for.
    A deposit on record supplies the `booked_` fields."""

    intent: Literal["break_early"] = "break_early"
    booked_on: PlausibleDate | None = None
    booked_rate: Rate | None = None
    booked_tenure: Tenure | None = None
    withdraw: PositiveMoney | None = None
    """The part of the principal to take out, when not all of it."""


class PayoutChoice(Facts):
    intent: Literal["payout_choice"] = "payout_choice"
    payouts: Annotated[tuple[Payout, ...], Field(max_length=6)] = ()
    """The payouts to compare. By default, all that the product offers."""


class CashNeed(Value):
    on: PlausibleDate
    amount: PositiveMoney


class BestTenure(Facts):
    intent: Literal["best_tenure"] = "best_tenure"
    horizon: Tenure | None = None
    """How long the money can stay."""
    cash_needs: Annotated[tuple[CashNeed, ...], Field(max_length=6)] = ()


class GoalAmount(Facts):
    intent: Literal["goal_amount"] = "goal_amount"
    goal: Literal["lump_sum", "monthly_income"] = "lump_sum"


class TaxQuestion(Facts):
    intent: Literal["tax_question"] = "tax_question"


class PolicyQuestion(Facts):
    intent: Literal["policy_question"] = "policy_question"


class Part(Value):
    amount: PositiveMoney
    tenure: Tenure


class RenewInstruction(Facts):
    intent: Literal["renew_instruction"] = "renew_instruction"
    parts: Annotated[tuple[Part, ...], Field(max_length=MOST_OPTIONS)] = ()
    """For a split or a ladder, in place of `amount` and `tenures`."""
    rest_for: Tenure | None = None
    """The tenure of one more part, which takes what `parts` leave."""

    @property
    def goes_by_parts(self) -> bool:
        """False once another amount or tenure has been said."""
        return (
            bool(self.parts)
            and self.amount in (None, sum(part.amount for part in self.parts))
            and self.tenures in ((), tuple(part.tenure for part in self.parts))
        )


class CancelInstruction(Facts):
    intent: Literal["cancel_instruction"] = "cancel_instruction"


class CloseAtMaturity(Facts):
    intent: Literal["close_at_maturity"] = "close_at_maturity"


class OutOfScope(Facts):
    intent: Literal["out_of_scope"] = "out_of_scope"


Question = Annotated[
    Quote
    | Compare
    | RenewOrSplit
    | BreakEarly
    | PayoutChoice
    | BestTenure
    | GoalAmount
    | TaxQuestion
    | PolicyQuestion
    | RenewInstruction
    | CancelInstruction
    | CloseAtMaturity
    | OutOfScope,
    Field(discriminator="intent"),
]
INTENTS = tuple(kind.model_fields["intent"].default for kind in Facts.__subclasses__())


class Clarification(Value):
    """One question back to the depositor."""

    question: str
    missing: tuple[str, ...]
    """The fields that the reply should supply."""
    choices: tuple[str, ...] = ()


class Reading(Value):
    """What was understood of a message, and the one thing to ask if it is unsure."""

    question: Question
    doubt: Clarification | None = None
    not_understood: tuple[str, ...] = ()
    """Parts of an instruction, in the customer's words. No terms are offered while one is left."""


class ShownOption(Value):
    instruction: Instruction | None
    not_bookable_because: str | None
    is_recommended: bool


class Earlier(Value):
    """Where the conversation stands when the next message arrives."""

    question: Question
    asked: Clarification | None = None
    """The question back that is still unanswered."""
    option_tenures: tuple[Tenure, ...] = ()
    """The first tenure of each option last shown, in order."""
    options: tuple[ShownOption, ...] = ()
    """What choosing each of them would mean."""
    not_understood: tuple[str, ...] = ()
