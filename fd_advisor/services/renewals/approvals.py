"""An approver's decision, whether it comes through the API or as a Temporal signal."""

from pydantic import ValidationError
from sqlalchemy import Connection

from fd_advisor.adapters.store import audit, people
from fd_advisor.errors import AdvisorError, Conflict, Forbidden, InvalidInput, NewerMessage
from fd_advisor.messages.access import Role
from fd_advisor.messages.renewals import (
    DecideSignal,
    DecisionRequest,
    Progress,
    Refusal,
    SignalReceived,
    StoredRenewal,
)
from fd_advisor.renewals import lifecycle
from fd_advisor.renewals.renewal import Decision, Renewal
from fd_advisor.renewals.rules import name_key
from fd_advisor.services.actors import UNVERIFIED, Actor, Permission
from fd_advisor.services.ids import new_id
from fd_advisor.services.renewals.register import Register, existing
from fd_advisor.values import describe_errors


class MalformedSignal(InvalidInput):
    pass


class DirectSignalsOff(Forbidden):
    pass


class Approvals:
    def __init__(self, register: Register, *, direct_signals: bool) -> None:
        self._register = register
        self._record = register.record
        self._direct_signals = direct_signals

    def decide(
        self,
        actor: Actor,
        renewal_id: str,
        request: DecisionRequest,
        idempotency_key: str | None = None,
    ) -> Renewal:
        def decide(connection: Connection) -> StoredRenewal:
            renewal = existing(connection, renewal_id, lock=True)
            return StoredRenewal(
                renewal=self._decide(connection, actor, renewal, request, new_id("DE"))
            )

        actor.require(Permission.DECIDE)
        try:
            what = ("decide", renewal_id, request)
            return self._record.write_once(
                actor, idempotency_key, what, StoredRenewal, decide
            ).renewal
        except (Conflict, Forbidden, InvalidInput) as error:
            with self._record.database.writing() as connection:
                existing(connection, renewal_id, lock=True)
                refusal = _refusal(error, request.model_dump_json(), is_signal=False)
                key = self._register.next_key(connection, renewal_id)
                self._record.audit.append(
                    connection, renewal_id, "refuse_decision", refusal, key=key, actor=actor.name
                )
            raise

    def receive(self, signal: SignalReceived) -> Progress:
        """Whatever arrives, it is audited once, and only a valid decision changes anything."""
        with self._record.database.writing() as connection:
            renewal = existing(connection, signal.renewal_id, lock=True)
            if not audit.output_of(connection, renewal.id, "refuse_signal", signal.key):
                try:
                    renewal = self._take(connection, renewal, signal)
                except AdvisorError as error:
                    refusal = _refusal(error, signal.payload, is_signal=True)
                    self._record.audit.append(
                        connection,
                        renewal.id,
                        "refuse_signal",
                        refusal,
                        key=signal.key,
                        actor=UNVERIFIED,
                    )
        return self._register.progress(renewal)

    def _take(self, connection: Connection, renewal: Renewal, signal: SignalReceived) -> Renewal:
        if signal.name != "decide":
            raise MalformedSignal("The only signal that a person may send is decide.")
        try:
            request = DecideSignal.model_validate_json(signal.payload)
        except ValidationError as error:
            raise MalformedSignal("; ".join(describe_errors(error.errors()))) from None
        except NewerMessage:  # One of ours would have been held, so a person typed this version.
            raise MalformedSignal("schema_version: there is no such version") from None
        for each in renewal.decisions:
            echoes = (each.id, each.decision, each.approver) == (
                request.receipt,
                request.decision,
                request.approver,
            )
            if echoes or each.id == signal.key:
                return renewal
        if not self._direct_signals:
            raise DirectSignalsOff("This deployment takes decisions only through its API.")
        actor = Actor(request.approver, frozenset({Role.APPROVER}), is_verified=False)
        return self._decide(connection, actor, renewal, request, signal.key)

    def _decide(
        self,
        connection: Connection,
        actor: Actor,
        before: Renewal,
        request: DecisionRequest,
        decision_id: str,
    ) -> Renewal:
        said = {name: getattr(request, name) for name in ("decision", "terms_hash", "reason")}
        decision = Decision(
            **said,
            id=decision_id,
            approver=actor.name,
            aliases=tuple(sorted(people.names_of(connection, actor.name) - {name_key(actor.name)})),
            identity_verified=actor.is_verified,
            at=self._record.clock.now(),
        )
        after = lifecycle.with_decision(before, decision, self._register.rules(connection))
        signal = DecideSignal(**said, approver=actor.name, receipt=decision_id)
        return self._register.store(connection, before, after, request.decision, actor, signal)


def _refusal(error: AdvisorError, received: str, *, is_signal: bool) -> Refusal:
    return Refusal(
        code=error.code, message=error.message, identity_verified=not is_signal, received=received
    )
