"""A game in progress."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from random import Random
from types import MappingProxyType
from typing import Self, TypeVar

from yacht_solver._errors import InputError, located, of_type, quoted
from yacht_solver._files import FilePath
from yacht_solver._frozen import Frozen
from yacht_solver._model.rules import Rules
from yacht_solver._model.turn_order import next_seat
from yacht_solver._play.actions import Action, KeepAction, ScoreAction
from yacht_solver._play.corrections import corrected
from yacht_solver._play.goal import Goal
from yacht_solver._play.players import checked_names, checked_seed, seat_of
from yacht_solver._play.position import Position
from yacht_solver._play.scorecard import Scorecard, checked_card, open_count
from yacht_solver._play.seating import Seating
from yacht_solver._play.turn import Turn
from yacht_solver._rules.dice import Dice, DiceLike, parse_keep, parse_reroll, spaced

HINTS = ("always", "ask", "mistakes")


class BaseGame(Frozen):
    """All the rules of a game at the table. The public `Game` adds reading and writing."""

    rules: Rules
    players: tuple[str, ...]
    seed: int | None
    hints: str | None
    goal: str | None
    starts: tuple[Scorecard, ...]
    cards: tuple[Scorecard, ...]
    turns: tuple[Turn, ...]
    rolls: tuple[Dice, ...]  # Of the turn in progress, like `keeps`.
    keeps: tuple[Dice, ...]
    _computers: dict[str, str]

    def __init__(
        self,
        rules: Rules | FilePath,
        players: Iterable[str],
        *,
        starts: Mapping[str, Scorecard] | None = None,
        computers: Mapping[str, Goal | str] | None = None,
        seed: int | None = None,
        hints: str | None = None,
        goal: Goal | str | None = None,
    ) -> None:
        rules, names = Rules.load(rules), checked_names(players)
        cards = [Scorecard(rules)] * len(names)
        for name, card in _by_name(starts or {}).items():
            if checked_card(card).rules != rules or len(card.filled) + len(card.open_boxes) < len(
                rules.boxes
            ):
                raise InputError(f"Give {quoted(name)} a card of {rules.name}, box by box.")
            cards[seat_of(name, names)] = card
        self._set(rules=rules, players=names, starts=tuple(cards), cards=tuple(cards))
        self._set(turns=(), rolls=(), keeps=())
        self._set_seating(computers or {}, seed)
        self._set_advice(hints, goal)

    @property
    def computers(self) -> Mapping[str, str]:
        return MappingProxyType(self._computers)

    @property
    def player(self) -> str:
        """Whose turn it is: the first player with the most open boxes."""
        return self.players[self._seat]

    @property
    def dice(self) -> Dice | None:
        """The roll that awaits a decision, or None if the dice must be rolled."""
        return self.rolls[-1] if len(self.rolls) > len(self.keeps) else None

    @property
    def position(self) -> Position:
        """The decision that awaits. The dice must have been rolled."""
        return Position(self.card(), self._rolled(), len(self.rolls))

    @property
    def has_begun(self) -> bool:
        """Whether there is anything to lose: a box filled, dice kept, or real dice noted."""
        has_real_dice = bool(self.rolls) and self.seed is None
        return has_real_dice or bool(self.keeps) or any(card.filled for card in self.cards)

    @property
    def is_over(self) -> bool:
        return all(card.is_full for card in self.cards)

    def find_player(self, name: str) -> str:
        """A player's name as the game spells it."""
        return self.players[seat_of(name, self.players)]

    def card(self, player: str | None = None) -> Scorecard:
        return self.cards[self._seat if player is None else seat_of(player, self.players)]

    def opponents(self, player: str | None = None) -> list[Scorecard]:
        """The other cards, in the order that they play next."""
        seat = self._seat if player is None else seat_of(player, self.players)
        return Seating(self.cards, seat).rivals

    def ranking(self) -> list[tuple[int, str, int]]:
        """(place, name, score), best first. Tied players share a place."""
        scores = [card.total or 0 for card in self.cards]
        places = [1 + sum(other > score for other in scores) for score in scores]
        return sorted(zip(places, self.players, scores, strict=True), key=lambda row: row[0])

    def with_seating(self, computers: Mapping[str, Goal | str], seed: int | None) -> Self:
        """The same game with other computer players and virtual dice."""
        game = self._with()
        game._set_seating(computers, seed)
        return game

    def with_advice(self, hints: str | None, goal: Goal | str | None) -> Self:
        """The same game with another note of when to advise, and by which strategy."""
        game = self._with()
        game._set_advice(hints, goal)
        return game

    def legal_actions(self) -> list[Action]:
        """What may be done with the dice on the table; nothing if they must be rolled."""
        return self.position.legal_actions() if self.dice else []

    def roll(self, dice: DiceLike | None = None) -> Self:
        """Note a roll, whole or only the dice rerolled. With none given, roll virtual dice."""
        self._check_playing()
        if self.dice:
            raise InputError(f"{spaced(self.dice)} is on the table. Keep dice or fill a box first.")
        kept = self.keeps[-1] if self.keeps else ()
        if dice is None:
            dice = self._virtual_dice(f"{len(self.turns)}.{len(self.rolls)}")[len(kept) :]
        return self._with(rolls=(*self.rolls, parse_reroll(dice, kept, self.rules.dice)))

    def keep(self, dice: DiceLike) -> Self:
        hand = self._rolled()
        if len(self.rolls) == self.rules.rolls:
            raise InputError(f"Roll {self.rules.rolls} was the last of this turn. Fill a box.")
        return self._with(keeps=(*self.keeps, parse_keep(dice, hand)))

    def fill(self, box: str) -> Self:
        return self._end_turn(box, self.card().fill(box, self._rolled()), self.rolls, self.keeps)

    def write(self, box: str, points: int, extra_yahtzee: bool = False) -> Self:
        """End the turn with just a box and its points. Any rolls noted for it are dropped."""
        self._check_playing()
        return self._end_turn(box, self.card().write(box, points, extra_yahtzee), (), ())

    def play(self, option: Action) -> Self:
        """Make one of the `legal_actions`, or an option from advice."""
        if isinstance(option, KeepAction):
            return self.keep(option.dice)
        if isinstance(option, ScoreAction):
            return self.fill(option.box)
        raise InputError(
            f"{quoted(option)} is not an action. Take one from legal_actions() or from advice, "
            "or call keep or fill."
        )

    def play_turn(
        self, choose: Callable[[Self], Action], roll: Callable[[Self], DiceLike] | None = None
    ) -> Self:
        """Play to the end of this turn, asking `choose` at each decision.

        `roll` is asked for each roll's dice; without it, they are virtual.
        """
        game = self
        while len(game.turns) == len(self.turns):
            if game.dice is None:
                game = game.roll(roll(game) if roll else None)
            game = game.play(choose(game))
        return game

    def restarted(self) -> Self:
        """The game as it was before its first turn."""
        return self._replayed(self.starts, ())

    def undo(self) -> Self:
        """The game before its last roll, keep or entry."""
        if self.dice:
            return self._with(rolls=self.rolls[:-1])
        if self.keeps:
            return self._with(keeps=self.keeps[:-1])
        if not self.turns:
            raise InputError("There is nothing to undo.")
        *earlier, last = self.turns
        return self._replayed(self.starts, earlier)._with(rolls=last.rolls, keeps=last.keeps)

    def correct(
        self,
        player: str,
        box: str,
        points: int,
        *,
        new_box: str | None = None,
        extra_yahtzee: bool = False,
    ) -> Self:
        """Change an earlier entry, and perhaps its box. Its dice stay if they pay those points."""
        seat, old = seat_of(player, self.players), self.rules.box(box).name
        new, name = self.rules.box(new_box or old).name, self.players[seat]
        own = [turn for turn in self.turns if turn.player == name]
        start, changes = corrected(self.starts[seat], own, old, new, points, extra_yahtzee)
        starts = (*self.starts[:seat], start, *self.starts[seat + 1 :])
        with located("That would make a later turn illegal"):
            game = self._replayed(starts, [changes.get(turn, turn) for turn in self.turns])
        return game._with(rolls=self.rolls, keeps=self.keeps)

    def roll_off(self, roll: Callable[[str, Dice], DiceLike] = lambda _, dice: dice) -> Self:
        """Let the highest roll start; ties roll again.

        `roll` gets a name and virtual dice, and returns those dice or the real ones.
        """
        if self.turns or self.rolls:
            raise InputError("The game has begun. Roll for who starts before the first turn.")
        rivals, throws = list(self.players), count()
        while len(rivals) > 1:
            totals: Counter[str] = Counter()
            for name in rivals:
                virtual = tuple(sorted(self._virtual_dice(f"start.{next(throws)}")))
                totals[name] = sum(self.rules.parse_dice(roll(name, virtual)))
            rivals = [name for name in rivals if totals[name] == max(totals.values())]
        first = self.players.index(rivals[0])
        cards = self.starts[first:] + self.starts[:first]
        players = self.players[first:] + self.players[:first]
        game = self._with(players=players, starts=cards, cards=cards)
        return game.with_seating(self._computers, self.seed)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BaseGame) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.players, self.turns, self.rolls))

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {score}" for _, name, score in self.ranking())
        return f"<Game of {self.rules.name}: {scores}>"

    @property
    def _seat(self) -> int:
        return next_seat([open_count(card) for card in self.cards])

    def _with(self, **changes: object) -> Self:
        game = object.__new__(type(self))
        game._set(**vars(self) | changes)
        return game

    def _set_seating(self, computers: Mapping[str, Goal | str], seed: int | None) -> None:
        goals = {
            self.find_player(name): str(Goal.parse(goal))
            for name, goal in _by_name(computers).items()
        }
        self._set(
            seed=None if seed is None else checked_seed(seed),
            _computers={name: goals[name] for name in self.players if name in goals},
        )

    def _set_advice(self, hints: str | None, goal: Goal | str | None) -> None:
        if hints not in (None, *HINTS):
            raise InputError(f"hints can't be {quoted(hints)}. Choose always, ask or mistakes.")
        self._set(hints=hints, goal=None if goal is None else str(Goal.parse(goal)))

    def _virtual_dice(self, throw: str) -> Dice:
        """Each throw has its own stream, so neither undo nor resume changes the dice."""
        random = Random(None if self.seed is None else f"{self.seed}.{throw}")
        return tuple(1 + int(6 * random.random()) for _ in range(self.rules.dice))

    def _check_playing(self) -> None:
        if self.is_over:
            raise InputError("Every box is filled, so the game is over. No turn can follow.")

    def _rolled(self) -> Dice:
        if self.dice is None:
            raise InputError("The dice have not been rolled. Give the roll first.")
        return self.dice

    def _end_turn(
        self, box: str, card: Scorecard, rolls: tuple[Dice, ...], keeps: tuple[Dice, ...]
    ) -> Self:
        seat, name = self._seat, self.rules.box(box).name
        extra = card.yahtzee_bonus - self.cards[seat].yahtzee_bonus
        bonus = extra + card.upper_bonus - self.cards[seat].upper_bonus
        turn = Turn(self.players[seat], rolls, keeps, name, card.filled[name], bonus, extra > 0)
        cards = (*self.cards[:seat], card, *self.cards[seat + 1 :])
        return self._with(cards=cards, turns=(*self.turns, turn), rolls=(), keeps=())

    def _replayed(self, starts: tuple[Scorecard, ...], turns: Iterable[Turn]) -> Self:
        game = self._with(starts=starts, cards=starts, turns=(), rolls=(), keeps=())
        for turn in turns:
            game = game._end_turn(turn.box, turn.applied_to(game.card()), turn.rolls, turn.keeps)
        return game


AnyGame = TypeVar("AnyGame", bound=BaseGame)
Value = TypeVar("Value")


def checked_game(game: AnyGame) -> AnyGame:
    return of_type(game, BaseGame, "a game", "Make one with Game(rules, players)")


def _by_name(given: Mapping[str, Value]) -> Mapping[str, Value]:
    return of_type(given, Mapping, "a dict", "Give one with players' names as its keys")
