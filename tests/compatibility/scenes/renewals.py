"""The paths of Renewal. It goes last, since it puts the clock forward."""

from decimal import Decimal

from fd_advisor.platform.errors import Conflict
from tests.compatibility.scenes.helpers import failing_once, marks, passes
from tests.support.campaigns import add_deposit
from tests.support.cards import publish_card
from tests.support.renewing import change_deposit, change_rules
from tests.support.waiting import eventually

_NEEDS_APPROVAL = {"principal": Decimal(75000), "proceeds": Decimal(80000)}


def play(desk, time):
    _decided(desk)
    _ahead_of_maturity(desk, time)
    _on_new_terms(desk, time)
    _unanswered(desk)
    _continued(desk)


def _renew(desk, name, in_days=0, **fields):
    add_deposit(desk.bank.services, name, in_days=in_days, **_NEEDS_APPROVAL | fields)
    renewal = desk.renew(f"C-{name}")
    passes(desk.bank, _id(renewal), "read_renewal")
    return renewal


def _id(renewal):
    return f"renewal-{renewal['id']}"


def _ends(desk, renewal, state):
    desk.reaches(renewal, state)
    passes(desk.bank, _id(renewal), "completed")


def _decided(desk):
    approved = _renew(desk, "APPROVED")
    desk.signal(approved, "not a decision")
    passes(desk.bank, _id(approved), "receive_signal")
    desk.decide(approved, terms_hash="other terms")
    desk.decide(approved)
    _ends(desk, approved, "booked")

    rejected = _renew(desk, "REJECTED")
    desk.decide(rejected, "reject", reason="The signature differs.")
    _ends(desk, rejected, "rejected")

    pledged = _renew(desk, "PLEDGED")
    change_deposit(desk.bank.services, "PLEDGED", pledged=True)
    desk.decide(pledged)
    _ends(desk, pledged, "failed")

    paused = _renew(desk, "PAUSED")
    with failing_once(desk.bank.services.renewal_progress, "reprice", Conflict("On purpose.")):
        desk.decide(paused)
        passes(desk.bank, _id(paused), "activity_task_failed")
    desk.signal(paused, name="wake")
    _ends(desk, paused, "booked")


def _ahead_of_maturity(desk, time):
    kept, cancelled = (_renew(desk, name, in_days=2) for name in ("KEPT", "CANCELLED"))
    for renewal in (kept, cancelled):
        desk.decide(renewal)
        desk.once(renewal, lambda each: each["lodged"] == "yes")
    desk.cancel(cancelled)
    _ends(desk, cancelled, "cancelled")
    time.skip(days=3)
    _ends(desk, kept, "booked")


def _on_new_terms(desk, time):
    agreed, ignored = _renew(desk, "AGREED"), _renew(desk, "IGNORED")
    publish_card(desk.bank.services, "usd-deposit", {"1 year": "6", "2 years": "6.1"})
    for renewal in (agreed, ignored):
        desk.decide(renewal)
        passes(desk.bank, _id(renewal), "phase:awaiting_consent")
    desk.consent(desk.now(agreed)).raise_for_status()
    desk.decide(desk.now(agreed))
    _ends(desk, agreed, "booked")
    time.skip(days=8)
    _ends(desk, ignored, "expired")


def _unanswered(desk):
    """On real timers. Where the machine is slow, an expiry overtakes the reminders."""
    for seconds in (1, 3, 9):
        waits = ("remind_after", "escalate_after", "approval_expires_after")
        change_rules(desk.bank.services, **{w: f"{n * seconds}s" for n, w in enumerate(waits, 1)})
        renewal = _renew(desk, f"UNANSWERED-{seconds}")
        _ends(desk, renewal, "expired")
        if {"remind", "escalate", "timer_fired"} <= set(marks(desk.bank, _id(renewal))):
            break
    change_rules(desk.bank.services)


def _continued(desk):
    """Its second run is left open, waiting for approval."""
    bank, renewal = desk.bank, _renew(desk, "WAITING", in_days=20)
    first_run = bank.describe(_id(renewal)).run_id

    def woken_into_a_new_run():
        bank.background.run(bank.workflow(_id(renewal)).signal("wake"))
        return bank.describe(_id(renewal)).run_id != first_run

    eventually(woken_into_a_new_run, "a second run")
    passes(bank, _id(renewal), "timer_started")
