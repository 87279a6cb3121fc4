"""The steps of a webhook delivery."""

from temporalio import activity

from fd_advisor.webhooks.messages import DeliveryRef, DeliveryResult
from fd_advisor.webhooks.service import Webhooks


class DeliveryActivities:
    def __init__(self, webhooks: Webhooks) -> None:
        self._webhooks = webhooks

    @activity.defn
    def deliver_event(self, ref: DeliveryRef) -> DeliveryResult:
        return self._webhooks.attempt(ref)

    @activity.defn
    def give_up_delivery(self, ref: DeliveryRef) -> DeliveryResult:
        return self._webhooks.give_up(ref)
