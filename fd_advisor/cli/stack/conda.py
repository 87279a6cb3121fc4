"""Installs a program from conda-forge into a folder of its own."""

import asyncio
from pathlib import Path

from filelock import FileLock

_FINISHED = ".installed"


def is_installed(prefix: Path) -> bool:
    return (prefix / _FINISHED).exists()


def install(package: str, prefix: Path) -> None:
    """Safe beside another process doing the same. An interrupted install is done again."""
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if not is_installed(prefix):
            asyncio.run(_install(package, prefix))
            (prefix / _FINISHED).touch()


async def _install(package: str, prefix: Path) -> None:
    import rattler  # Needed once on each machine, so not imported by every start.

    downloads = prefix.parent / "conda"
    records = await rattler.solve(
        ["conda-forge"],
        [package],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
