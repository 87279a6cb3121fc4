"""How often one caller may call. Each API process counts for itself."""

import math
import time

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from fd_advisor.platform import metrics
from fd_advisor.platform.errors import Overloaded


class RateLimited(Overloaded):
    def __init__(self, per_minute: int, retry_after: int) -> None:
        super().__init__(f"This key may make {per_minute:,} requests a minute.")
        self.retry_after = retry_after


class RateLimit:
    def __init__(self, per_minute: int) -> None:
        """0 is no limit."""
        self._limit = RateLimitItemPerMinute(per_minute) if per_minute else None
        self._windows = FixedWindowRateLimiter(MemoryStorage())

    def admit(self, caller: str) -> None:
        if self._limit and not self._windows.hit(self._limit, caller):
            metrics.RATE_LIMITED.inc()
            reopens = self._windows.get_window_stats(self._limit, caller).reset_time
            raise RateLimited(self._limit.amount, max(math.ceil(reopens - time.time()), 1))
