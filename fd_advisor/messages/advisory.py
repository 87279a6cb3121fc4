"""What the steps of the Advisory workflow take and return."""

from datetime import date
from typing import ClassVar, Literal

from fd_advisor.advice.answer import Answer, Citation
from fd_advisor.advice.brief import Brief
from fd_advisor.advice.case import Case
from fd_advisor.advice.evidence import Evidence
from fd_advisor.advice.plan import Plan
from fd_advisor.advice.policy_answer import PolicyAnswer
from fd_advisor.advice.pricing.eligibility import Eligibility
from fd_advisor.advice.pricing.rates import OptionRates
from fd_advisor.advice.question import Clarification, Earlier, Question, Reading
from fd_advisor.advice.writing.draft import Draft, without_prose
from fd_advisor.messages.jobs import JobRef
from fd_advisor.messages.message import Message, version
from fd_advisor.values import Value


class Pins(Value):
    """Fixed when a job starts, so that nothing published meanwhile can split its answer."""

    today: date
    catalog_revision: int
    """Fixes the version of the bank file and of every card and policy."""
    bank_file: int
    tax_rules: str


class Step(JobRef):
    pins: Pins


class ModelPlan(Value):
    """The model settings, as a workflow may not read them for itself."""

    fast: str
    strong: str
    resting: tuple[str, ...]
    """Models that failed lately, and are not waited for."""
    reading: Literal["simple", "hard"] | None
    """None when there is nothing for a model to read."""
    task_queue: str
    timeout_seconds: float
    budget_seconds: float


class VersionsPinned(Message):
    pins: Pins
    models: ModelPlan | None = None


class ReadQuestion(Step):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    by_model: Reading | None = None


class QuestionRead(Message):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    reading: Reading
    agrees: bool | None = None
    """Set when the message is a plain yes or no to the terms that were just stated."""


class ActOnReply(Step):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    reading: Reading
    agrees: bool


class PlanOptions(Step):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    reading: Reading


class OptionsPlanned(Message):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    outcome: Brief | Clarification


class LookUpRates(Step):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    case: Case
    plan: Plan
    horizon: date


class RatesFound(Message):
    rates: OptionRates


class CheckEligibility(Step):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    case: Case


class EligibilityChecked(Message):
    eligibility: Eligibility


class FetchClauses(Step):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    case: Case


class ClausesFetched(Message):
    clauses: tuple[Citation, ...]


class SearchPolicies(Step):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    question: Question
    wording: str


class PoliciesSearched(Message):
    found: PolicyAnswer


class CalculateTax(Step):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    brief: Brief
    rates: tuple[OptionRates, ...]
    eligibility: Eligibility
    clauses: tuple[Citation, ...]
    policy: PolicyAnswer | None = None


class TaxCalculated(Message):
    evidence: Evidence


class StateTerms(Step):
    evidence: Evidence


class TermsStated(Message):
    evidence: Evidence


class WriteAnswer(Step):
    evidence: Evidence


class AnswerDrafted(Message):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: without_prose}

    draft: Draft


class CheckCitations(Step):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: without_prose}

    brief: Brief
    evidence: Evidence
    draft: Draft


class AnswerChecked(Message):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    answer: Answer


class FinishJob(Step):
    """Carries no answer: only the one that the check recorded can be delivered."""

    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    so_far: Earlier


class QuestionBack(Message):
    clarification: Clarification


class AskCustomer(Step):
    schema_version: int = version(2)
    upgrades: ClassVar = {1: dict}

    so_far: Earlier
    clarification: Clarification
