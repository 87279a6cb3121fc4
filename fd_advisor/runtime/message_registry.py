"""Every message of this release, by name. Each is in a capability's `*messages.py`."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path

import fd_advisor
from fd_advisor.platform.message import Message


@cache
def known_messages() -> Mapping[str, type[Message]]:
    known: dict[str, type[Message]] = {}
    for kind in _defined_here():
        if known.setdefault(kind.stored_name(), kind) is not kind:
            raise TypeError(f"two messages are named {kind.stored_name()}")
    return known


def _defined_here() -> Iterator[type[Message]]:
    for path in sorted(Path(fd_advisor.__file__).parent.glob("*/*messages.py")):
        for each in vars(import_module(f"fd_advisor.{path.parent.name}.{path.stem}")).values():
            if isinstance(each, type) and issubclass(each, Message) and each is not Message:
                yield each
