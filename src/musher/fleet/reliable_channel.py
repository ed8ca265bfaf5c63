"""Carries letters to one partner over a radio that loses some: each arrives once, and in order."""

import math
from collections import deque
from dataclasses import replace
from itertools import islice

from musher.base.messages.fleet import Letter
from musher.bdi import Envelope

GREETING = "greeting"
GREETING_PERIOD = 0.5
ABSENCE = 3.0
WINDOW = 10  # letters on the air at once
MAX_WAITING, MAX_LENGTH = 1000, 10_000


class ReliableChannel:
    """Repeats each letter until the partner's greeting confirms it."""

    def __init__(self, name: str, partner: str) -> None:
        self._name, self._partner = name, partner
        self._life = self._partners_life = 0.0
        self._unconfirmed: deque[Letter] = deque()
        self._numbered = self._aired = self._expected = 0
        self._heard_at = self._greeted_at = -math.inf
        self._owes_a_greeting = False
        self._greeted_with = ""
        self.greeting = "[]"  # the partner's last

    def is_present(self, now: float) -> bool:
        """Whether the partner has been heard lately."""
        return now - self._heard_at < ABSENCE

    def send(self, envelope: Envelope, now: float) -> str:
        """Why it cannot, if it cannot."""
        if len(envelope.content) > MAX_LENGTH:
            return f"it is longer than {MAX_LENGTH:,} characters"
        if len(self._unconfirmed) >= MAX_WAITING:
            return f"{MAX_WAITING:,} letters are waiting already"
        self._life = self._life or now
        fields = envelope.force, envelope.content, envelope.id, envelope.in_reply_to
        self._unconfirmed.append(Letter(now, self._name, self._partner, *fields, self._life, self._numbered))
        self._numbered += 1
        return ""

    def receive(self, letter: Letter, now: float) -> Envelope | None:
        """The letter's content, if it is the next one in order."""
        self._heard_at = now
        if letter.force == GREETING:
            self.greeting = letter.content
            while letter.life == self._life and self._unconfirmed and self._unconfirmed[0].number < letter.number:
                self._unconfirmed.popleft()
            return None
        if letter.life != self._partners_life:  # one of the two has been restarted
            self._partners_life, self._expected = letter.life, letter.oldest
        self._owes_a_greeting = True
        if letter.number != self._expected:
            return None
        self._expected += 1
        return Envelope(self._partner, letter.force, letter.content, letter.id, letter.in_reply_to)

    def due(self, greeting: str, now: float) -> list[Letter]:
        """What to put on the air now."""
        repeats = now - self._greeted_at >= GREETING_PERIOD
        window = list(islice(self._unconfirmed, WINDOW))
        going = [
            replace(each, time=now, oldest=window[0].number) for each in window if repeats or each.number >= self._aired
        ]
        if window:
            self._aired = window[-1].number + 1
        if repeats or self._owes_a_greeting or greeting != self._greeted_with:
            going.append(
                Letter(now, self._name, self._partner, GREETING, greeting, "", "", self._partners_life, self._expected)
            )
            if repeats:
                self._greeted_at = now
            self._greeted_with = greeting
            self._owes_a_greeting = False
        return going
