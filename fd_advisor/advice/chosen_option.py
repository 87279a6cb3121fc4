"""What a conversation keeps of an answer's options, so that the next message can choose one."""

from fd_advisor.advice.answer import Answer
from fd_advisor.advice.question import ConversationState, ShownOption


def with_options_of(answer: Answer, so_far: ConversationState) -> ConversationState:
    shown = (
        ShownOption(
            instruction=option.instruction,
            not_bookable_because=option.not_bookable_because,
            is_recommended=option.id == answer.recommended,
        )
        for option in answer.options
    )
    return so_far.model_copy(update={"options": tuple(shown)})
