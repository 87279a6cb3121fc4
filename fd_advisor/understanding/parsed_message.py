"""A depositor's message as words and quantities."""

from bisect import bisect
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from fd_advisor.deposits.tenure import Tenure
from fd_advisor.understanding.cues import Cues
from fd_advisor.understanding.quantities import Kind, Quantity
from fd_advisor.understanding.roles import Role, RoleTable


@dataclass(frozen=True)
class ParsedMessage:
    """A message's normalised words, in which each quantity stands as its kind, such as MONEY."""

    words: list[str]
    quantities: list[Quantity]
    today: date
    has_question_mark: bool

    def says(self, cues: Cues) -> bool:
        return cues.found_in(self.words)

    def around(self, quantity: Quantity, cues: Cues) -> bool:
        return cues.around(self.words, quantity.at)

    def find(self, kind: Kind, *wanted: Role | None) -> list[Quantity]:
        """In the order said. `None` stands for a quantity that nothing marks."""
        return [each for each in self.quantities if each.kind == kind and each.role in wanted]

    def with_role(self, *wanted: Role) -> list[Quantity]:
        return [each for each in self.quantities if each.role in wanted]

    def role_of(self, quantity: Quantity, table: RoleTable) -> Role | None:
        return next((role for role, cues in table if self.around(quantity, cues)), None)

    def recast(self, number: Quantity, kind: Kind) -> None:
        number.kind = self.words[number.at] = kind

    def time_until(self, day: date | None) -> Tenure | None:
        is_in_reach = day is not None and day.year - self.today.year < 100
        return Tenure.between(self.today, day) if day and is_in_reach else None

    def sentence_of(self, quantity: Quantity) -> int:
        return bisect(self._stops, quantity.at)

    def words_around(self, quantity: Quantity) -> list[str]:
        """Its sentence, with both full stops."""
        after = self.sentence_of(quantity)
        return self.words[self._stops[after - 1] : self._stops[after] + 1]

    @cached_property
    def _stops(self) -> list[int]:
        return [at for at, word in enumerate(self.words) if word == "."]
