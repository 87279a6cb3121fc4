"""A bank's policy document, split into numbered clauses."""

from fd_advisor.platform.values import Value


class Clause(Value):
    number: str
    title: str
    text: str
    section: str = ""
    """The headings above it, which tell one scheme's "Tenure" from another's."""


class Policy(Value):
    title: str
    clauses: tuple[Clause, ...]
    unnumbered: tuple[str, ...] = ()
    """Passages under no number, such as a preamble. They cannot be cited or searched."""

    @property
    def warnings(self) -> list[str]:
        return [f"Under no number, so never cited: {passage}" for passage in self.unnumbered]

    def clause(self, number: str) -> Clause | None:
        return next((clause for clause in self.clauses if clause.number == number), None)
