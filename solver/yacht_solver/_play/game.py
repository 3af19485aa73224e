"""A game in progress. Its files are read and written by `_records`, which builds on it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from itertools import count
from pathlib import Path
from random import Random
from types import MappingProxyType
from typing import Any, Self, TypeVar

from msgspec import structs

from yacht_solver._errors import InputError, listed, located, of_type, quoted, whole_number
from yacht_solver._files import FilePath, read_bytes, within_limit
from yacht_solver._play.actions import Action, KeepAction, ScoreAction
from yacht_solver._play.corrections import Amendment, Cell, Pad, cell_of
from yacht_solver._play.goal import Goal
from yacht_solver._play.position import Position
from yacht_solver._play.scorecard import Scorecard, checked_card, most_spare_left, open_count
from yacht_solver._play.seating import Seating, checked_names, checked_seed, next_seat, seat_of
from yacht_solver._play.turn import Turn
from yacht_solver._reporter import Reporter
from yacht_solver._rules.dice import Dice, DiceLike, parse_keep, parse_reroll, spaced
from yacht_solver._rules.rules import Rules
from yacht_solver._types import Frozen

HINTS = ("always", "ask", "mistakes", "never")
KEEPING = ("scores", "last-dice", "every-roll")

# The turn in progress, before anything has happened in it.
_NEW_TURN: dict[str, Any] = {"rolls": (), "keeps": (), "final_only": False, "hinted": ()}
_BETWEEN_TURNS = _NEW_TURN | {"final_spare": 0, "_out_of_turn": None}


class Game(Frozen):
    """A game for 1 to 8 players. It never changes: each step returns a new game.

    `starts` gives cards that are already under way, and `computers` maps names to strategies.
    `seed` makes the virtual dice repeat. `hints` and `goal` are kept for the front end.

    >>> game = Game("yahtzee", ["Ann", "Bo"]).roll("11666").keep("666").roll("36").fill("sixes")
    >>> game.player, game.card("Ann").total
    ('Bo', 24)
    >>> print(game.to_record().splitlines()[-1])
    Ann: 11666 keep 666 > 36666 sixes 24
    """

    rules: Rules
    players: tuple[str, ...]
    seed: int | None
    hints: str | None
    goal: str | None
    keeping: str
    starts: tuple[Scorecard, ...]
    cards: tuple[Scorecard, ...]
    turns: tuple[Turn, ...]
    rolls: tuple[Dice, ...]  # This and the next three are of the turn in progress, as in `Turn`.
    keeps: tuple[Dice, ...]
    final_only: bool
    hinted: tuple[int, ...]
    final_spare: int  # The spare rolls left, if this turn is known only by its final dice.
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
        keeping: str = "every-roll",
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
        self._set(turns=(), keeping=_checked_keeping(keeping), **_BETWEEN_TURNS)
        self._set_seating(computers or {}, seed)
        self._set_advice(hints, goal)

    @classmethod
    def read(
        cls,
        path: FilePath,
        rules: Rules | FilePath | None = None,
        *,
        default_rules: Rules | FilePath = "yahtzee",
        reporter: Reporter | None = None,
    ) -> Self:
        """A game from a record or a score sheet. A record's rules must match `rules`, if given."""
        from yacht_solver._records.reader import read_game

        data = read_bytes(path)
        return read_game(cls, data, Path(path), rules, default_rules, reporter or Reporter())

    @classmethod
    def from_bytes(
        cls,
        data: bytes,
        *,
        default_rules: Rules | FilePath = "yahtzee",
        reporter: Reporter | None = None,
        labels: Mapping[str, str | None] | None = None,
    ) -> Self:
        """As `read`, for an upload: whatever it says, it opens no file.

        `labels` says which box, or None for no box, each of a sheet's own labels stands for.
        """
        from yacht_solver._records.reader import read_game

        data = within_limit(of_type(data, bytes, "bytes", "For text, use from_record"), "The file")
        return read_game(cls, data, None, None, default_rules, reporter or Reporter(), labels)

    @classmethod
    def from_record(cls, text: str) -> Self:
        from yacht_solver._records.reader import read_record

        return read_record(cls, of_type(text, str, "text", "For a file, use Game.read"))

    def to_record(self) -> str:
        from yacht_solver._records.writer import write_record

        return write_record(self)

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
        card = self.card()
        roll = card.rolls - self.final_spare if self.final_only else len(self.rolls)
        return Position(card, self._rolled(), roll, self.final_spare > 0)

    @property
    def is_out_of_turn(self) -> bool:
        return self._out_of_turn is not None

    @property
    def shows_every_hint(self) -> bool:
        return self.hints in (None, "always")

    @property
    def shows_hint(self) -> bool:
        """Whether advice is on show at this roll."""
        return self.shows_every_hint or len(self.rolls) in self.hinted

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

    def card_before(self, player: str, box: str) -> Scorecard:
        """A player's card as it was just before they filled this box."""
        return self._pad.card_before(self._cell(player, box))

    def most_spare_left(self, player: str | None = None) -> int:
        """The most spare rolls that a player can hold once their turn is written."""
        is_rolling = player is None or self.find_player(player) == self.player
        return most_spare_left(self.card(player), len(self.keeps) + 1 if is_rolling else 1)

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

    def with_keeping(self, keeping: str) -> Self:
        """The same game, kept from now on by "scores", "last-dice" or "every-roll"."""
        return self._with(keeping=_checked_keeping(keeping))

    def with_settings_of(self, other: "Game") -> Self:
        """With another game's hints, goal and way of keeping, and the hints seen in it."""
        seen = {(turn.rolls, turn.keeps): turn.hinted for turn in other.turns}
        seen[other.rolls, other.keeps] = other.hinted

        def hinted(turn: "Turn | Game") -> tuple[int, ...]:
            return tuple(sorted({*turn.hinted, *seen.get((turn.rolls, turn.keeps), ())}))

        game = self.with_hints(other.hints or "always").with_advice(other.hints, other.goal)
        turns = tuple(structs.replace(turn, hinted=hinted(turn)) for turn in game.turns)
        return game._with(turns=turns, hinted=hinted(game), keeping=other.keeping)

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
        if not self.shows_every_hint or game.shows_every_hint:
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

    def roll(
        self, dice: DiceLike | None = None, *, final: bool = False, spare: int | None = None
    ) -> Self:
        """Note a roll, whole or only the dice rerolled. With none given, roll virtual dice.

        `final` dice are all that is known of a turn: its box is judged, and its keeps aren't.
        Where there are spare rolls, they come with the number that are left, as `spare`.
        """
        self._check_playing()
        if final:
            if (most := most_spare_left(self.card())) and spare is None:
                raise InputError(
                    "Spare rolls have to be counted. Say how many are left, like 'spare 0'."
                )
            if self.keeps or self.seed is not None:
                raise InputError("This turn's rolls are being noted, so give each one.")
            left = whole_number(spare or 0, "The spare rolls left", 0, most)
            hand = self.rules.parse_dice(dice or "")
            return self._with(rolls=(hand,), final_only=True, final_spare=left)
        if self.dice:
            raise InputError(f"{spaced(self.dice)} is on the table. Keep dice or fill a box first.")
        kept = self.keeps[-1] if self.keeps else ()
        if dice is None:
            dice = self._virtual_dice(f"{len(self.turns)}.{len(self.rolls)}")[len(kept) :]
        return self._with(rolls=(*self.rolls, parse_reroll(dice, kept, self.rules.dice)))

    def keep(self, dice: DiceLike) -> Self:
        hand = self._rolled()
        if self.final_only:
            raise InputError("These dice were the last of this turn. Fill a box, or undo them.")
        if not self.position.rerolls:
            raise InputError(f"Roll {self.card().rolls} was the last of this turn. Fill a box.")
        return self._with(keeps=(*self.keeps, parse_keep(dice, hand)))

    def fill(self, box: str) -> Self:
        return self._end_turn(box, self.card().fill(box, self._rolled(), self.position.roll))

    def write(
        self,
        box: str,
        points: int,
        extra_yahtzee: bool = False,
        *,
        spare: int | None = None,
        player: str | None = None,
    ) -> Self:
        """End the turn with just a box, its points, and the `spare` rolls then held, if any can be.

        Any rolls noted for it are dropped. Another `player` writes out of turn, and then the turn
        that was under way goes on.
        """
        self._check_playing()
        if player is not None and (seat := seat_of(player, self.players)) != self._seat:
            aside = self._with(**_BETWEEN_TURNS).out_of_turn(self.players[seat])
            return aside.write(box, points, extra_yahtzee, spare=spare)._going_on_with(self)
        if self.keeps and self.rules.spare_rolls:  # A spare roll that was spent stays spent.
            most = self.most_spare_left()
            if spare is not None or not most:
                spare = whole_number(spare or 0, "The spare rolls left", 0, most)
        card = self.card().write(box, points, extra_yahtzee, spare=spare)
        if card.spare is None:
            raise InputError(f"Say how many spare rolls are left, like '{box} {points} spare 0'.")
        return self._with(**_NEW_TURN)._end_turn(box, card)

    def with_turn(self, turn: Turn) -> Self:
        """Add a turn as it was recorded, whoever's turn it is."""
        game = self._in_the_middle_of(turn)
        return game._end_turn(turn.box, turn.applied_to(game.card()))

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
        self,
        choose: Callable[[Self], Action],
        roll: Callable[[Self], DiceLike | None] | None = None,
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
            game = self._with(rolls=self.rolls[:-1], hinted=hinted)
            return game if game.rolls else game._with(**_BETWEEN_TURNS)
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
        extra_yahtzee: bool | None = False,
    ) -> Self:
        """Change an earlier entry, and perhaps its box. Its dice stay if they pay those points.

        With no `points`, they are what its dice pay in the new box. With `extra_yahtzee=None`, it
        keeps any such bonus that it could still earn.
        """
        cell, box = self._cell(player, box), self.rules.box(new_box or box).name
        return self._amended(self._pad.corrected(cell, box, points, extra_yahtzee))

    def move_entry(self, player: str, box: str, to_player: str) -> Self:
        """Give an entry, with its dice, to the player that it was meant for."""
        source, target = self._cell(player, box), self._cell(to_player, box)
        if self._pad.is_filled(source) and self._pad.is_filled(target):
            raise InputError(
                f"{quoted(to_player)} has filled {target.box} too. Correct each entry instead."
            )
        return self._amended(self._pad.swapped(source, target))

    def swap(self, player: str, box: str, to_player: str, to_box: str) -> Self:
        """Move an entry to any other cell. An entry that is there takes its place.

        Like `erase`, it is refused if a later turn would lose by it.
        """
        cells = self._cell(player, box), self._cell(to_player, to_box)
        return self._amended(self._pad.swapped(*cells), spares_later_turns=True)

    def erase(self, player: str, box: str) -> Self:
        """Open a box again, as if that turn had not been taken."""
        return self._amended(self._pad.erased(self._cell(player, box)), spares_later_turns=True)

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
        return isinstance(other, Game) and vars(self) == vars(other)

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

    @property
    def _pad(self) -> Pad:
        return Pad(dict(zip(self.players, self.starts, strict=True)), self.turns)

    def _cell(self, player: str, box: str) -> Cell:
        return Cell(self.find_player(player), self.rules.box(box).name)

    def _taken_by(self, seat: int) -> Self:
        return self._with(_out_of_turn=None if seat == self._next_seat else seat)

    def _in_the_middle_of(self, turn: "Turn | Game") -> Self:
        game = self._taken_by(self.players.index(turn.player))
        spare = turn.spare if isinstance(turn, Turn) else turn.final_spare
        parts = {part: getattr(turn, part) for part in _NEW_TURN}
        return game._with(final_spare=spare if turn.final_only else 0, **parts)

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
            raise InputError(f"hints can't be {quoted(hints)}. Choose {listed(HINTS, 'or')}.")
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
        return self._with(cards=cards, turns=(*self.turns, turn), **_BETWEEN_TURNS)

    def _replayed(self, starts: tuple[Scorecard, ...], turns: Iterable[Turn]) -> Self:
        game = self._with(starts=starts, cards=starts, turns=(), **_BETWEEN_TURNS)
        return reduce(type(self).with_turn, turns, game)

    def _amended(self, amendment: Amendment, spares_later_turns: bool = False) -> Self:
        game = self._replayed(tuple((self._pad.starts | amendment.starts).values()), ())
        for old in self.turns:
            if cell_of(old) in amendment.turns:
                new = amendment.turns[cell_of(old)]
                game = game._with_amended(new) if new else game
                continue
            entry = f"{old.points} in {old.box} for {quoted(old.player)}"
            with located(f"That would make a later turn illegal, {entry}"):
                game = game._with_amended(old)
            now = game.turns[-1]
            is_worse = now.points < old.points or now.extra_yahtzee < old.extra_yahtzee
            if spares_later_turns and is_worse:
                loss = "its Yahtzee bonus" if now.points == old.points else "its points"
                raise InputError(
                    f"That would cost a later turn {loss}: {entry}. Change or clear that one first."
                )
        return game._going_on_with(self)

    def _with_amended(self, turn: Turn) -> Self:
        """With a turn moved away before it, a turn may leave fewer spare rolls than was noted."""
        if turn.spare and self.card(turn.player).spare is not None:
            turn = structs.replace(
                turn, spare=min(turn.spare, most_spare_left(self.card(turn.player)))
            )
        return self.with_turn(turn)

    def _going_on_with(self, before: "Game") -> Self:
        """Dice that are rolled stay their roller's, and so does a turn that was handed over."""
        card = self.card(before.player)
        if card.is_full or not (before.rolls or before.is_out_of_turn):
            return self
        if before.keeps and len(before.keeps) >= card.rolls:
            raise InputError(
                f"That would take away a spare roll that {quoted(before.player)} is using. "
                "Undo that roll first."
            )
        game = self._in_the_middle_of(before)
        return game._with(
            final_spare=game.final_spare and min(game.final_spare, most_spare_left(card))
        )


AnyGame = TypeVar("AnyGame", bound=Game)
Value = TypeVar("Value")


def checked_game(game: AnyGame) -> AnyGame:
    return of_type(game, Game, "a game", "Make one with Game(rules, players)")


def _checked_keeping(keeping: str) -> str:
    if keeping not in KEEPING:
        raise InputError(
            f"A game can't be kept by {quoted(keeping)}. Choose {listed(KEEPING, 'or')}."
        )
    return keeping


def _by_name(given: Mapping[str, Value]) -> Mapping[str, Value]:
    return of_type(given, Mapping, "a dict", "Give one with players' names as its keys")
