"""Finding jobs and renewals, and one job's timeline."""

from fastapi import APIRouter, Response

from api.console import labels
from api.console.rendering import redirect
from api.console.visit import REFUSALS, Visit, Visitor, needs
from api.context import PathId
from fd_advisor.adapters.store.case_search import JOBS_SEARCHED_FOR_WORDS
from fd_advisor.errors import AdvisorError
from fd_advisor.services.actors import Permission

router = APIRouter()


@router.get("/jobs")
def find_jobs(visit: Visitor) -> Response:
    typed = visit.typed
    found = visit.console.cases.find_jobs(
        visit.actor,
        typed.search("q"),
        typed.choice("phase", labels.PHASES),
        typed.day("until"),
        typed.identifier("after"),
    )
    return visit.page("jobs.html", found=found, searched_for_words=JOBS_SEARCHED_FOR_WORDS)


@router.get("/renewals")
def find_renewals(visit: Visitor) -> Response:
    typed = visit.typed
    state, cursor = typed.choice("state", labels.STATES), typed.identifier("after")
    found = visit.console.cases.find_renewals(visit.actor, typed.search("q"), state, cursor)
    return visit.page("renewals.html", found=found)


@router.get("/jobs/{job_id}")
def show_job(job_id: PathId, visit: Visitor) -> Response:
    return _job_page(visit, job_id)


@router.post("/jobs/{job_id}/retry", dependencies=needs(Permission.ASK))
def retry_job(job_id: PathId, visit: Visitor) -> Response:
    try:
        return redirect(f"/advice/{visit.console.cases.retry(visit.actor, job_id).id}")
    except REFUSALS as refusal:
        return _job_page(visit, job_id, refusal)


@router.post("/jobs/{job_id}/cancel", dependencies=needs(Permission.ASK))
def cancel_job(job_id: PathId, visit: Visitor) -> Response:
    try:
        visit.services.jobs.cancel(visit.actor, job_id)
    except REFUSALS as refusal:
        return _job_page(visit, job_id, refusal)
    return redirect(f"/jobs/{job_id}")


def _job_page(visit: Visit, job_id: str, refusal: AdvisorError | None = None) -> Response:
    file = visit.console.cases.job_file(visit.actor, job_id)
    history_url = visit.app.job_history_url(file.job)
    return visit.page("job.html", refusal, file=file, history_url=history_url)
