"""A worker whose code fails with a customer's words in its errors, as a library's might.

python -m tests.operations.careless_worker WORDS
"""

import sys

from fd_advisor.advisory import service as advisory
from fd_advisor.cli.commands import worker
from fd_advisor.platform.errors import InvalidInput
from workflows.advisory import AdvisoryWorkflow

WORDS = sys.argv[1]
calculate, enter = advisory.calculate, AdvisoryWorkflow._enter
step_faults, workflow_faults = [RuntimeError(WORDS), InvalidInput(WORDS)], [KeyError(WORDS)]


def failing_step(*arguments):
    if step_faults:
        raise step_faults.pop(0)
    return calculate(*arguments)


def failing_workflow(self, phase):
    if workflow_faults:
        raise workflow_faults.pop()
    enter(self, phase)


advisory.calculate, AdvisoryWorkflow._enter = failing_step, failing_workflow
worker.command(as_json=True)
