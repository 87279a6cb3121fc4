"""One renewal: from consent, through approval and maturity, to exactly one booking or none.

The renewal's state is in SQL. This workflow keeps its time and takes its steps, so it can be
stopped and started again at any point without a step being lost or taken twice.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.common import RawValue, RetryPolicy
from temporalio.exceptions import ActivityError, is_cancelled_exception

from workflows.search import PHASE
from workflows.steps import UNTIL_DONE, StepFailed, quick_step

with workflow.unsafe.imports_passed_through():
    from activities.renewal import RenewalActivities as Do
    from fd_advisor.messages.renewals import Progress, RenewalRef, SignalReceived
    from fd_advisor.renewals.renewal import LIVE, State

_LONGEST_SIGNAL = 10_000
_LONGEST_DETAIL = 500
# A call that outlasts this may overlap its own retry, which the idempotency key makes harmless.
_CORE_CALL_TIMEOUT = timedelta(seconds=15)
_A_FEW_TIMES = RetryPolicy(initial_interval=timedelta(milliseconds=500), maximum_attempts=4)
_PAUSE_AFTER_FAILING = 30  # Seconds.
_LONGEST_PAUSE = 900


def renewal_workflow_id(renewal_id: str) -> str:
    return f"renewal-{renewal_id}"


@workflow.defn(name="Renewal")
class RenewalWorkflow:
    @workflow.init
    def __init__(self, ref: RenewalRef) -> None:
        self._ref = ref
        self._woken = False
        self._signals: list[SignalReceived] = []
        self._refusal: str | None = None
        self._shown: tuple[State, str] | None = None

    @workflow.run
    async def run(self, ref: RenewalRef) -> State:
        renewal = await self._catch_up()
        while renewal.state in LIVE or renewal.task or self._signals:
            if await self._news_within(renewal.due_in_seconds if renewal.task else None):
                renewal = await self._catch_up()
            else:
                renewal = await self._take_next_step(renewal)
            self._continue_as_new_if_due()
        return renewal.state

    async def _take_next_step(self, renewal: Progress) -> Progress:
        match renewal.task:
            case "remind":
                return await self._step(Do.remind, "Remind whoever is awaited")
            case "escalate":
                return await self._step(Do.escalate, "Escalate the approval")
            case "expire":
                return await self._step(Do.expire, "End the wait")
            case "lodge":
                return await self._step(Do.lodge_instruction, "Ask the core not to auto-renew")
            case "reprice":
                return await self._step(
                    Do.reprice_at_maturity, "Read the deposit and price it again"
                )
            case "book":
                return await self._step(
                    Do.book, "Book it, asking until the core answers", UNTIL_DONE
                )
            case "withdraw":
                return await self._step(
                    Do.withdraw_instruction, "Hand the deposit back to the core"
                )
            case None:
                return await self._catch_up()

    @workflow.signal
    def wake(self) -> None:
        self._woken = True

    @workflow.signal(dynamic=True)
    def decide(self, name: str, arguments: Sequence[RawValue]) -> None:
        """`decide`, and any misspelling of it. A typed handler would drop what it can't decode."""
        sent = b" ".join(argument.payload.data for argument in arguments)[:_LONGEST_SIGNAL]
        self._signals.append(
            SignalReceived(
                renewal_id=self._ref.renewal_id,
                key=f"signal-{workflow.uuid4()}",
                name=name,
                payload=sent.decode(errors="replace"),
            )
        )

    async def _catch_up(self) -> Progress:
        pause = _PAUSE_AFTER_FAILING
        while True:
            self._woken = False  # Cleared before the read, so that a later wake is never missed.
            while self._signals:
                await self._take(self._signals.pop(0))
            try:
                return self._show(
                    await quick_step(Do.read_renewal, self._ref, "Read the renewal", UNTIL_DONE)
                )
            except StepFailed as failure:
                why = _as_code(f"{failure.code}: {failure.reason}")
                workflow.set_current_details(f"The renewal cannot be read, so it waits.\n\n{why}")
            await self._news_within(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)
            self._continue_as_new_if_due()

    async def _take(self, signal: SignalReceived) -> None:
        try:
            taken = await quick_step(Do.receive_signal, signal, "Take a decision", UNTIL_DONE)
            self._refusal = taken.refusal
        except StepFailed as failure:
            self._refusal = f"{failure.code}: {failure.reason} Send it again."

    def _continue_as_new_if_due(self) -> None:
        if workflow.info().is_continue_as_new_suggested() and not self._signals:
            workflow.continue_as_new(self._ref)

    async def _news_within(self, seconds: float | None) -> bool:
        def news() -> bool:
            return self._woken or bool(self._signals)

        if seconds != 0:
            with suppress(TimeoutError):
                await workflow.wait_condition(news, timeout=seconds, timeout_summary="Next step")
        return news()

    async def _step(
        self,
        step: Callable[[Any, RenewalRef], Progress],
        summary: str,
        retry: RetryPolicy = _A_FEW_TIMES,
    ) -> Progress:
        """No failure ends a renewal. It pauses, takes any news, and tries what is then due."""
        try:
            progress: Progress = await workflow.execute_activity_method(
                step,
                self._ref,
                summary=summary,
                start_to_close_timeout=_CORE_CALL_TIMEOUT,
                retry_policy=retry,
            )
        except ActivityError as error:
            if is_cancelled_exception(error):
                raise
            await self._news_within(_PAUSE_AFTER_FAILING)
            return await self._catch_up()
        return self._show(progress)

    def _show(self, renewal: Progress) -> Progress:
        if self._shown != (renewal.state, renewal.terms_hash):
            self._shown = (renewal.state, renewal.terms_hash)
            workflow.upsert_search_attributes([PHASE.value_set(renewal.state.value)])
        details = [f"State: **{renewal.state}**"]
        if renewal.state is State.AWAITING_APPROVAL:
            details += [
                "Waiting for the signal `decide`. This prints its input:",
                f"    fd-advisor approvals sign {self._ref.renewal_id} "
                f"--terms-hash {renewal.terms_hash}",
            ]
        if self._refusal:
            details += ["**The last signal was refused.**", _as_code(self._refusal)]
        workflow.set_current_details("\n\n".join(details))
        return renewal


def _as_code(text: str) -> str:
    """One indented line, so that nothing from a signal is read as Markdown."""
    return f"    {' '.join(text.split())[:_LONGEST_DETAIL]}"
