"""A worker that completes one service call and then hangs, before Temporal hears of it.

python -m tests.support.hanging_worker SERVICE METHOD
"""

import sys
import threading

from fd_advisor.cli.commands import worker
from fd_advisor.cli.output import print_json

open_services, first = worker.open_services, threading.Lock()


class Hanging:
    def __init__(self, *arguments, **options):
        self._opened = open_services(*arguments, **options)

    def __enter__(self):
        services = self._opened.__enter__()
        service = getattr(services, sys.argv[1])
        real = getattr(service, sys.argv[2])

        def hang(*arguments):
            real(*arguments)
            if first.acquire(blocking=False):  # Look-ups run in parallel.
                print_json({"hung": True})
            threading.Event().wait()

        setattr(service, sys.argv[2], hang)
        return services

    def __exit__(self, *error):
        return self._opened.__exit__(*error)


worker.open_services = Hanging
worker.command()
