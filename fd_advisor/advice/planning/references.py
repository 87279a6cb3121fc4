"""Which deposit and product a question is about."""

from collections.abc import Sequence

from fd_advisor.advice.question import MOST_OPTIONS, Clarification, Question, RenewInstruction
from fd_advisor.advice.sources.bank import Bank, Product
from fd_advisor.advice.wording import day
from fd_advisor.deposits.customer import Deposit, Holdings
from fd_advisor.deposits.money import format_money
from fd_advisor.errors import InvalidInput

_ABOUT_A_DEPOSIT = ("renew_or_split", "renew_instruction", "break_early", "close_at_maturity")
_WITH_NO_PORTION = ("break_early", "goal_amount")
_NEVER_A_DEPOSIT = ("goal_amount", "policy_question", "out_of_scope", "cancel_instruction")


def refuse_unknown_references(question: Question, holdings: Holdings | None, bank: Bank) -> None:
    """A program's mistake is an error at once, where a person's gets a question back."""
    held = {deposit.id: deposit for deposit in holdings.deposits} if holdings else {}
    if question.deposit_id and question.deposit_id not in held:
        whose = "This customer has" if holdings else "Without a customer_id there is"
        raise InvalidInput(
            f"{whose} no deposit {question.deposit_id}.", field="question.deposit_id"
        )
    if isinstance(question, RenewInstruction):
        _refuse_mixed_terms(question)
    if question.portion and question.intent in _WITH_NO_PORTION:
        raise InvalidInput(
            f"A {question.intent} question has no portion.", field="question.portion"
        )
    if not _products_matching(question, bank):
        field = "product" if question.product else "currency"
        raise InvalidInput(_no_such_product(question, bank), field=f"question.{field}")
    if question.deposit_id and question.currency not in (None, held[question.deposit_id].currency):
        raise InvalidInput(
            f"The deposit {question.deposit_id} is in another currency.", field="question.currency"
        )


def _refuse_mixed_terms(question: RenewInstruction) -> None:
    if question.rest_for and (question.tenures or not 0 < len(question.parts) < MOST_OPTIONS):
        raise InvalidInput(
            f"Send rest_for with 1 to {MOST_OPTIONS - 1} parts, and no tenures.",
            field="question.rest_for",
        )
    if question.parts and not question.rest_for:
        if not question.goes_by_parts:
            raise InvalidInput(
                "Send parts, or amount and tenures, not both.", field="question.parts"
            )
        if question.portion:
            raise InvalidInput("A portion with parts needs rest_for.", field="question.portion")


def deposit_meant(question: Question, holdings: Holdings | None) -> Deposit | Clarification | None:
    """None for new money."""
    if holdings is None or question.intent in _NEVER_A_DEPOSIT:
        return None
    held = [each for each in holdings.deposits if question.currency in (None, each.currency)]
    if question.deposit_id:
        named = [each for each in held if each.id.casefold() == question.deposit_id.casefold()]
        if named and not question.portion:
            return named[0]
        if held and not named:
            return _which_deposit(held, f"I can't find a deposit {question.deposit_id}. ")
        held = named
    if question.portion and question.amount and held:
        # The amount describes the deposit. If it fits none, the portion of which sum is unknown.
        fitting = [each for each in held if question.amount in (each.principal, each.proceeds)]
        if not fitting:
            amount = format_money(question.amount, held[0].currency)
            return _which_deposit(held, f"I can't find a deposit of {amount}. ")
        held = fitting
    elif question.amount and question.intent not in _ABOUT_A_DEPOSIT:
        # Any sum is new money, but for exactly what one deposit is about to pay.
        paying = [each for each in held if each.proceeds == question.amount]
        return paying[0] if len(paying) == 1 else None
    if question.intent == "tax_question" and question.other_interest and not question.portion:
        return None
    held = [each for each in held if question.amount in (each.principal, each.proceeds)] or held
    return _which_deposit(held) if len(held) > 1 else next(iter(held), None)


def product_meant(
    question: Question, deposit: Deposit | None, holdings: Holdings | None, bank: Bank
) -> Product | Clarification:
    if deposit and (not question.product or question.intent == "break_early"):
        return bank.product(deposit.product)
    products = _products_matching(question, bank)
    products = [each for each in products if not deposit or each.currency == deposit.currency]
    if not products:
        missing = "product" if question.product else "currency"
        choices = (
            _product_choices(bank.products) if question.product else _currencies(bank.products)
        )
        return Clarification(
            question=f"{_no_such_product(question, bank)} Which do you mean?",
            missing=(missing,),
            choices=choices,
        )
    held = {each.currency for each in holdings.deposits} if holdings else set()
    products = [each for each in products if each.currency in held] or products
    if question.intent == "tax_question" and not question.amount:
        products = [each for each in products if each.tax == "india"] or products
    if len(currencies := _currencies(products)) > 1:
        return Clarification(
            question=f"Is that in {' or '.join(currencies)}?",
            missing=("currency",),
            choices=currencies,
        )
    return next((each for each in products if each.scheme == "callable"), products[0])


def _products_matching(question: Question, bank: Bank) -> list[Product]:
    """`product` is an id, or a scheme such as tax-saver."""
    products = [each for each in bank.products if question.currency in (None, each.currency)]
    if question.product is None:
        return products
    by_id = [each for each in products if each.id == question.product]
    return by_id or [each for each in products if each.scheme == question.product.replace("-", "_")]


def _no_such_product(question: Question, bank: Bank) -> str:
    asked = " ".join(filter(None, [question.currency, question.product]))
    offered = ", ".join(f"{each.id} ({each.currency})" for each in bank.products)
    return f"The bank has no {asked} deposit for this. It offers {offered}."


def _currencies(products: Sequence[Product]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.currency for each in products))


def _product_choices(products: Sequence[Product]) -> tuple[str, ...]:
    return tuple(f"{each.id}: {each.name}" for each in products)


def _which_deposit(deposits: Sequence[Deposit], preface: str = "") -> Clarification:
    return Clarification(
        question=f"{preface}Which deposit do you mean?",
        missing=("deposit_id",),
        choices=tuple(
            f"{each.id}: {format_money(each.principal, each.currency)}, "
            f"maturing on {day(each.matures_on)}"
            for each in deposits
        ),
    )
