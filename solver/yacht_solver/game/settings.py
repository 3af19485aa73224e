"""How a game is played and kept, apart from its rules and its moves."""

import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct, structs

from yacht_solver.errors import InputError, listed, of_type, quoted
from yacht_solver.game.seating import checked_seed, seat_of
from yacht_solver.game.strategy import WIN, Strategy

HINTS = ("always", "ask", "mistakes", "never")
KEEPING = ("scores", "last-dice", "every-roll")
DRAFT = "draft"  # The adviser's way: all dice are the first player's, and rivals only have scores.


class Settings(Struct, frozen=True):
    seed: int | None = None
    computers: dict[str, str] = {}  # Each one's strategy, in seat order.
    hints: str | None = None
    goal: str | None = None
    keeping: str = "every-roll"
    date: str | None = None  # Without one, a saved game goes by its id.
    order: tuple[int, ...] = ()  # A draft's seats in the order of play, once that has been said.

    def changed(self, players: Sequence[str], changes: Mapping[str, Any]) -> "Settings":
        """Change some settings, each after checking it."""
        new = structs.replace(self, **changes)
        if new.keeping not in (*KEEPING, DRAFT):
            raise InputError(
                "A game can't be kept by {keeping}. Choose {choices}.",
                keeping=quoted(new.keeping),
                choices=listed(KEEPING, "or"),
            )
        if new.hints not in (None, *HINTS):
            raise InputError(
                "hints can't be {hints}. Choose {choices}.",
                hints=quoted(new.hints),
                choices=listed(HINTS, "or"),
            )
        if new.order and sorted(new.order) != list(range(len(players))):
            raise InputError("The order of play must name each player once. Leave it out.")
        of_type(new.computers, Mapping, "a dict", "Give one with players' names as its keys")
        by_seat = {seat_of(name, players): _text_of(each) for name, each in new.computers.items()}
        return structs.replace(
            new,
            seed=None if new.seed is None else checked_seed(new.seed),
            computers={players[seat]: by_seat[seat] for seat in sorted(by_seat)},
            goal=None if new.goal is None else _text_of(new.goal),
            date=None if new.date is None else checked_date(new.date),
        )

    @property
    def shows_every_hint(self) -> bool:
        """A screen shows them by default, but such a game may have been played without any."""
        return self.hints in (None, "always")


def possible_date(given: object) -> str:
    """Refuse a day that can only be a slip. A stored date is not held to this."""
    if is_to_come(day := checked_date(given)) or day < "1900":
        raise InputError("No game can have been played on {date}. Check the year.", date=day)
    return day


def checked_date(given: object) -> str:
    """Write a date as YYYY-MM-DD, from such a text or from a `datetime.date`."""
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
    """Say whether a day is still to come. Tomorrow is not, since time zones differ."""
    return day > time.strftime("%Y-%m-%d", time.localtime(time.time() + 24 * 3600))


def _text_of(given: Strategy | str) -> str:
    goal = Strategy.parse(given)
    return str(WIN if goal.needs_rivals else goal)  # At a table, there is one way to play for it.
