"""One module for each kind of question. `question.question_models` finds them."""
