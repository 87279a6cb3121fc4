"""The writer that needs no model. It selects every passage."""

from fd_advisor.advice.evidence import Evidence
from fd_advisor.advice.writing.draft import Draft, passages


def draft_from_template(evidence: Evidence) -> Draft:
    return Draft(keys=tuple(passages(evidence)))
