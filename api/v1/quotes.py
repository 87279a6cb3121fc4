"""Questions priced at once."""

from typing import Annotated

from fastapi import APIRouter, Body, Response
from fastapi.concurrency import run_in_threadpool

from api.context import App, Caller, IdempotencyKey, read_as_json, reply
from api.fair_share import FairShare
from api.v1 import examples
from fd_advisor.advice.answer import Answer
from fd_advisor.advisory.quotes import QuoteRequest

router = APIRouter(prefix="/quotes", tags=["Quotes"])
_PRICING = FairShare("quotes", per_customer=1, per_key=2)


@router.post("", response_model=Answer)
async def price_question(
    request: Annotated[
        QuoteRequest, read_as_json(QuoteRequest), Body(openapi_examples=examples.QUOTES)
    ],
    app: App,
    caller: Caller,
    key: IdempotencyKey,
) -> Response:
    """The same answer that a job would give, with no workflow and no audit."""
    async with _PRICING.slot(caller, request.customer_id, app.services.job_queue.limits):
        return reply(await run_in_threadpool(app.services.quotes.price, caller, request, key))
