"""A game in progress."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from random import Random
from types import MappingProxyType
from typing import Any, Self, TypeVar

from msgspec import structs

from yacht_solver._errors import InputError, located, of_type, quoted
from yacht_solver._files import FilePath
from yacht_solver._frozen import Frozen
from yacht_solver._model.rules import Rules
from yacht_solver._model.turn_order import next_seat
from yacht_solver._play.actions import Action, KeepAction, ScoreAction
from yacht_solver._play.corrections import check_move, corrected, with_entry
from yacht_solver._play.goal import Goal
from yacht_solver._play.players import checked_names, checked_seed, seat_of
from yacht_solver._play.position import Position
from yacht_solver._play.scorecard import Scorecard, checked_card, open_count
from yacht_solver._play.seating import Seating
from yacht_solver._play.turn import Turn
from yacht_solver._rules.dice import Dice, DiceLike, parse_keep, parse_reroll, spaced

HINTS = ("always", "ask", "mistakes")

# The turn in progress, before anything has happened in it.
_NEW_TURN: dict[str, Any] = {"rolls": (), "keeps": (), "final_only": False, "hinted": ()}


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
    rolls: tuple[Dice, ...]  # This and the next three are of the turn in progress, as in `Turn`.
    keeps: tuple[Dice, ...]
    final_only: bool
    hinted: tuple[int, ...]
    _out_of_turn: int | None  # The seat that is taking this turn, if it isn't the next one.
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
        self._set(turns=(), _out_of_turn=None, **_NEW_TURN)
        self._set_seating(computers or {}, seed)
        self._set_advice(hints, goal)

    @property
    def computers(self) -> Mapping[str, str]:
        return MappingProxyType(self._computers)

    @property
    def player(self) -> str:
        """Whose turn it is: the first player with the most open boxes, unless `out_of_turn`."""
        return self.players[self._seat]

    @property
    def dice(self) -> Dice | None:
        """The roll that awaits a decision, or None if the dice must be rolled."""
        return self.rolls[-1] if len(self.rolls) > len(self.keeps) else None

    @property
    def position(self) -> Position:
        """The decision that awaits. The dice must have been rolled."""
        roll = self.rules.rolls if self.final_only else len(self.rolls)
        return Position(self.card(), self._rolled(), roll)

    @property
    def has_begun(self) -> bool:
        """Whether there is anything to lose: a box filled, dice kept, or real dice noted."""
        has_real_dice = bool(self.rolls) and self.seed is None
        return has_real_dice or bool(self.keeps) or any(card.filled for card in self.cards)

    @property
    def is_over(self) -> bool:
        return all(card.is_full for card in self.cards)

    @property
    def needs_nobody(self) -> bool:
        """Whether the next step is a computer player's, or a roll of virtual dice."""
        rolls_itself = self.seed is not None and self.dice is None
        return not self.is_over and (self.player in self._computers or rolls_itself)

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

    def with_spares(self, spares: Iterable[int]) -> Self:
        """Say how many spare rolls each player holds, in seat order. A sheet doesn't show that."""
        held = list(spares)
        if self.turns or self.rolls:
            raise InputError("This record counts the spare rolls itself. Leave them out.")
        if len(held) != len(self.players):
            raise InputError(f"Give the spare rolls of each of the {len(self.players)} players.")
        cards = tuple(map(Scorecard.with_spare, self.starts, held))
        return self._with(starts=cards, cards=cards)

    def with_hints(self, hints: str) -> Self:
        """Advise in this way from now on, without forgetting where advice was on show before."""
        game = self.with_advice(hints, self.goal)
        if self.hints not in (None, "always") or hints == "always":
            return game

        def every_roll(rolls: tuple[Dice, ...], player: str) -> tuple[int, ...]:
            return () if player in self._computers else tuple(range(1, len(rolls) + 1))

        turns = [structs.replace(t, hinted=every_roll(t.rolls, t.player)) for t in self.turns]
        return game._with(turns=tuple(turns), hinted=every_roll(self.rolls, self.player))

    def with_hint_seen(self) -> Self:
        """Note that advice on these dice was asked for, so that the choice won't count as skill."""
        self._rolled()
        return self._with(hinted=tuple(sorted({*self.hinted, len(self.rolls)})))

    def out_of_turn(self, player: str) -> Self:
        """Let this player take the next turn, whoever's it is."""
        seat = seat_of(player, self.players)
        if seat == self._seat:
            return self
        if self.rolls:
            raise InputError(f"{quoted(self.player)} has rolled. Finish that turn, or undo it.")
        if self.cards[seat].is_full:
            raise InputError(f"{quoted(player)} has no box open. Check the name.")
        return self._taken_by(seat)

    def legal_actions(self) -> list[Action]:
        """What may be done with the dice on the table; nothing if they must be rolled."""
        return self.position.legal_actions() if self.dice else []

    def roll(self, dice: DiceLike | None = None, *, final: bool = False) -> Self:
        """Note a roll, whole or only the dice rerolled. With none given, roll virtual dice.

        `final` dice are all that is known of a turn: its box is judged, and its keeps aren't.
        """
        self._check_playing()
        if final:
            if self.rules.spare_rolls:
                raise InputError(
                    "Spare rolls have to be counted. Give each roll, or just the score."
                )
            if self.keeps or self.seed is not None:
                raise InputError("This turn's rolls are being noted, so give each one.")
            return self._with(rolls=(self.rules.parse_dice(dice or ""),), final_only=True)
        if self.dice:
            raise InputError(f"{spaced(self.dice)} is on the table. Keep dice or fill a box first.")
        kept = self.keeps[-1] if self.keeps else ()
        if dice is None:
            dice = self._virtual_dice(f"{len(self.turns)}.{len(self.rolls)}")[len(kept) :]
        return self._with(rolls=(*self.rolls, parse_reroll(dice, kept, self.rules.dice)))

    def keep(self, dice: DiceLike) -> Self:
        hand = self._rolled()
        if not self.position.rerolls:
            raise InputError(f"Roll {self.card().rolls} was the last of this turn. Fill a box.")
        return self._with(keeps=(*self.keeps, parse_keep(dice, hand)))

    def fill(self, box: str) -> Self:
        return self._end_turn(box, self.card().fill(box, self._rolled(), self.position.roll))

    def write(
        self, box: str, points: int, extra_yahtzee: bool = False, *, spare: int | None = None
    ) -> Self:
        """End the turn with just a box, its points, and the `spare` rolls then held, if any can be.

        Any rolls noted for it are dropped.
        """
        self._check_playing()
        card = self.card().write(box, points, extra_yahtzee, spare=spare)
        if card.spare is None:
            raise InputError(f"Say how many spare rolls are left, like '{box} {points} spare 0'.")
        return self._with(**_NEW_TURN)._end_turn(box, card)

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
            hinted = tuple(roll for roll in self.hinted if roll < len(self.rolls))
            game = self._with(rolls=self.rolls[:-1], final_only=False, hinted=hinted)
            return game if game.rolls else game._with(_out_of_turn=None)
        if self.keeps:
            return self._with(keeps=self.keeps[:-1])
        if not self.turns:
            raise InputError("There is nothing to undo.")
        *earlier, last = self.turns
        game = self._replayed(self.starts, earlier)
        return game._in_the_middle_of(last) if last.rolls else game

    def undo_move(self) -> Self:
        """The game before the last step that a person took."""
        game = self.undo()
        while game.needs_nobody:
            game = game.undo()
        return game

    def correct(
        self,
        player: str,
        box: str,
        points: int | None = None,
        *,
        new_box: str | None = None,
        extra_yahtzee: bool = False,
    ) -> Self:
        """Change an earlier entry, and perhaps its box. Its dice stay if they pay those points.

        With no `points`, they are what its dice pay in the new box.
        """
        seat, old = seat_of(player, self.players), self.rules.box(box).name
        new, name = self.rules.box(new_box or old).name, self.players[seat]
        own = [turn for turn in self.turns if turn.player == name]
        start, changes = corrected(self.starts[seat], own, old, new, points, extra_yahtzee)
        return self._amended({seat: start}, changes)

    def move_entry(self, player: str, box: str, to_player: str) -> Self:
        """Give an entry, with its dice, to the player that it was meant for."""
        giver, taker = (seat_of(name, self.players) for name in (player, to_player))
        box = self.rules.box(box).name
        check_move(box, player, self.cards[giver], to_player, self.cards[taker])
        for turn in self.turns:
            if (turn.player, turn.box) == (self.players[giver], box):
                return self._amended({}, {turn: structs.replace(turn, player=self.players[taker])})
        given, taken = self.starts[giver], self.starts[taker]
        starts = {
            giver: with_entry(given, {box: None}),
            taker: with_entry(taken, {box: given.filled[box]}),
        }
        return self._amended(starts, {})

    def rename(self, player: str, new_name: str) -> Self:
        names = {name: name for name in self.players} | {self.find_player(player): new_name}
        return self._with(
            players=checked_names(names.values()),
            turns=tuple(structs.replace(turn, player=names[turn.player]) for turn in self.turns),
            _computers={names[name]: goal for name, goal in self._computers.items()},
        )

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
        return self._next_seat if self._out_of_turn is None else self._out_of_turn

    @property
    def _next_seat(self) -> int:
        return next_seat([open_count(card) for card in self.cards])

    def _taken_by(self, seat: int) -> Self:
        return self._with(_out_of_turn=None if seat == self._next_seat else seat)

    def _in_the_middle_of(self, turn: "Turn | BaseGame") -> Self:
        game = self._taken_by(self.players.index(turn.player))
        return game._with(**{part: getattr(turn, part) for part in _NEW_TURN})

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

    def _end_turn(self, box: str, card: Scorecard) -> Self:
        seat, name = self._seat, self.rules.box(box).name
        extra = card.yahtzee_bonus - self.cards[seat].yahtzee_bonus
        turn = Turn(
            player=self.players[seat],
            box=name,
            points=card.filled[name],
            bonus=extra + card.upper_bonus - self.cards[seat].upper_bonus,
            extra_yahtzee=extra > 0,
            spare=card.spare or 0,
            **{part: getattr(self, part) for part in _NEW_TURN},
        )
        cards = (*self.cards[:seat], card, *self.cards[seat + 1 :])
        return self._with(cards=cards, turns=(*self.turns, turn), _out_of_turn=None, **_NEW_TURN)

    def _replayed(self, starts: tuple[Scorecard, ...], turns: Iterable[Turn]) -> Self:
        game = self._with(starts=starts, cards=starts, turns=(), _out_of_turn=None, **_NEW_TURN)
        for turn in turns:
            game = game._in_the_middle_of(turn)
            game = game._end_turn(turn.box, turn.applied_to(game.card()))
        return game

    def _amended(self, starts: dict[int, Scorecard], turns: dict[Turn, Turn]) -> Self:
        """With some starting cards and turns replaced. Dice that are rolled stay their roller's."""
        new_starts = tuple(starts.get(seat, start) for seat, start in enumerate(self.starts))
        with located("That would make a later turn illegal"):
            game = self._replayed(new_starts, [turns.get(turn, turn) for turn in self.turns])
        can_go_on = self.rolls and not game.card(self.player).is_full
        return game._in_the_middle_of(self) if can_go_on else game


AnyGame = TypeVar("AnyGame", bound=BaseGame)
Value = TypeVar("Value")


def checked_game(game: AnyGame) -> AnyGame:
    return of_type(game, BaseGame, "a game", "Make one with Game(rules, players)")


def _by_name(given: Mapping[str, Value]) -> Mapping[str, Value]:
    return of_type(given, Mapping, "a dict", "Give one with players' names as its keys")
