"""Remembering how a player did with each puzzle, so that a missed one comes back.

It is kept for each player and rule set, in `practice.json`, which has a `format`.
"""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, field

from yacht_solver.analysis.mistakes import kind_named
from yacht_solver.errors import InputError
from yacht_solver.game.position import Position
from yacht_solver.game.scorecard import card_of_numbers, numbers_of
from yacht_solver.game.seating import name_key
from yacht_solver.game.strategy import Strategy
from yacht_solver.reporter import Reporter
from yacht_solver.rules.dice import Dice
from yacht_solver.rules.rules import Rules
from yacht_solver.scorekeeping.data_file import DataFile
from yacht_solver.scorekeeping.practice import Exercise
from yacht_solver.scorekeeping.store import data_folder

_FILE = "practice.json"
_RIGHT_FOR_MASTERY = 2  # Times running.
_REST = 10  # Other puzzles, before one that was answered rightly comes back.


class _Puzzle(Struct):
    cards: list[list[int | None]]  # The player's, and then any rivals'.
    dice: Dice
    roll: int
    tempting: Dice | str | None
    goal: str
    seat: int | None
    source: str | None
    kind: str | None
    streak: int = 0
    due: int = 0  # Once so many have been answered.
    last_round: int = field(default=-1, name="sitting")  # The last that asked it.
    announced: str | None = None
    is_whole: bool = False


class _Deck(Struct):
    rules: str  # As a rule file.
    answered: int = 0
    puzzles: dict[str, _Puzzle] = {}


class _Decks(Struct):
    format: Literal[1] = 1
    players: dict[str, dict[str, _Deck]] = {}  # By name, the latest last; then by fingerprint.


class Practice:
    """One round of a player's practice. Any number that is new will do for its id.

    A puzzle that is missed comes back in the next round, and is mastered once it has been
    answered rightly twice running.
    """

    def __init__(self, player: str | None, round_id: int, reporter: Reporter | None = None) -> None:
        self._player, self._round = name_key(player or ""), round_id
        self._path = data_folder() / _FILE
        self._file = DataFile(self._path, _Decks)
        self._reporter = reporter or Reporter()

    @staticmethod
    def players() -> list[str]:
        """List those who have practised, the latest first, in lower case. "" is nobody's name."""
        return list(DataFile(data_folder() / _FILE, _Decks).read().players)[::-1]

    def next(
        self,
        rules: Rules | None,
        fresh: Iterator[Exercise],
        number: int = 0,
        *,
        kind: str | None = None,
        mine: bool = False,
    ) -> Exercise | None:
        """Every other puzzle is one that is due. The rest are `fresh`, while those last."""
        decks = self._decks()
        kind = kind and kind_named(kind)
        waiting = [
            (puzzle.due - deck.answered, puzzle, deck)
            for fingerprint, deck in decks.items()
            for puzzle in deck.puzzles.values()
            if (rules is None or rules.fingerprint == fingerprint)
            and puzzle.streak < _RIGHT_FOR_MASTERY
            and puzzle.last_round != self._round
            and kind in (None, puzzle.kind)
            and (puzzle.source or not mine)
        ]
        soonest = min(waiting, key=lambda each: each[0], default=None)
        if soonest is None or soonest[0] > 0 or number % 2:
            for exercise in fresh:
                deck = decks.get(exercise.position.card.rules.fingerprint)
                if deck is None or exercise.name not in deck.puzzles:
                    return exercise
        if soonest is None:
            return None
        _, puzzle, own = soonest
        return self._recalled(puzzle, own, rules)

    def find(self, rules: Rules, name: str) -> Exercise | None:
        """Find a puzzle that is remembered, by its `Exercise.name`."""
        deck = self._decks().get(rules.fingerprint)
        if deck is None or name not in deck.puzzles:
            return None
        return self._recalled(deck.puzzles[name], deck, rules)

    def note(self, exercise: Exercise, right: bool) -> None:
        """Only the first answer to a puzzle in a round counts."""
        rules = exercise.position.card.rules
        data_folder().mkdir(parents=True, exist_ok=True)
        with self._file.changing(self._reporter) as everyone:
            decks = everyone.players[self._player] = everyone.players.pop(self._player, {})
            deck = decks.setdefault(rules.fingerprint, _Deck(rules.to_toml()))
            puzzle = deck.puzzles.get(exercise.name) or _puzzle(exercise)
            if puzzle.last_round == self._round:
                return
            deck.answered += 1
            puzzle.streak, puzzle.last_round = (puzzle.streak + 1) * right, self._round
            puzzle.due = deck.answered + _REST * right
            if not right or exercise.source:  # One's own mistake has been missed once already.
                deck.puzzles[exercise.name] = puzzle

    def _decks(self) -> dict[str, _Deck]:
        return self._file.read().players.get(self._player, {})

    def _recalled(self, puzzle: _Puzzle, deck: _Deck, rules: Rules | None) -> Exercise:
        try:
            return _exercise(puzzle, rules or Rules.from_toml(deck.rules, files=False))
        except ValueError as error:
            raise InputError(
                f"A puzzle in {self._path} is damaged. Mend it, or move the file away to "
                f"practise afresh. {error}"
            ) from None


def _puzzle(exercise: Exercise) -> _Puzzle:
    at, tempting = exercise.position, exercise.tempting
    cards = [numbers_of(card) for card in (at.card, *exercise.opponents)]
    about = str(exercise.goal), exercise.seat, exercise.source, exercise.kind
    choice = tempting.choice if tempting else None
    return _Puzzle(
        cards, at.dice, at.roll, choice, *about, announced=at.announced, is_whole=at.is_whole
    )


def _exercise(puzzle: _Puzzle, rules: Rules) -> Exercise:
    card, *rivals = (card_of_numbers(rules, numbers) for numbers in puzzle.cards)
    position = Position(card, puzzle.dice, puzzle.roll, False, puzzle.announced, puzzle.is_whole)
    tempting = next((a for a in position.legal_actions() if a.choice == puzzle.tempting), None)
    about = puzzle.seat, puzzle.source, puzzle.kind
    return Exercise(position, tempting, Strategy.parse(puzzle.goal), tuple(rivals), *about)
