"""The ways to keep one sum deposited until a day. docs/advice.md defines them."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from fd_advisor.advice.search.deposit_finder import CandidateDeposit, DepositFinder
from fd_advisor.deposits.tenure import Tenure
from fd_advisor.platform.values import ZERO

_LEAST_CAP, _GREATEST_CAP = 3, 12


class Chain(NamedTuple):
    """Deposits in turn."""

    deposits: tuple[CandidateDeposit, ...]
    ends: date
    balance: Decimal
    earned: Decimal
    """Before tax."""

    @property
    def tenures(self) -> tuple[Tenure, ...]:
        return tuple(deposit.tenure for deposit in self.deposits)

    @property
    def main_row(self) -> int:
        """The card row that the money spends the most time in."""
        days: Counter[int] = Counter()
        for deposit in self.deposits:
            days[deposit.row] += (deposit.ends - deposit.start).days
        return days.most_common(1)[0][0]


class Chains:
    def __init__(self, finder: DepositFinder, amount: Decimal, horizon: date) -> None:
        self._finder = finder
        self._horizon = horizon
        self._empty = Chain((), finder.start, amount, ZERO)
        self._tenures = finder.turning_tenures(amount, horizon)
        years = finder.calendar.product.interest.whole_months(finder.start, horizon) // 12
        self._most = min(max(years + 1, _LEAST_CAP), _GREATEST_CAP)

    def singles(self, asked: Tenure | None = None) -> list[Chain]:
        tenures = (*filter(None, [asked]), *self._tenures)
        chains = [*(self._then(self._empty, each) for each in tenures), self._finished(self._empty)]
        return [chain for chain in chains if chain and chain.deposits]

    def of_one_tenure(self) -> list[Chain]:
        """Each tenure, renewed for as long as it may be."""
        runs = (list(self._repeated(self._empty, tenure)) for tenure in self._tenures)
        return [self._finished(run[-1]) for run in runs if run]

    def every(self) -> Iterator[Chain]:
        for opening in (self._empty, *self._bridges()):
            if opening.deposits:
                yield self._finished(opening)
            # Longest first locks in today's rate, but a birthday ahead can reward waiting.
            any_order = bool(self._birthdays(opening.ends))
            for place, first in enumerate(self._tenures):
                seconds = self._tenures[0 if any_order else place :]
                for begun in self._repeated(opening, first):
                    yield self._finished(begun)
                    for second in (each for each in seconds if each is not first):
                        yield from map(self._finished, self._repeated(begun, second))

    def _bridges(self) -> Iterator[Chain]:
        """To each birthday exactly, and for the shortest turning tenure that gets past it."""
        empty = self._empty
        for birthday in self._birthdays(empty.ends):
            exact = self._then(empty, self._finder.calendar.tenure_until(empty.ends, birthday))
            chains = (self._then(empty, tenure) for tenure in reversed(self._tenures))
            past = next((chain for chain in chains if chain and chain.ends >= birthday), None)
            yield from filter(None, (past,) if self._finder.hides_birthdays else (exact, past))

    def _birthdays(self, after: date) -> list[date]:
        eligibility = self._finder.eligibility
        days = (eligibility.senior_from, eligibility.super_senior_from)
        return [day for day in days if day and after < day < self._horizon]

    def _repeated(self, chain: Chain, tenure: Tenure) -> Iterator[Chain]:
        """One place is always left for the remainder."""
        while len(chain.deposits) < self._most - 1 and (longer := self._then(chain, tenure)):
            chain = longer
            yield chain

    def _then(self, chain: Chain, tenure: Tenure) -> Chain | None:
        deposit = self._finder.deposit(chain.ends, tenure, chain.balance, self._horizon)
        return self._with(chain, deposit) if deposit else None

    def _finished(self, chain: Chain) -> Chain:
        """With a deposit for the time left, where the card has one."""
        deposit = self._finder.until(chain.ends, chain.balance, self._horizon)
        return self._with(chain, deposit) if deposit else chain

    def _with(self, chain: Chain, deposit: CandidateDeposit) -> Chain:
        interest = chain.balance * deposit.earns
        balance = chain.balance + interest if self._finder.payout == "maturity" else chain.balance
        return Chain((*chain.deposits, deposit), deposit.ends, balance, chain.earned + interest)
