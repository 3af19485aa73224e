"""How a game is played and kept, apart from its rules and its moves."""

import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec import Struct, structs

from yacht_solver.errors import InputError, listed, of_type, quoted
from yacht_solver.game.seating import checked_seed, seat_of
from yacht_solver.game.strategy import WIN, Strategy

HINTS = ("always", "ask", "mistakes", "never")
KEEPING = ("scores", "last-dice", "every-roll")


class Settings(Struct, frozen=True):
    seed: int | None = None
    computers: dict[str, str] = {}  # Each one's strategy, in seat order.
    hints: str | None = None
    goal: str | None = None
    keeping: str = "every-roll"
    date: str | None = None

    def with_seating(
        self, players: Sequence[str], computers: Mapping[str, Strategy | str], seed: int | None
    ) -> "Settings":
        of_type(computers, Mapping, "a dict", "Give one with players' names as its keys")
        by_seat = {seat_of(name, players): _text_of(goal) for name, goal in computers.items()}
        in_order = {players[seat]: by_seat[seat] for seat in sorted(by_seat)}
        checked = None if seed is None else checked_seed(seed)
        return structs.replace(self, seed=checked, computers=in_order)

    def with_advice(self, hints: str | None, goal: Strategy | str | None) -> "Settings":
        if hints not in (None, *HINTS):
            raise InputError(
                "hints can't be {hints}. Choose {choices}.",
                hints=quoted(hints),
                choices=listed(HINTS, "or"),
            )
        return structs.replace(self, hints=hints, goal=None if goal is None else _text_of(goal))

    def with_keeping(self, keeping: str) -> "Settings":
        if keeping not in KEEPING:
            raise InputError(
                "A game can't be kept by {keeping}. Choose {choices}.",
                keeping=quoted(keeping),
                choices=listed(KEEPING, "or"),
            )
        return structs.replace(self, keeping=keeping)


def checked_date(given: object) -> str:
    """As YYYY-MM-DD, from that or from a `datetime.date`."""
    import datetime

    text = str(given).strip()
    with suppress(ValueError):
        if re.fullmatch("[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}", text):
            year, month, day = map(int, text.split("-"))
            return datetime.date(year, month, day).isoformat()
    raise InputError(
        "{date} is not a date. Write the year, the month and the day, like 2026-12-24.",
        date=quoted(text),
    )


def is_to_come(day: str) -> bool:
    """Tomorrow is not, since a phone may be in another time zone."""
    return day > time.strftime("%Y-%m-%d", time.localtime(time.time() + 24 * 3600))


def _text_of(given: Strategy | str) -> str:
    goal = Strategy.parse(given)
    return str(WIN if goal.needs_rivals else goal)  # At a table, there is one way to play for it.
