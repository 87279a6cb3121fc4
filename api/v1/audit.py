"""Whole cases, for auditors."""

from fastapi import APIRouter, Response

from api.context import App, Caller, PathId, reply
from fd_advisor.backoffice.messages import CaseFile

router = APIRouter(prefix="/cases", tags=["Audit"])

_JOB, _AT = "J-7Q2M9X4TB8KD3F6W", "2026-04-01T09:30:00Z"
_REQUEST = {"schema_version": 1, "message": "2 years or 3?", "customer_id": "C-1002"}
_PINS = {"today": "2026-04-01", "catalog_revision": 1, "bank_file": 1, "tax_rules": "5d41402a"}
_CARD = {"kind": "rate_card", "name": "usd-deposit", "version": 2, "effective_from": "2026-02-01"}
_ENTRY = {"position": 1, "key": "", "actor": "app", "at": _AT, "hash": "9c1f04be:52e8…"}
_EXAMPLE = {
    "job_id": _JOB,
    "exported_at": "2026-09-15T11:00:00Z",
    "question": {
        "conversation_id": "CV-5H8N2R7VC4JA9E1Z",
        "customer_id": "C-1002",
        "submitted_by": "app",
        "accepted_at": _AT,
        "request": _REQUEST,
    },
    "sources": {
        "pins": _PINS,
        "documents": [_CARD],
        "citations": [{"id": "card:usd-deposit:v2:row3", "quote": "24 months…: 6.75%"}],
    },
    "working": [_ENTRY | {"step": "accept_job", "output": _REQUEST}],
    "phase": "finished",
    "answer": {"text": "For $80,000.00 from your deposit FD-2002…", "recommended": "24m"},
    "renewals": [
        {
            "id": "R-3D6W8P1YG5SM7B2K",
            "state": "booked",
            "option_id": "24m",
            "terms": {"proceeds": "80000.00"},
            "terms_hash": "b7a3…",
            "consents": [{"channel": "app", "reference": "session-1"}],
            "decisions": [{"decision": "approve"}],
            "bookings": [{"principal": "80000.00", "rate": "6.75"}],
            "steps": [_ENTRY | {"step": "submit", "key": "1", "output": {"renewal": {}}}],
        }
    ],
    "findings": [],
}
_SHORTENED = {"booked": {"summary": "A booked case, shortened", "value": _EXAMPLE}}


@router.get(
    "/{case_id}",
    response_model=CaseFile,
    responses={200: {"content": {"application/json": {"examples": _SHORTENED}}}},
)
def export_case(case_id: PathId, app: App, caller: Caller) -> Response:
    """Takes a job's or a renewal's id. `findings` is empty if the case verifies."""
    return reply(app.services.case_files.export(caller, case_id))
