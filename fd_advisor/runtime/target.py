"""A deployment, as a command that looks at it from outside sees it."""

from dataclasses import dataclass

from temporalio.client import Client

from fd_advisor.runtime.settings import BadSettings, Settings
from fd_advisor.runtime.temporal import connect


@dataclass(frozen=True)
class Target:
    settings: Settings
    embedded: bool = False
    own_temporal: str | None = None
    """The address of an embedded stack's server, while it runs."""

    @property
    def uses_model(self) -> bool:
        return self.settings.uses_model(embedded=self.embedded)

    async def temporal(self) -> Client:
        if not self.embedded:
            return await connect(self.settings)
        stopped = BadSettings("This folder's stack is not running. Run `fd-advisor up`.")
        if self.own_temporal is None:
            raise stopped
        try:
            return await connect(self.settings, self.own_temporal)
        except BadSettings:
            raise stopped from None
