"""`Solver`: the one door to a solved game."""

from pathlib import Path
from typing import Any

import numpy as np

from yacht_solver._advice.advise import Adviser
from yacht_solver._advice.options import Advice
from yacht_solver._arrays.states import state_of
from yacht_solver._errors import InputError, quoted, whole_number
from yacht_solver._files import FilePath
from yacht_solver._reporter import Reporter
from yacht_solver._rules.dice import DiceLike
from yacht_solver._rules.entries import Entries
from yacht_solver._rules.rules import Rules
from yacht_solver._rules.scorecard import Scorecard
from yacht_solver._tables.tables import Tables, open_store
from yacht_tables import Table


def solve(
    rules: Rules | FilePath = "yahtzee",
    threads: int | None = None,
    *,
    reporter: Reporter | None = None,
) -> "Solver":
    """Solve a game now, on all cores or on `threads`. No table is read or stored.

    >>> round(solve(Rules.load("yahtzee"), threads=2).expected_score, 4)
    254.5877
    """
    tables = Tables(Rules.load(rules), None, threads, reporter or Reporter())
    tables.load_values()
    return Solver(tables)


class Solver:
    """A solved game. Get one from `Solver.load` or `solve`; pickle it, or share it among threads.

    >>> solver = Solver.load("yahtzee")
    >>> print(solver.advise("33356", roll=1, filled={"ones": 3, "chance": 22}).best)
    keep 3 3 3
    """

    def __init__(self, tables: Tables) -> None:
        if not isinstance(tables, Tables):
            raise TypeError("Get a Solver from Solver.load(rules) or solve(rules).")
        self._tables = tables
        self._last_adviser: Adviser | None = None

    @classmethod
    def load(
        cls,
        rules: Rules | FilePath = "yahtzee",
        *,
        threads: int | None = None,
        cache_dir: FilePath | None = None,
        reporter: Reporter | None = None,
        verify: bool = False,
        force: bool = False,
    ) -> "Solver":
        """Open the stored table of a preset, a rule file or a `Rules`, building it if need be.

        A large table is checked piece by piece as it is read; `verify` checks it all now.
        `force` builds it again in any case.
        """
        reporter = reporter or Reporter()
        tables = Tables(Rules.load(rules), open_store(cache_dir, reporter), threads, reporter)
        tables.load_values(verify, force)
        return cls(tables)

    @property
    def rules(self) -> Rules:
        return self._tables.rules

    @property
    def expected_score(self) -> float:
        """The mean final score of optimal play."""
        return self.value(Scorecard(self.rules))

    @property
    def states(self) -> int:
        """How many distinct states the table values."""
        return int(np.count_nonzero(~np.isnan(self._tables.to_come())))

    @property
    def path(self) -> Path | None:
        """The table's file, or None if it is only in memory."""
        return self._tables.values.path

    def value(self, card: Scorecard) -> float:
        """A card's expected final score before rolling; the points to come if it has no total."""
        state = state_of(self._own(card))
        return (card.total or 0) + float(self._tables.to_come(slice(state, state + 1))[0])

    def advise(
        self,
        dice: DiceLike,
        roll: int = 1,
        *,
        filled: Entries | None = None,
        card: Scorecard | None = None,
    ) -> Advice:
        """Price every option after a roll, for the card given as `filled` or as `card`."""
        hand = self.rules.parse_dice(dice)
        roll = whole_number(roll, "The roll", 1, self.rules.rolls)
        if card is not None and filled is not None:
            raise InputError("Both filled and card are given. Give the card one way.")
        card = Scorecard(self.rules, filled) if card is None else self._own(card)
        if card.is_full:
            raise InputError("No box is open, so the game is over. Leave a box open to get advice.")
        adviser = self._last_adviser  # The rolls of one turn share all their work.
        if adviser is None or adviser.card._standing != card._standing:
            adviser = self._last_adviser = Adviser(self._tables, card)
        return adviser.advise(hand, roll)

    def __repr__(self) -> str:
        return f"<Solver for {self.rules.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        tables = self._tables
        folder = tables.store.folder if tables.store and self.path else None
        return _restore, (self.rules, tables.threads, folder, None if folder else tables.to_come())

    def _own(self, card: Scorecard) -> Scorecard:
        """The card, under this solver's own `Rules` object."""
        if not isinstance(card, Scorecard):
            raise InputError(f"{quoted(card)} is not a card. Make one with Scorecard(rules, ...).")
        if card.rules is self.rules:
            return card
        if card.rules.fingerprint != self.rules.fingerprint:
            raise InputError(
                f"The card is for {card.rules.name}, but this solver plays {self.rules.name}. "
                "Use Solver.load(card.rules)."
            )
        return Scorecard._of(self.rules, card._standing)


def _restore(rules: Rules, threads: int | None, folder: Path | None, values: Any) -> Solver:
    """A stored table is opened again, not copied, so processes share its memory."""
    if folder:
        return Solver.load(rules, threads=threads, cache_dir=folder)
    tables = Tables(rules, None, threads, Reporter())
    values.flags.writeable = False
    tables.values = Table({"values": values})
    return Solver(tables)
