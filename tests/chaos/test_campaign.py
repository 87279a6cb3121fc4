"""A short fault campaign, and then each kind of fault planted in what it left behind."""

import json
from copy import deepcopy
from dataclasses import dataclass

import psycopg
import pytest

from tests.chaos import campaign, checker, report
from tests.chaos.cluster import Cluster
from tests.support.deployment import AUDIT_KEY

SHORT = campaign.Plan(jobs=60, renewals=12, clients=8, longest_outage=1)


@pytest.fixture(scope="module")
def cluster(background, temporal_cli, tmp_path_factory):
    with Cluster(background, temporal_cli, tmp_path_factory.mktemp("chaos")) as running:
        yield running


@pytest.fixture(scope="module")
def outcome(cluster):
    return campaign.run(cluster, SHORT)


def test_nothing_is_lost_wrong_out_of_order_or_booked_twice(outcome):
    assert outcome.problems == [], report.table(outcome)
    assert (len(outcome.record.jobs), len(outcome.record.renewals)) == (60, 12)
    assert all(outcome.strikes[each] for each in ("worker", "API", "Temporal", "database"))
    assert outcome.bank_faults
    assert outcome.model_faults
    assert "| Bookings doubled | 0 |" in report.table(outcome)


@dataclass
class Evidence:
    """A copy to tamper with. The transaction is never committed."""

    sql: psycopg.Connection
    clients: dict
    bank: dict
    jobs: list
    renewals: list

    def change(self, table, row_id, **columns):
        assignments = ", ".join(f"{name} = %s" for name in columns)
        changing = f"UPDATE {table} SET {assignments} WHERE id = %s"
        assert self.sql.execute(changing, [*columns.values(), row_id]).rowcount == 1

    def answered(self):
        return next(job for job in self.jobs if job["answer"])

    def edit_renewal(self, **fields):
        renewal = next(r for r in self.renewals if r["state"] == "booked" and r["decisions"])
        self.change("renewals", renewal["id"], document=json.dumps({"renewal": renewal | fields}))


def a_job_is_gone(evidence):
    evidence.sql.execute("DELETE FROM jobs WHERE id = %s", [evidence.answered()["id"]])


def a_job_never_ended(evidence):
    evidence.change("jobs", evidence.answered()["id"], phase="writing", answer=None, ended_at=None)


def a_retry_made_a_second_job(evidence):
    evidence.clients["jobs"].pop()


def tax_is_a_cent_out(evidence):
    job = evidence.answered()
    option = job["answer"]["options"][0]
    option["tax"] = option["tax"][:-1] + str((int(option["tax"][-1]) + 1) % 10)
    evidence.change("jobs", job["id"], answer=json.dumps({"answer": job["answer"]}))


def a_job_overlapped_the_next(evidence):
    second = next(job for job in evidence.jobs if job["number"] == 2)
    place = (second["conversation_id"], 1)
    first = next(job for job in evidence.jobs if (job["conversation_id"], job["number"]) == place)
    evidence.change("jobs", first["id"], ended_at=second["ended_at"])


def the_bank_booked_twice(evidence):
    evidence.bank["bookings"].append(evidence.bank["bookings"][0])


def nobody_approved(evidence):
    evidence.edit_renewal(decisions=[])


def nobody_consented(evidence):
    evidence.edit_renewal(consents=[])


def the_bank_has_no_such_booking(evidence):
    evidence.bank["bookings"].pop()


def an_entry_was_edited(evidence):
    evidence.sql.execute("UPDATE audit_entries SET actor = 'someone' WHERE step = 'approve'")


def a_chain_lost_its_end(evidence):
    removing = "DELETE FROM audit_entries WHERE step = 'finish_job' AND case_id = %s"
    evidence.sql.execute(removing, [evidence.answered()["id"]])


PLANTED = {
    a_job_is_gone: "lost",
    a_job_never_ended: "lost",
    a_retry_made_a_second_job: "doubled",
    tax_is_a_cent_out: "wrong figure",
    a_job_overlapped_the_next: "out of order",
    the_bank_booked_twice: "booked twice",
    nobody_approved: "unapproved",
    nobody_consented: "unapproved",
    the_bank_has_no_such_booking: "disagreement",
    an_entry_was_edited: "broken chain",
    a_chain_lost_its_end: "broken chain",
}


@pytest.mark.parametrize("plant", PLANTED, ids=lambda plant: plant.__name__)
def test_the_checker_finds_a_planted_fault(cluster, outcome, plant):
    record = deepcopy(outcome.record)
    logs = deepcopy(outcome.clients_log), deepcopy(outcome.bank_log)
    with psycopg.connect(cluster.database_url) as sql, sql.transaction(force_rollback=True):
        sql.execute("SET LOCAL session_replication_role = replica")  # No trigger objects.
        plant(Evidence(sql, *logs, [*record.jobs.values()], [*record.renewals.values()]))
        found = {kind for kind, _ in checker.check(sql, *logs, AUDIT_KEY)}
    assert PLANTED[plant] in found


def test_every_kind_of_finding_is_planted():
    assert set(PLANTED.values()) == set(checker.KINDS)
