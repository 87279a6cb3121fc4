"""One chat's replies, in order. Their queue is in SQL, so a signal only wakes it."""

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy

with workflow.unsafe.imports_passed_through():
    from activities.chat import ChatActivities
    from fd_advisor.chats.messages import ChatRef, ReplyProgress

# Attempts are not limited here: the step itself gives up on a reply that is too old.
_BACKING_OFF = RetryPolicy(maximum_interval=timedelta(minutes=5))


def chat_workflow_id(chat_id: str) -> str:
    return f"chat-{chat_id}"


@workflow.defn(name="ChatReplies")
class ChatRepliesWorkflow:
    def __init__(self) -> None:
        self._woken = False

    @workflow.signal
    def wake(self) -> None:
        self._woken = True

    @workflow.run
    async def run(self, chat: ChatRef) -> None:
        while not workflow.info().is_continue_as_new_suggested():
            self._woken = False  # Cleared before the read, so that a later wake is never missed.
            progress = await self._send_next_part(chat)
            if not progress.more and not self._woken:
                return
        workflow.continue_as_new(chat)

    async def _send_next_part(self, chat: ChatRef) -> ReplyProgress:
        return await workflow.execute_activity_method(
            ChatActivities.send_chat_reply,
            chat,
            summary="Send the next part of the earliest reply",
            start_to_close_timeout=timedelta(seconds=45),
            retry_policy=_BACKING_OFF,
        )
