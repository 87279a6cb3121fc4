"""For load balancers. These need no key."""

from datetime import timedelta

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel
from temporalio.service import RPCError

from api.context import App
from api.problems import documented
from fd_advisor.runtime.write_probe import require_writable

router = APIRouter(tags=["Health"])


class Alive(BaseModel):
    alive: bool = True


class Readiness(BaseModel):
    database: bool = True
    temporal: bool
    bank_file: bool


@router.get("/healthz")
async def health() -> Alive:
    """The process is running."""
    return Alive()


@router.get("/readyz", responses=documented(503))
async def readiness(app: App) -> Readiness:
    """503 unless the database takes writes. While Temporal is down, jobs are accepted and kept."""
    await run_in_threadpool(require_writable, app.services.storage.database)
    has_bank = await run_in_threadpool(app.services.publishing.has_bank)
    try:
        temporal = await app.temporal.service_client.check_health(timeout=timedelta(seconds=1))
    except (RPCError, RuntimeError):
        temporal = False
    return Readiness(temporal=temporal, bank_file=has_bank)
