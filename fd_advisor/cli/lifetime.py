"""Runs a long-lived command until Ctrl-C or SIGTERM, then lets it clean up."""

import asyncio
import gc
import signal
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

import uvloop


def run_until_stopped(command: Callable[[], Coroutine[Any, Any, None]]) -> None:
    async def supervised() -> None:
        task = asyncio.create_task(command())

        def stop() -> None:
            if not task.cancelling():  # A second signal must not interrupt the clean-up.
                task.cancel()

        for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(each, stop)
        with suppress(asyncio.CancelledError):
            await task

    uvloop.run(supervised())


async def forever() -> None:
    # What is loaded by now stays for good, and a collection that walks it stalls every job.
    gc.freeze()
    await asyncio.Event().wait()
