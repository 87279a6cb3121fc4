"""A campaign's figures, as the table of docs/reliability.md."""

from collections import Counter

from tests.chaos.checker import KINDS

_KILLED = ("worker", "API", "Temporal", "database")


def table(outcome):
    lines = [f"| {name} | {value} |" for name, value in _rows(outcome).items()]
    return "\n".join(["| Figure | Result |", "|---|---|", *lines])


def _rows(outcome):
    plan, record, strikes = outcome.plan, outcome.record, outcome.strikes
    steps = Counter(entry["step"] for entries in record.audit.values() for entry in entries)
    phases = Counter(job["phase"].replace("_", " ") for job in record.jobs.values())
    states = Counter(each["state"].replace("_", " ") for each in record.renewals.values())
    conversations = Counter(job["conversation_id"] for job in record.jobs.values())
    shared = [count for count in conversations.values() if count > 1]
    cancels = Counter(
        "cancel won" if "cancel" in each["confirmed"] else "booking won"
        for each in outcome.clients_log["renewals"]
        if each["story"] == "cancel races booking"
    )
    waits = sorted(
        (job["ended_at"] - job["accepted_at"]).total_seconds()
        for job in record.jobs.values()
        if job["ended_at"]
    )
    found = Counter(kind for kind, _ in outcome.findings)
    return {
        "Run": f"seed {plan.seed}, {plan.clients} clients, outages of up to "
        f"{plan.longest_outage:g} s, {outcome.seconds:,.0f} s in all",
        "Jobs accepted": _counted(phases),
        "Jobs that shared a conversation": f"{sum(shared):,}, in {len(shared):,} conversations",
        "Renewals accepted": _counted(states),
        "Cancels that raced a booking": _counted(cancels),
        "Kills": _counted({name: strikes[name] for name in _KILLED}),
        "Outages begun between a booking and its reply": strikes["at a booking"],
        "Bank faults": _counted(outcome.bank_faults + Counter(outage=strikes["bank"])),
        "Model faults": _counted(outcome.model_faults + Counter(outage=strikes["model"])),
        "Requests that clients retried": _counted(outcome.retries),
        "Bookings in the bank's log": len(outcome.bank_log["bookings"]),
        "Bookings whose outcome was unknown for a time": steps["booking_outcome_unknown"],
        "Longest time from acceptance to a job's end": f"{max(waits, default=0):.0f} s",
        "Audit entries checked": f"{steps.total():,}, in {len(record.audit):,} chains",
        "Jobs that ended as named failures": _counted(outcome.failures),
        "Processes that ended by themselves": outcome.crashes,
        **{label: found[kind] for kind, label in KINDS.items()},
    }


def _counted(counts):
    parts = ", ".join(f"{name} ({count:,})" for name, count in Counter(counts).most_common())
    return f"{sum(counts.values()):,}: {parts}" if parts else "0"
