"""What a question still lacks before it can be priced."""

from fd_advisor.advice.question import Clarification, GoalAmount, Question, RenewInstruction

_NEEDS = {
    "quote": ("amount", "tenures"),
    "compare": ("amount", "tenures"),
    "renew_or_split": ("amount", "tenures"),
    "renew_instruction": ("amount", "tenures"),
    "payout_choice": ("amount", "tenures"),
    "goal_amount": ("amount", "tenures"),
    "best_tenure": ("amount",),
    "break_early": ("amount", "booked_on", "booked_tenure"),
    "policy_question": ("policy_text",),
}

_ASKING = {
    "amount": "how much is the deposit",
    "tenures": "for how long should it run",
    "booked_on": "on what date was it opened",
    "booked_tenure": "for how long was it booked",
    "policy_text": "what would you like to know about the bank's rules",
}
# Where the usual words would ask for the wrong thing.
_ASKING_INSTEAD = {
    ("compare", "tenures"): "which tenures should I compare",
    ("renew_or_split", "tenures"): "for how long would you renew it",
    ("renew_instruction", "tenures"): "for how long should I renew it",
    ("lump_sum", "amount"): "what amount do you want to reach",
    ("lump_sum", "tenures"): "in how many months or years do you need it",
    ("monthly_income", "amount"): "how much do you want each month",
    ("monthly_income", "tenures"): "for how long do you want the income",
}


def what_is_missing(question: Question) -> Clarification | None:
    """One question that asks for everything absent, so that one reply can complete it."""
    needs = _NEEDS.get(question.intent, ())
    if isinstance(question, RenewInstruction) and question.rest_for:
        needs = ("amount",)
    missing = tuple(field for field in needs if not getattr(question, field))
    if not missing:
        return None
    kind = question.goal if isinstance(question, GoalAmount) else question.intent
    *others, last = (_ASKING_INSTEAD.get((kind, field), _ASKING[field]) for field in missing)
    sentence = ", ".join([*others, f"and {last}"]) if others else last
    return Clarification(question=f"{sentence[0].upper()}{sentence[1:]}?", missing=missing)
