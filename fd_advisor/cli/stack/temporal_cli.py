"""Finds the Temporal CLI, or fetches it."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from fd_advisor.cli.stack import conda
from fd_advisor.platform.errors import NotFound
from fd_advisor.runtime.settings import Settings


class TemporalCliMissing(NotFound):
    pass


def find_temporal_cli(settings: Settings) -> Path:
    """In the setting, on PATH or in the cache; else from conda-forge, else by the SDK."""
    if chosen := settings.temporal_cli:
        if not (chosen.is_file() and os.access(chosen, os.X_OK)):
            raise TemporalCliMissing(
                f"FD_ADVISOR_TEMPORAL_CLI is {chosen}, which is not a program."
            )
        return chosen
    if on_path := shutil.which("temporal"):
        return Path(on_path)
    if cached := _cached(settings.cache_dir):
        return cached

    print("Installing the Temporal CLI, once only ...", file=sys.stderr, flush=True)
    problems = []
    for source, fetch in (("conda-forge", _from_conda_forge), ("The Temporal SDK", _by_the_sdk)):
        try:
            fetch(settings.cache_dir)
        except Exception as error:
            problems.append(f"{source}: {error}")
        if cached := _cached(settings.cache_dir):
            return cached
    raise TemporalCliMissing(
        "The Temporal CLI could not be fetched. Install it, and put it on PATH or in "
        "FD_ADVISOR_TEMPORAL_CLI.",
        problems=problems,
    )


def _cached(cache: Path) -> Path | None:
    if conda.is_installed(cache / "temporal"):
        return cache / "temporal" / "bin" / "temporal"
    downloads = (cache / "temporal-sdk").glob("temporal*")
    return next((path for path in downloads if path.suffix != ".downloading"), None)


def _from_conda_forge(cache: Path) -> None:
    conda.install("temporalio-cli", cache / "temporal")


def _by_the_sdk(cache: Path) -> None:
    """The SDK downloads only as part of starting a server, so one is started and stopped."""
    from temporalio.testing import WorkflowEnvironment

    async def download() -> None:
        server = await WorkflowEnvironment.start_local(download_dest_dir=str(folder))
        await server.shutdown()

    folder = cache / "temporal-sdk"
    folder.mkdir(parents=True, exist_ok=True)
    asyncio.run(download())
