"""Finding jobs and renewals, and one job's timeline."""

from fastapi import APIRouter, Response

from api.console import labels
from api.console.page_context import REFUSALS, CurrentPage, PageContext, needs
from api.console.rendering import redirect
from api.context import PathId
from fd_advisor.access.actors import Permission
from fd_advisor.backoffice.store.case_search import JOBS_SEARCHED_FOR_WORDS
from fd_advisor.platform.errors import AdvisorError

router = APIRouter()


@router.get("/jobs")
def find_jobs(context: CurrentPage) -> Response:
    typed = context.typed
    found = context.console.cases.find_jobs(
        context.actor,
        typed.search("q"),
        typed.choice("phase", labels.PHASES),
        typed.day("until"),
        typed.identifier("after"),
    )
    return context.page("jobs.html", found=found, searched_for_words=JOBS_SEARCHED_FOR_WORDS)


@router.get("/renewals")
def find_renewals(context: CurrentPage) -> Response:
    typed = context.typed
    state, cursor = typed.choice("state", labels.STATES), typed.identifier("after")
    found = context.console.cases.find_renewals(context.actor, typed.search("q"), state, cursor)
    return context.page("renewals.html", found=found)


@router.get("/jobs/{job_id}")
def show_job(job_id: PathId, context: CurrentPage) -> Response:
    return _job_page(context, job_id)


@router.post("/jobs/{job_id}/retry", dependencies=needs(Permission.ASK))
def retry_job(job_id: PathId, context: CurrentPage) -> Response:
    try:
        return redirect(f"/advice/{context.console.cases.retry(context.actor, job_id).id}")
    except REFUSALS as refusal:
        return _job_page(context, job_id, refusal)


@router.post("/jobs/{job_id}/cancel", dependencies=needs(Permission.ASK))
def cancel_job(job_id: PathId, context: CurrentPage) -> Response:
    try:
        context.services.jobs.cancel(context.actor, job_id)
    except REFUSALS as refusal:
        return _job_page(context, job_id, refusal)
    return redirect(f"/jobs/{job_id}")


def _job_page(context: PageContext, job_id: str, refusal: AdvisorError | None = None) -> Response:
    file = context.console.cases.job_file(context.actor, job_id)
    history_url = context.app.job_history_url(file.job)
    return context.page("job.html", refusal, file=file, history_url=history_url)
