"""From a question to the plans worth pricing, or to the one thing that must be asked first."""

from fd_advisor.advice.evidence import Finding
from fd_advisor.advice.intent import intent_of
from fd_advisor.advice.planned_options import PlannedOptions
from fd_advisor.advice.planning.intake import case_for
from fd_advisor.advice.planning.notices import CannotPrice
from fd_advisor.advice.planning.planner import Planner
from fd_advisor.advice.question import Clarification, Reading
from fd_advisor.catalog.model import NoRateCard, Sources
from fd_advisor.deposits.customer import Holdings
from fd_advisor.tax.status import HolderNotCovered


def plan_options(
    reading: Reading, holdings: Holdings | None, sources: Sources
) -> PlannedOptions | Clarification:
    case = reading.doubt or case_for(reading.question, holdings, sources)
    if isinstance(case, Clarification):
        return case
    intent = intent_of(case.question)
    if not intent.is_priced:
        return PlannedOptions.unpriced(case, intent.notices(case))
    try:
        return intent.plan(Planner(case, sources))
    except CannotPrice as refusal:
        return PlannedOptions.unpriced(case, [refusal.notice])
    except (HolderNotCovered, NoRateCard) as refusal:
        return PlannedOptions.unpriced(
            case, [Finding(key="refusal", text=f"{refusal.message.rstrip('.')}.")]
        )
