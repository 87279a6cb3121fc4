"""The one step of replying to a chat."""

from datetime import timedelta

from temporalio import activity
from temporalio.exceptions import ApplicationError

from fd_advisor.chats.channels.port import NotSent
from fd_advisor.chats.messages import ChatRef, ReplyProgress
from fd_advisor.chats.replies import PATIENCE, ChatReplies


class ChatActivities:
    def __init__(self, replies: ChatReplies) -> None:
        self._replies = replies

    @activity.defn
    def send_chat_reply(self, chat: ChatRef) -> ReplyProgress:
        try:
            return self._replies.send_next_part(chat)
        except NotSent as failure:
            seconds = min(failure.retry_after or 0, PATIENCE.total_seconds())
            wait = timedelta(seconds=seconds) if seconds > 0 else None
            raise ApplicationError(str(failure), type="not_sent", next_retry_delay=wait) from None
