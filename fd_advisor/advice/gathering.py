"""The pricing steps that a job runs as activities, composed for everything else."""

from fd_advisor.advice.calculation import calculate
from fd_advisor.advice.citations import clauses_of
from fd_advisor.advice.evidence import Evidence
from fd_advisor.advice.planned_options import PlannedOptions
from fd_advisor.advice.pricing.eligibility import eligibility_of
from fd_advisor.advice.pricing.rates import look_up_rates
from fd_advisor.catalog.model import Sources


def gather_evidence(brief: PlannedOptions, sources: Sources) -> Evidence:
    case = brief.case
    rates = [look_up_rates(case, plan, brief.horizon, sources) for plan in brief.plans]
    return calculate(
        brief, rates, eligibility_of(case, sources), clauses_of(case, sources), sources
    )
