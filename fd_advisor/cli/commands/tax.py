"""fd-advisor tax: Indian income tax on a taxable income, with its working."""

from decimal import Decimal
from typing import Annotated, Any

from fd_advisor.cli.output import AsJson, print_json
from fd_advisor.cli.tax_options import (
    AgeOption,
    HolderOption,
    OtherInterestOption,
    RegimeOption,
    ResidencyOption,
    YearOption,
    birth_date_for,
    chosen_year,
    cited,
    json_percent,
    json_rupees,
    notes_on,
    print_notes,
    rupees_option,
)
from fd_advisor.deposits.money import format_money
from fd_advisor.platform.errors import InvalidInput
from fd_advisor.platform.values import ZERO
from fd_advisor.tax.citations import citation_ids
from fd_advisor.tax.income_tax import Assessment, Slice, assess, slices, topics_behind
from fd_advisor.tax.liability import YearTax, tax_on_interest
from fd_advisor.tax.payer import Taxpayer
from fd_advisor.tax.rules import installed_rules
from fd_advisor.tax.status import tax_status_of
from fd_advisor.tax.wording import percent, rupees
from fd_advisor.tax.year_rules import RegimeRules

Row = tuple[str, Decimal]


def command(
    income: Annotated[Decimal, rupees_option("The year's taxable income, after deductions.")],
    year: YearOption = None,
    regime: RegimeOption = "new",
    age: AgeOption = None,
    residency: ResidencyOption = "resident",
    holder: HolderOption = "individual",
    interest: Annotated[
        Decimal | None, rupees_option("Also show the tax that this much more interest would add.")
    ] = None,
    other_interest: OtherInterestOption = None,
    as_json: AsJson = False,
) -> None:
    """Work out Indian income tax on a taxable income."""
    if other_interest is not None and interest is None:
        raise InvalidInput(
            "--other-interest needs --interest; --income already includes it",
            field="other_interest",
        )
    book, tax_year = installed_rules(), chosen_year(year)
    rules = book.for_year(tax_year)
    payer = Taxpayer(
        holder_type=holder,
        residency=residency,
        birth_date=birth_date_for(age, tax_year),
        income=income,
        regime=regime,
        other_interest=other_interest or ZERO,
    )
    status = tax_status_of(payer, tax_year, rules)
    assessment = assess(income, status, rules)
    slabs = list(slices(assessment.income, rules.regime(regime).slabs_for(status.age_band)))
    added = None if interest is None else tax_on_interest(interest, tax_year, payer, "india", book)

    sections = citation_ids(rules.year, topics_behind(status, assessment))
    citations = cited(sections + (added.sections if added else ()), book)
    notes = notes_on(tax_year, book, age_unknown=age is None and status.gets_rebate)
    if added and added.costs_rebate:
        notes.append("This interest costs some or all of the rebate.")

    if as_json:
        print_json(
            {
                "tax": json_rupees(assessment.tax),
                "year": tax_year.label,
                "regime": regime,
                "age_band": status.age_band,
                "working": _working_json(assessment, slabs),
                "on_interest": _added_json(added) if added else None,
                "rules_year": rules.year,
                "rules_assumed": rules.year != tax_year.label,
                "rules_version": book.version,
                "notes": notes,
                "citations": citations,
            }
        )
        return
    print(f"Income tax for {tax_year.label} on {rupees(assessment.income)}, {regime} regime\n")
    rows = _working_rows(assessment, slabs, rules.regime(regime), rules.cess)
    rows.append((f"Tax, to the nearest {rupees(rules.round_to)}", assessment.tax))
    if added and interest is not None:
        rows += _added_rows(added, interest)
    _print_rows(rows)
    print_notes(notes, citations)


def _working_json(assessment: Assessment, slabs: list[Slice]) -> dict[str, Any]:
    return {
        "taxable_income": json_rupees(assessment.income),
        "slabs": [
            {
                "above": json_rupees(slab.above),
                "up_to": json_rupees(slab.up_to),
                "rate": json_percent(slab.rate),
                "tax": json_rupees(slab.tax),
            }
            for slab in slabs
        ],
        "slab_tax": json_rupees(assessment.slab_tax),
        "rebate": json_rupees(assessment.rebate),
        "surcharge_rate": json_percent(assessment.surcharge_rate),
        "surcharge": json_rupees(assessment.surcharge),
        "surcharge_relief": json_rupees(assessment.surcharge_relief),
        "cess": json_rupees(assessment.cess),
    }


def _added_json(added: YearTax) -> dict[str, Any]:
    return {
        "tax": json_rupees(added.tax),
        "basis": added.basis,
        "senior_deduction": json_rupees(added.senior_deduction),
        "costs_rebate": added.costs_rebate,
    }


def _working_rows(
    assessment: Assessment, slabs: list[Slice], regime: RegimeRules, cess: Decimal
) -> list[Row]:
    rows = [
        (f"{percent(slab.rate)} from {rupees(slab.above)} to {rupees(slab.up_to)}", slab.tax)
        for slab in slabs
    ]
    tapered = assessment.income > regime.rebate.income_limit
    steps = [
        ("Rebate, as marginal relief" if tapered else "Rebate", -assessment.rebate),
        (f"Surcharge at {percent(assessment.surcharge_rate)}", assessment.surcharge),
        ("Marginal relief on the surcharge", -assessment.surcharge_relief),
        (f"Cess at {percent(cess)}", assessment.cess),
    ]
    return rows + [(label, amount) for label, amount in steps if amount]


def _added_rows(added: YearTax, interest: Decimal) -> list[Row]:
    rows = [(f"Further tax on {rupees(interest)} of interest", added.tax or ZERO)]
    if added.senior_deduction:
        rows.append(("Interest covered by the senior deduction", added.senior_deduction))
    return rows


def _print_rows(rows: list[Row]) -> None:
    cells = [(label, format_money(amount, "INR")) for label, amount in rows]
    width = max(len(label) for label, _ in cells) + max(len(amount) for _, amount in cells) + 3
    for label, amount in cells:
        print(f"  {label}{amount:>{width - len(label)}}")
