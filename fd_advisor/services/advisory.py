"""The steps of a job. Each computes a value, validates it, and writes it to the audit once."""

from typing import TypeVar

from sqlalchemy import Connection

from fd_advisor.adapters import metrics
from fd_advisor.adapters.store import audit, catalog, jobs
from fd_advisor.advice.advise import notice_alone
from fd_advisor.advice.calculation import calculate
from fd_advisor.advice.checking.draft import draft_problems
from fd_advisor.advice.checking.gate import checked_answer
from fd_advisor.advice.chosen_option import with_options_of
from fd_advisor.advice.consent import DECLINED, after_reply, reply_to_terms
from fd_advisor.advice.planning.briefing import plan_options
from fd_advisor.advice.planning.follow_up import completed_from
from fd_advisor.advice.policy_answer import with_policy_answer
from fd_advisor.advice.pricing.eligibility import eligibility_of
from fd_advisor.advice.pricing.rates import look_up_rates
from fd_advisor.advice.question import Earlier, Reading
from fd_advisor.advice.reading.reader import read_message
from fd_advisor.advice.sources.catalog import Sources
from fd_advisor.advice.sources.citations import clauses_of
from fd_advisor.advice.writing.template import draft_from_template
from fd_advisor.errors import Conflict
from fd_advisor.messages import advisory as steps
from fd_advisor.messages import models
from fd_advisor.messages.jobs import JobEnding, JobRef, Phase
from fd_advisor.messages.message import Message
from fd_advisor.services.customers import holdings_of
from fd_advisor.services.jobs import JobAlreadyEnded, announce_ending, existing_job
from fd_advisor.services.journal import keep
from fd_advisor.services.library import Library
from fd_advisor.services.model_routing import ModelRouting
from fd_advisor.services.model_work import enquiry_of
from fd_advisor.services.policy_search import PolicySearch
from fd_advisor.services.record import Record
from fd_advisor.services.renewals.confirmations import Confirmations
from fd_advisor.services.renewals.replies import why_not_taken
from fd_advisor.tax.rules import installed_rules

M = TypeVar("M", bound=Message)


class AnswerNotChecked(Conflict):
    pass


class CardWithdrawn(Conflict):
    pass


class Advisory:
    def __init__(
        self,
        record: Record,
        library: Library,
        policies: PolicySearch,
        confirmations: Confirmations,
        models: ModelRouting | None,
    ) -> None:
        self._confirmations = confirmations
        self._record = record
        self._library = library
        self._policies = policies
        self._models = models
        self._rules_are_stored = False

    def pin_versions(self, job: JobRef) -> steps.VersionsPinned:
        self._store_tax_rules()
        with self._record.database.reading() as connection:
            pins = self._library.pins_now(connection)
            step = steps.Step(job_id=job.job_id, pins=pins)
            plan = self._models.plan(enquiry_of(connection, step)) if self._models else None
        pinned = steps.VersionsPinned(pins=pins, models=plan)
        return self._keep(step, "pin_versions", pinned, Phase.READING)

    def read_question(self, step: steps.ReadQuestion) -> steps.QuestionRead:
        with self._record.database.reading() as connection:
            read = _read(connection, step)
        return self._keep(step, "read_question", read, Phase.READING)

    def plan_options(self, step: steps.PlanOptions) -> steps.OptionsPlanned:
        with self._record.database.reading() as connection:
            customer_id = jobs.customer_of(connection, step.job_id)
            holdings = holdings_of(connection, customer_id) if customer_id else None
        outcome = plan_options(step.reading, holdings, self._sources(step))
        planned = steps.OptionsPlanned(outcome=outcome)
        return self._keep(step, "plan_options", planned, Phase.RETRIEVING)

    def look_up_rates(self, step: steps.LookUpRates) -> steps.RatesFound:
        rates = look_up_rates(step.case, step.plan, step.horizon, self._sources(step))
        found = steps.RatesFound(rates=rates)
        return self._keep(step, "look_up_rates", found, Phase.RETRIEVING, key=step.plan.id)

    def check_eligibility(self, step: steps.CheckEligibility) -> steps.EligibilityChecked:
        eligibility = eligibility_of(step.case, self._sources(step))
        checked = steps.EligibilityChecked(eligibility=eligibility)
        return self._keep(step, "check_eligibility", checked, Phase.RETRIEVING)

    def fetch_clauses(self, step: steps.FetchClauses) -> steps.ClausesFetched:
        fetched = steps.ClausesFetched(clauses=clauses_of(step.case, self._sources(step)))
        return self._keep(step, "fetch_clauses", fetched, Phase.CALCULATING)

    def search_policies(self, step: steps.SearchPolicies) -> steps.PoliciesSearched:
        with self._record.database.reading() as connection:
            holdings = enquiry_of(connection, step).holdings
        found = self._policies.answer(step.question, holdings, self._sources(step), step.wording)
        searched = steps.PoliciesSearched(found=found)
        return self._keep(step, "search_policies", searched, Phase.RETRIEVING)

    def calculate_tax(self, step: steps.CalculateTax) -> steps.TaxCalculated:
        evidence = calculate(
            step.brief, step.rates, step.eligibility, step.clauses, self._sources(step)
        )
        calculated = steps.TaxCalculated(evidence=with_policy_answer(evidence, step.policy))
        return self._keep(step, "calculate_tax", calculated, Phase.WRITING)

    def state_terms(self, step: steps.StateTerms) -> steps.TermsStated:
        sources = self._sources(step)
        with self._record.database.reading() as connection:
            evidence = self._confirmations.with_terms(
                connection, step.job_id, step.evidence, sources
            )
        return self._keep(step, "state_terms", steps.TermsStated(evidence=evidence), Phase.WRITING)

    def write_answer(self, step: steps.WriteAnswer) -> steps.AnswerDrafted:
        drafted = steps.AnswerDrafted(draft=draft_from_template(step.evidence))
        return self._keep(step, "write_answer", drafted, Phase.CHECKING)

    def check_draft(self, step: models.CheckDraft) -> models.DraftJudged:
        """A model's draft is first written to the audit here, once it is known which kind it is."""
        if problems := draft_problems(step.draft, step.evidence):
            refused = models.RefusedDraft(draft=step.draft, problems=problems)
            kept = self._keep(step, "refused_draft", refused, Phase.WRITING, f"write.{step.number}")
            metrics.REFUSED_DRAFTS.inc()
            return models.DraftJudged(refused=kept)
        drafted = steps.AnswerDrafted(draft=step.draft)
        self._keep(step, "write_answer", drafted, Phase.CHECKING, f"write.{step.number}")
        return models.DraftJudged(refused=None)

    def record_fallback(self, step: models.RecordFallback) -> models.Fallback:
        metrics.FALLBACKS.labels(step.fallback.reason).inc()
        if self._models:
            for model in step.out_of_action:
                self._models.rest(model, step.retry_after if model == step.fallback.model else None)
        return keep(
            self._record, step, "fallback", step.fallback, None, f"{step.work}.{step.number}"
        )

    def check_citations(self, step: steps.CheckCitations) -> steps.AnswerChecked:
        answer = checked_answer(step.draft, step.evidence, step.brief, self._sources(step))
        checked = steps.AnswerChecked(answer=answer)
        return self._keep(step, "check_citations", checked, Phase.CHECKING)

    def finish_job(self, step: steps.FinishJob) -> JobEnding:
        with self._record.database.writing() as connection:
            recorded = audit.output_of(connection, step.job_id, "check_citations")
            if recorded is None:
                raise AnswerNotChecked("The job has no checked answer to finish with.")
            checked = steps.AnswerChecked.model_validate_json(recorded)
            for card in checked.answer.rate_cards:
                if not catalog.note_use(connection, step.job_id, card.product, card.version):
                    raise CardWithdrawn("The rate card was withdrawn while the job ran. Ask again.")
            so_far = with_options_of(checked.answer, step.so_far)
            return self._end(connection, step, so_far, "finish_job", Phase.FINISHED, answer=checked)

    def act_on_reply(self, step: steps.ActOnReply) -> JobEnding:
        """One transaction, so that a job which was cancelled or failed has started no renewal."""
        sources = self._sources(step)
        with self._record.database.writing() as connection:
            jobs.lock_if_unended(connection, step.job_id)
            job = existing_job(connection, step.job_id)
            if job.ended_at:
                return JobEnding(job_id=job.id, phase=job.phase)
            told, renewal_id = (
                self._confirmations.accept(connection, job) if step.agrees else (DECLINED, None)
            )
            brief, answer = notice_alone(step.reading.question, told, sources, renewal_id)
            checked = steps.AnswerChecked(answer=answer)
            planned = steps.OptionsPlanned(outcome=brief)
            for name, output in (("plan_options", planned), ("check_citations", checked)):
                self._record.audit.append(connection, job.id, name, output, versions=step.pins)
            so_far = after_reply(step.reading.question)
            return self._end(connection, step, so_far, "finish_job", Phase.FINISHED, answer=checked)

    def ask_customer(self, step: steps.AskCustomer) -> JobEnding:
        asking = steps.QuestionBack(clarification=step.clarification)
        with self._record.database.writing() as connection:
            return self._end(
                connection,
                step,
                step.so_far,
                "ask_customer",
                Phase.NEEDS_CLARIFICATION,
                clarification=asking,
            )

    def _keep(self, step: steps.Step, name: str, output: M, then: Phase, key: str = "") -> M:
        return keep(self._record, step, name, output, then, key)

    def _end(
        self,
        connection: Connection,
        step: steps.Step,
        so_far: Earlier,
        name: str,
        phase: Phase,
        **outcome: Message,
    ) -> JobEnding:
        ending = JobEnding(job_id=step.job_id, phase=phase)
        if jobs.end_if_unended(connection, step.job_id, phase, self._record.clock.now(), **outcome):
            jobs.remember(connection, step.job_id, so_far)
            self._record.audit.append(connection, step.job_id, name, ending, versions=step.pins)
            announce_ending(self._record, connection, step.job_id)
        elif existing_job(connection, step.job_id).phase is not phase:
            raise JobAlreadyEnded("The job has already ended.")
        return ending

    def _sources(self, step: steps.Step) -> Sources:
        if cached := self._library.cached_sources(step.pins):
            return cached
        with self._record.database.reading() as connection:
            return self._library.sources(connection, step.pins)

    def _store_tax_rules(self) -> None:
        """So that a worker of another release, or an auditor years on, can use the same rules."""
        if not self._rules_are_stored:
            with self._record.database.writing() as connection:
                catalog.keep_rules(connection, installed_rules())
            self._rules_are_stored = True


def _read(connection: Connection, step: steps.ReadQuestion) -> steps.QuestionRead:
    request, earlier = jobs.request_of(connection, step.job_id)
    if request.question:
        question = completed_from(earlier, request.question)
        return steps.QuestionRead(reading=Reading(question=question))
    text, today = request.message or "", step.pins.today
    if earlier and (reply := reply_to_terms(text, earlier)):
        # Any other yes, such as one sent too early, gets the terms again.
        is_clear = reply == "no" or (
            reply == "yes" and not why_not_taken(connection, existing_job(connection, step.job_id))
        )
        agrees = reply == "yes" if is_clear else None
        return steps.QuestionRead(reading=Reading(question=earlier.question), agrees=agrees)
    return steps.QuestionRead(reading=read_message(text, today, earlier, step.by_model))
