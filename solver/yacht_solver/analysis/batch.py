"""Many solo games as one set of arrays. Playing them solves nothing."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from yacht_solver.analysis.bulk_values import priced
from yacht_solver.engine.kernels.play_actions import Games, mark_legal, mark_points, play_actions
from yacht_solver.engine.kernels.policy import list_choices
from yacht_solver.engine.kernels.price_options import judge_options
from yacht_solver.errors import InputError
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.rules.rules import Rules
from yacht_solver.rules.ties import TIE, places_in_order
from yacht_solver.types import Floats, Ints
from yacht_solver.values.solution import Solution

Observations = dict[str, NDArray[Any]]


class RandomSource(Protocol):
    """What is used of a NumPy generator."""

    def integers(self, low: int, high: int, size: tuple[int, ...], dtype: Any = ..., /) -> Any: ...


Randomness = RandomSource | list[np.random.Generator]  # For all the games, or for each.


class Batch:
    def __init__(self, rules: Rules, count: int) -> None:
        self.rules, self._model = rules, rules.model
        self._choices = list_choices(self._model)
        self.keeps = 2**rules.dice  # The actions before the boxes.
        self.actions = self.keeps + len(rules.boxes)
        self._tie_order = np.array([*range(self.keeps, self.actions), *places_in_order(rules.dice)])
        dice = np.ones((count, rules.dice), np.int64)
        self.games = Games(*np.zeros((7, count), np.int64), dice)  # type: ignore[call-arg]
        self._starts: Ints | None = None  # [field, game]

    def __len__(self) -> int:
        return len(self.games.card)

    @property
    def is_over(self) -> NDArray[np.bool_]:
        return np.asarray(self.games.filled == self._model.params.all_boxes)

    @property
    def starts_empty(self) -> bool:
        """Say whether every game is sure to begin with the empty card."""
        return self._starts is None

    def set_starts(self, which: NDArray[np.bool_], cards: Sequence[Scorecard]) -> None:
        """Let some games restart with one card, or with their own of a card for each game."""
        empty = Scorecard(self.rules)
        if all(card == empty for card in cards) and (self._starts is None or which.all()):
            self._starts = None
            return
        given = np.array([self._start_of(card) for card in cards]).T
        before = np.array([self._start_of(empty)]).T if self._starts is None else self._starts
        self._starts = np.where(which, given, before)

    def _start_of(self, card: Scorecard) -> list[int]:
        """List the fields of `Games`, but for the dice."""
        filled, upper, armed, _, _ = card.columns[0].state
        number = self._model.space.encode(filled, upper, armed)
        return [number, filled, upper, armed, card.known_spare, 1, card.total or 0]

    def restart(self, which: NDArray[np.bool_] | slice, random: Randomness) -> None:
        games = self.games
        if self._starts is None:
            for column in games:
                column[which] = 0
            games.spare[which], games.roll[which] = self._model.start_spare, 1
        else:
            for column, start in zip(games, self._starts, strict=False):
                column[which] = start[which]
        if isinstance(random, list):
            for game in np.arange(len(self))[which]:
                games.dice[game] = np.sort(random[game].integers(1, 7, self.rules.dice))
        else:
            games.dice[which] = np.sort(random.integers(1, 7, games.dice[which].shape))

    def give_up(self, which: NDArray[np.bool_]) -> None:
        self.games.filled[which] = self._model.params.all_boxes

    def drop_finished(self) -> None:
        if not (goes_on := ~self.is_over).all():
            self.games = Games(*(column[goes_on] for column in self.games))

    def observations(self) -> Observations:
        facts = ("filled", "upper", "armed", "dice", "roll", "spare")
        return {fact: getattr(self.games, fact).copy() for fact in facts}

    def legal(self) -> NDArray[np.int8]:
        legal = np.empty((len(self), self.actions), np.int8)
        mark_legal(self._model.links.arrays, self.games, legal)
        return legal

    def points(self) -> tuple[Ints, Ints, Ints]:
        """Return [game]: its hand and its allowed boxes; and [box, game]: its pay, or -1."""
        hands, allowed = np.empty((2, len(self)), np.int32)
        points = np.empty((len(self.rules.boxes), len(self)), np.int32)
        mark_points(self._model.links.arrays, self._choices, self.games, hands, allowed, points)
        return hands, allowed, points

    def checked(self, actions: ArrayLike) -> Ints:
        """Check that each game has one action, which is in range but may not be legal."""
        given = np.asarray(actions)
        if given.shape != (len(self),) or given.dtype.kind not in "iu":
            raise InputError(
                f"The actions are {given.dtype} in the shape {given.shape}. "
                f"Give a whole number for each game: {len(self)} in all."
            )
        if (beyond := (given < 0) | (given >= self.actions)).any():
            raise InputError(
                f"There is no action {given[beyond][0]}. Give 0 to {self.actions - 1}."
            )
        return given.astype(np.int64)

    def play(self, actions: Ints, random: Randomness) -> Ints:
        """Take legal actions, and return the points gained. A finished game stays as it is."""
        if isinstance(random, list):
            thrown = np.ones(self.games.dice.shape, np.uint8)
            for game in np.flatnonzero(~self.is_over):
                thrown[game] = random[game].integers(1, 7, self.rules.dice, np.uint8)
        else:
            thrown = random.integers(1, 7, self.games.dice.shape, np.uint8)
        return self.play_with(actions, thrown)

    def play_with(self, actions: Ints, thrown: Ints) -> Ints:
        """Play as `play` does. Any die that is rolled takes its face from `thrown[game, die]`."""
        before = self.games.score.copy()
        play_actions(self._model.links.arrays, self._choices, self.games, actions, thrown)
        return self.games.score - before

    def option_values(self, solution: Solution) -> Floats:
        """Return [game, action]: its value. A finished game's are all 0."""
        games, is_over = self.games, self.is_over
        states = np.where(is_over, 0, games.card + games.spare * self._model.space.cards)
        rerolls = np.where(is_over, 0, self.rules.rolls + games.spare - games.roll)
        values = priced(solution, states, games.dice, rerolls)
        values[is_over] = 0
        return values

    def judged(self, values: Floats, actions: Ints) -> tuple[Floats, Ints]:
        """Return [game]: what its action loses; and [game]: the best action."""
        most, best = np.empty(len(values)), np.empty(len(values), int)
        judge_options(values, self._tie_order, most, best)
        losses = most - values[np.arange(len(values)), actions]
        return np.where(losses > TIE, losses, 0.0), best

    def best_actions(self, values: Floats) -> Ints:
        return self.judged(values, np.zeros(len(values), int))[1]


_GAMES_AT_ONCE = 2**14


class Round(NamedTuple):
    """One decision in each of the games that are still going."""

    batch: Batch
    games: Ints  # Their numbers.
    seen: Observations
    values: Floats
    actions: Ints
    gains: Ints


def play_through(
    solution: Solution, choose: Callable[[Batch, Floats], ArrayLike], games: int, seed: int
) -> Iterator[Round]:
    random = np.random.default_rng(seed)
    for first in range(0, games, _GAMES_AT_ONCE):
        numbers = np.arange(first, min(first + _GAMES_AT_ONCE, games))
        batch = Batch(solution.rules, len(numbers))
        batch.restart(slice(None), random)
        while len(batch):
            seen, values = batch.observations(), batch.option_values(solution)
            actions = batch.checked(choose(batch, values))
            if (is_illegal := np.isnan(values[np.arange(len(batch)), actions])).any():
                row = is_illegal.argmax()
                where = ", ".join(f"{fact}={column[row].tolist()}" for fact, column in seen.items())
                raise InputError(
                    f"The policy chose action {actions[row]} for {where}, where it is not legal. "
                    'Choose among those that "action_mask" marks.'
                )
            yield Round(batch, numbers, seen, values, actions, batch.play(actions, random))
            numbers = numbers[~batch.is_over]
            batch.drop_finished()
