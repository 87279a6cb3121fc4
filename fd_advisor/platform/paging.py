"""Lists are paged by cursor: the id of the last item seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    next_cursor: str | None = None


def page_of(
    fetch: Callable[[int], Sequence[T]], size: int, id_of: Callable[[T], str | None]
) -> Page[T]:
    """Fetches one item more than the page holds, to learn whether another page follows."""
    items = list(fetch(size + 1))
    return Page(items[:size], id_of(items[size - 1]) if len(items) > size else None)
