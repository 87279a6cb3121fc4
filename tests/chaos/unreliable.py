"""The stand-in bank and model, failing as a seed tells them to."""

import threading
import time
from collections import Counter
from datetime import UTC, datetime
from random import Random

from tests.support.claude import DROPS, HANGS, Fails, Says, StandInClaude, wording
from tests.support.core_bank import StandInCore
from tests.support.stand_in import DROP

TIMEOUT_SECONDS = 2
"""How long the product is set to wait for either. A hang outlasts it."""
INVENTED_FIGURE = "987,654,321.09"

BANK_FAULTS = ("fails", "acts late", "acts and fails", "acts and hangs", "drops", "garbles")
MODEL_FAULTS = {
    "fails": Fails(529),
    "hangs": HANGS,
    "drops": DROPS,
    "is cut short": Says(stop_reason="max_tokens"),
    "invents a figure": Says(wording(f"You will also get a bonus of {INVENTED_FIGURE}.")),
}


class Dice:
    """Every other call fails until each fault has come once. After that, a share of them do."""

    def __init__(self, seed, faults, share):
        self.dealt = Counter()
        self._chance, self._faults, self._share = Random(seed), list(faults), share
        first_round = self._chance.sample(self._faults, len(self._faults))
        self._opening = [each for fault in first_round for each in (None, fault)]
        self._lock = threading.Lock()

    def roll(self):
        with self._lock:
            if self._opening:
                fault = self._opening.pop()
            else:
                fails = self._chance.random() < self._share
                fault = self._chance.choice(self._faults) if fails else None
            self.dealt.update([fault] if fault else [])
        return fault


class UnreliableBank(StandInCore):
    def __init__(self):
        super().__init__()
        self.is_down = False
        self.refuses = set()
        """Deposits whose booking gets a final no."""
        self._booked = threading.Condition()
        self._watchers = 0
        self.behave()

    def behave(self):
        self._dice = {}
        self._log, self._refused, self._withdrawn = [], [], set()

    def misbehave(self, seed):
        """Its log starts afresh."""
        self.behave()
        self._dice = {
            "bookings": Dice(f"{seed} bookings", BANK_FAULTS, 0.3),
            "deposits": Dice(f"{seed} deposits", BANK_FAULTS, 0.15),
        }

    def faults_dealt(self):
        return sum((dice.dealt for dice in self._dice.values()), Counter())

    def log(self):
        return {"bookings": self._log, "refused": self._refused, "held": list(self.lodged)}

    def until_money_moves(self, seconds):
        """True if a booking was made in time. Its reply is held back for a moment."""
        with self._booked:
            self._watchers += 1
            try:
                return self._booked.wait(seconds)
            finally:
                self._watchers -= 1

    def respond(self, request):
        if self.is_down:
            return DROP
        dice = self._dice.get(request.path.split("/")[1])
        fault = dice and dice.roll()
        if fault == "fails":
            return 503, None
        if fault == "acts late":
            time.sleep(TIMEOUT_SECONDS + 1)
        status, body = super().respond(request)
        if fault == "acts and hangs":
            time.sleep(TIMEOUT_SECONDS + 1)
        instead = {"acts and fails": (500, None), "drops": DROP, "garbles": (200, {"ok": True})}
        return instead.get(fault, (status, body))

    def _act(self, request):
        renewal_id = request.path.rpartition("/")[2]
        if request.method == "DELETE":
            self._withdrawn.add(renewal_id)
        if request.method == "PUT" and renewal_id in self._withdrawn:
            return 204, None  # The contract has it ignore an instruction that comes too late.
        return super()._act(request)

    def _book(self, order):
        if order["instruction"]["deposit_id"] in self.refuses:
            self._refused.append(order["renewal_id"])
            return 422, {"code": "kyc_lapsed", "reason": "The customer's papers have lapsed"}
        status, body = super()._book(order)
        self._log.append({"order": order, "at": datetime.now(UTC).isoformat(), **body})
        with self._booked:
            is_watched = self._watchers > 0
            self._booked.notify_all()
        time.sleep(0.2 * is_watched)
        return status, body


class UnreliableModel(StandInClaude):
    def __init__(self):
        super().__init__()
        self.is_down = False
        self.otherwise = self._act
        self.behave()

    def behave(self):
        self._dice = {}

    def misbehave(self, seed):
        when_reading = [name for name in MODEL_FAULTS if name != "invents a figure"]
        self._dice = {
            "read": Dice(f"{seed} reading", when_reading, 0.1),
            "write": Dice(f"{seed} writing", MODEL_FAULTS, 0.1),
        }

    def faults_dealt(self):
        return sum((dice.dealt for dice in self._dice.values()), Counter())

    def _act(self, request):
        if self.is_down:
            return Fails(503)
        dice = self._dice.get(request.work)
        return MODEL_FAULTS.get(dice and dice.roll(), Says())
