"""A game in progress. `corrections.py` changes its earlier entries, and `files.py` reads it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count, zip_longest
from types import MappingProxyType
from typing import NamedTuple

from msgspec import structs

from yacht_solver.errors import InputError, Message, located, of_type, quoted, whole_number
from yacht_solver.files import FilePath, read_bytes
from yacht_solver.game.coming_and_going import check_in_play, joined_by, left_by
from yacht_solver.game.corrections import Pad, place_of
from yacht_solver.game.mid_turn import erased
from yacht_solver.game.move import Move, MoveLike, stated_move
from yacht_solver.game.position import Position, counts_as_whole
from yacht_solver.game.scorecard import Scorecard, checked_card
from yacht_solver.game.seating import (
    SeatChange,
    checked_names,
    next_seat,
    players_after,
    seat_of,
)
from yacht_solver.game.settings import DRAFT, Settings, possible_date
from yacht_solver.game.strategy import Strategy
from yacht_solver.game.turn import Turn, TurnSoFar, with_hints_at
from yacht_solver.reporter import Reporter
from yacht_solver.rules.dice import Dice, DiceLike, parse_keep, parse_reroll, spaced
from yacht_solver.rules.rules import Rules
from yacht_solver.types import Frozen

_BETWEEN_TURNS = {"so_far": TurnSoFar(), "_out_of_turn": None}


class Step(NamedTuple):
    """A person's move, with the games on each side of it. Robots may have played on `after` it."""

    before: Game
    move: Move
    after: Game


class Game(Frozen):
    """A game for 1 to 8 players. It never changes: each step returns a new game.

    `starts` gives cards that are already under way, and `computers` maps names to strategies.
    `seed` makes the virtual dice repeat. These and the rest are its `settings`.

    >>> game = Game("yahtzee", ["Ann", "Bo"]).roll("11666").keep("666").roll("36").fill("sixes")
    >>> game.player, game.card("Ann").total
    ('Bo', 24)
    >>> print(game.to_record().splitlines()[-1])
    Ann: 11666 keep 666 > 36666 sixes 24
    """

    rules: Rules
    players: tuple[str, ...]
    starts: tuple[Scorecard, ...]
    cards: tuple[Scorecard, ...]
    turns: tuple[Turn, ...]
    settings: Settings
    seat_changes: tuple[SeatChange, ...]
    so_far: TurnSoFar  # This is the turn under way.
    _out_of_turn: int | None  # The seat that is taking this turn, if it isn't the next one.

    def __init__(
        self,
        rules: Rules | FilePath,
        players: Iterable[str],
        *,
        starts: Mapping[str, Scorecard] | None = None,
        computers: Mapping[str, Strategy | str] | None = None,
        seed: int | None = None,
        hints: str | None = None,
        goal: Strategy | str | None = None,
        keeping: str = "every-roll",
    ) -> None:
        rules, names = Rules.load(rules), checked_names(players)
        cards = [Scorecard(rules)] * len(names)
        of_type(starts or {}, Mapping, "a dict", "Give one with players' names as its keys")
        for name, card in (starts or {}).items():
            if checked_card(card).rules != rules or card.total is None:
                raise InputError(
                    "Give {player} a card of {rules}, with its score.",
                    player=quoted(name),
                    rules=rules.name,
                )
            cards[seat_of(name, names)] = card
        given = {"seed": seed, "hints": hints, "goal": goal, "keeping": keeping}
        settings = Settings().changed(names, given | {"computers": computers or {}})
        vars(self).update(
            rules=rules, players=names, starts=tuple(cards), cards=tuple(cards), turns=()
        )
        vars(self).update(settings=settings, seat_changes=(), **_BETWEEN_TURNS)

    @classmethod
    def read(
        cls,
        path: FilePath,
        rules: Rules | FilePath | None = None,
        *,
        default_rules: Rules | FilePath = "yahtzee",
        reporter: Reporter | None = None,
    ) -> Game:
        """Read a record or a score sheet. A record's rules must match `rules`, if given."""
        from yacht_solver.game.files import read_file

        return read_file(cls, read_bytes(path), path, rules, default_rules, reporter).game

    @classmethod
    def from_bytes(
        cls,
        data: bytes,
        *,
        default_rules: Rules | FilePath = "yahtzee",
        reporter: Reporter | None = None,
        labels: Mapping[str, str | None] | None = None,
    ) -> Game:
        """Read an upload as `read` does. Whatever it says, it opens no file.

        `labels` says which box, or None for no box, each of a sheet's own labels stands for.
        """
        from yacht_solver.game.files import checked_upload, read_file

        data = checked_upload(data)
        return read_file(cls, data, None, None, default_rules, reporter, labels).game

    @classmethod
    def from_record(cls, text: str) -> Game:
        from yacht_solver.game.records.reader import read_record

        return read_record(cls, of_type(text, str, "text", "For a file, use Game.read"))

    def to_record(self) -> str:
        from yacht_solver.game.records.writer import write_record

        return write_record(self)

    @property
    def computers(self) -> Mapping[str, str]:
        return MappingProxyType(self.settings.computers)

    @property
    def seed(self) -> int | None:
        return self.settings.seed

    @property
    def rolls(self) -> tuple[Dice, ...]:
        """This and the next three are those of the turn under way."""
        return self.so_far.rolls

    @property
    def keeps(self) -> tuple[Dice, ...]:
        return self.so_far.keeps

    @property
    def kept(self) -> Dice:
        return self.so_far.kept

    @property
    def announced(self) -> str | None:
        return self.so_far.announced

    @property
    def is_draft(self) -> bool:
        return self.settings.keeping == DRAFT

    @property
    def in_play(self) -> tuple[str, ...]:
        """These are the `players` who have not left."""
        if not self.seat_changes:
            return self.players
        return players_after(len(self.turns), self.players, self.seat_changes)

    @property
    def cards_in_play(self) -> tuple[Scorecard, ...]:
        return tuple(map(self.card, self.in_play)) if self.seat_changes else self.cards

    @property
    def seat(self) -> int:
        """This is the seat of `player`, counted from 0."""
        return self._next_seat if self._out_of_turn is None else self._out_of_turn

    @property
    def player(self) -> str:
        """This is whose turn it is: the first with the most open boxes, unless `out_of_turn`."""
        return self.players[self.seat]

    @property
    def dice(self) -> Dice | None:
        """This is the roll that awaits a decision, or None if the dice must be rolled."""
        return self.so_far.dice

    @property
    def position(self) -> Position:
        """This is the decision that awaits. The dice must have been rolled."""
        card = self.card()
        roll = card.rolls - self.so_far.final_spare if self.so_far.final_only else len(self.rolls)
        if self.rules.model.is_plain:
            return Position(card, self._rolled(), roll, self.so_far.final_spare > 0)
        is_whole = bool(self.keeps) and counts_as_whole(self.rules, self.kept)
        return Position(
            card, self._rolled(), roll, False, self.announced, is_whole, self.so_far.final_only
        )

    @property
    def is_out_of_turn(self) -> bool:
        return self._out_of_turn is not None

    @property
    def shows_hint(self) -> bool:
        """Say whether advice is on show at this roll."""
        return self.settings.shows_every_hint or len(self.rolls) in self.so_far.hinted

    @property
    def has_begun(self) -> bool:
        """Say whether there is anything to lose: a box filled, dice kept, or real dice noted."""
        has_real_dice = bool(self.rolls) and self.seed is None
        return has_real_dice or bool(self.keeps) or any(card.filled_count for card in self.cards)

    @property
    def is_over(self) -> bool:
        return all(card.is_full for card in self.cards_in_play)

    @property
    def needs_nobody(self) -> bool:
        """Say whether the next step is a computer player's, or a roll of virtual dice."""
        rolls_itself = self.seed is not None and self.dice is None
        return not self.is_over and (self.player in self.computers or rolls_itself)

    def find_player(self, name: str) -> str:
        """Give a player's name as the game spells it."""
        return self.players[seat_of(name, self.players)]

    def card(self, player: str | None = None) -> Scorecard:
        return self.cards[self.seat if player is None else seat_of(player, self.players)]

    def most_spare_left(self, player: str | None = None) -> int:
        """Count the most spare rolls that a player can hold once their turn is written."""
        is_rolling = player is None or self.find_player(player) == self.player
        return self.card(player).most_spare_left(len(self.keeps) + 1 if is_rolling else 1)

    def opponents(self, player: str | None = None) -> list[Scorecard]:
        """List the other cards in play, in the order that they play next."""
        seat, in_play = self.seat if player is None else seat_of(player, self.players), self.in_play
        others = (*self.players[seat + 1 :], *self.players[:seat])
        return [self.card(name) for name in others if name in in_play]

    @property
    def seat_in_play(self) -> int:
        """This counts the `opponents` who sit before `player`."""
        return sum(name in self.in_play for name in self.players[: self.seat])

    def ranking(self) -> list[tuple[int, str, int]]:
        """List each (place, name, score), the best first. Tied players share a place."""
        scores = [card.total or 0 for card in self.cards_in_play]
        places = [1 + sum(other > score for other in scores) for score in scores]
        return sorted(zip(places, self.in_play, scores, strict=True), key=lambda row: row[0])

    def with_settings(self, **changes: object) -> Game:
        """Change some `Settings`. Where advice was on show until now, that is not forgotten."""
        game = self._with(settings=self.settings.changed(self.players, changes))
        if self.settings.hints != "always" or game.settings.hints == "always":
            return game
        return game._with_hints_at(
            lambda turn, player: () if player in self.computers else range(1, len(turn.rolls) + 1)
        )

    def again(self, seed: int | None = None) -> Game:
        """Start a new game at the same table, with the next player first.

        Those who left are not in it. Virtual dice need a seed.
        """
        if self.seed is not None and seed is None:
            raise InputError("The same seed would give the same dice. Give another.", "seed")
        players = [name for name in (*self.players[1:], self.players[0]) if name in self.in_play]
        new: dict[str, object] = {"seed": None if self.seed is None else seed, "date": None}
        new["computers"] = {name: kind for name, kind in self.computers.items() if name in players}
        if self.settings.goal == "win" and not players[1:]:
            new["goal"] = None
        return Game(self.rules, players).with_settings(**structs.asdict(self.settings) | new)

    def with_settings_of(self, other: Game) -> Game:
        """Take another game's hints, goal, date and way of keeping, and the hints seen in it."""
        turns: list[Turn | TurnSoFar] = [*other.turns, other.so_far]
        seen = {(turn.rolls, turn.keeps): turn.hinted for turn in turns}
        taken = {key: getattr(other.settings, key) for key in ("hints", "goal", "date", "keeping")}
        game = self.with_settings(**taken)
        return game._with_hints_at(lambda turn, _: seen.get((turn.rolls, turn.keeps), ()))

    def with_spares(self, spares: Iterable[int]) -> Game:
        """Say how many spare rolls each player holds, in seat order. A sheet doesn't show that."""
        held = list(spares)
        if self.turns or self.rolls:
            raise InputError("This record counts the spare rolls itself. Leave them out.")
        if len(held) != len(self.players):
            raise InputError(
                "Give the spare rolls of each of the {count} players.", count=len(self.players)
            )
        cards = tuple(map(Scorecard.with_spare, self.starts, held))
        return self._with(starts=cards, cards=cards)

    def with_hint_seen(self) -> Game:
        """Note that advice on these dice was asked for, so that the choice won't count as skill."""
        self._rolled()
        return self._with(so_far=with_hints_at(self.so_far, [len(self.rolls)]))

    def seating(self, players: Iterable[str]) -> Game:
        """Seat just these players, as if from the start. Any who are new have an empty card."""
        names, empty = checked_names(players), Scorecard(self.rules)
        starts, cards = (dict(zip(self.players, c, strict=True)) for c in (self.starts, self.cards))
        game = self._with(
            players=names,
            starts=tuple(starts.get(name, empty) for name in names),
            cards=tuple(cards.get(name, empty) for name in names),
            turns=tuple(turn for turn in self.turns if turn.player in names),
            seat_changes=tuple(each for each in self.seat_changes if each.player in names),
            **_BETWEEN_TURNS,
        )
        computers = {name: kind for name, kind in self.computers.items() if name in names}
        game = game.with_settings(computers=computers, order=())
        return game.going_on_with(self) if self.player in names else game

    def with_seat_changes(self, changes: Iterable[SeatChange]) -> Game:
        """Note who comes and goes. Each change takes effect once the game has had its turns."""
        return self._with(seat_changes=tuple(changes))

    def next_seat_at(self, turns: int, open_boxes: Sequence[int]) -> int:
        """Find whose turn it is after so many turns, given each seat's count of open boxes."""
        if self.is_draft and open_boxes[0]:
            return 0
        if self.seat_changes:
            in_play = players_after(turns, self.players, self.seat_changes)
            seats = zip(self.players, open_boxes, strict=True)
            open_boxes = [count if name in in_play else -1 for name, count in seats]
        return next_seat(open_boxes)

    def in_turn(self) -> Game:
        """Drop the turn under way, and go back to whoever is next."""
        return self._with(**_BETWEEN_TURNS)

    def out_of_turn(self, player: str, *, even_if_away: bool = False) -> Game:
        """Let this player take the next turn, whoever's it is.

        A correction may have given a past turn to a player who was away at the time.
        """
        seat = seat_of(player, self.players)
        if seat == self.seat:
            return self
        if not even_if_away:
            check_in_play(self, self.players[seat])
        if self.rolls:
            raise InputError(
                "{player} has rolled. Finish that turn, or undo it.", player=quoted(self.player)
            )
        if self.cards[seat].is_full:
            raise InputError("{player} has no box open. Check the name.", player=quoted(player))
        return self._taken_by(seat)

    def with_so_far(self, so_far: TurnSoFar) -> Game:
        return self._with(so_far=so_far)

    def check_playing(self) -> None:
        if self.is_over:
            raise InputError("Every box is filled, so the game is over. No turn can follow.")

    def legal_actions(self) -> list[Move]:
        """List what may be done with the dice on the table, or nothing if they must be rolled."""
        return self.position.legal_actions() if self.dice else []

    def roll(
        self, dice: DiceLike | None = None, *, final: bool = False, spare: int | None = None
    ) -> Game:
        """Note a roll, whole or only the dice rerolled. With none given, roll virtual dice.

        `final` dice are all that is known of a turn: its box is judged, and its keeps aren't.
        Where there are spare rolls, they come with the number that are left, as `spare`.
        """
        self.check_playing()
        if final:
            if (most := self.card().most_spare_left()) and spare is None:
                raise InputError(
                    "Spare rolls have to be counted. Say how many are left, like 'spare {held}'.",
                    held=min(self.card().spare or 0, most),
                )
            if self.keeps or self.announced or self.seed is not None:
                raise InputError("This turn's rolls are being noted, so give each one.")
            left = whole_number(spare or 0, "The spare rolls left", 0, most)
            hand = self.rules.parse_dice(dice or "")
            return self._with(so_far=TurnSoFar((hand,), (), True, self.so_far.hinted, left))
        if self.dice:
            raise InputError(
                "{dice} is on the table. Keep dice or fill a box first.", dice=spaced(self.dice)
            )
        if dice is None:
            dice = self._virtual_dice(f"{len(self.turns)}.{len(self.rolls)}")[len(self.kept) :]
        hand = parse_reroll(dice, self.kept, self.rules.dice)
        return self._with(so_far=self.so_far.after_roll(hand))

    def keep(self, dice: DiceLike) -> Game:
        hand = self._rolled()
        if self.so_far.final_only:
            raise InputError("These dice were the last of this turn. Fill a box, or undo them.")
        if not (position := self.position).rerolls:
            raise InputError(
                "Roll {rolls} was the last of this turn. Fill a box.", rolls=self.card().rolls
            )
        position.check_keep(kept := parse_keep(dice, hand))
        return self._with(so_far=self.so_far.after_keep(kept))

    def announce(self, cell: str) -> Game:
        """After the first roll, say that the turn will end in this cell of an announced column."""
        if self.keeps and not self.dice:
            raise InputError("Dice are kept already. Undo that, and announce the cell first.")
        cell = self.position.cell_to_announce(cell)
        return self._with(so_far=structs.replace(self.so_far, announced=cell))

    def fill(self, box: str, points: int | None = None) -> Game:
        """Score the dice in a box. If it pays by the roll, `points` tells which roll they were."""
        at, roll = self.position, None
        if not self.rules.model.is_plain:
            at.check_fill(box := at.cell_named(box))
        if points is not None and self.so_far.final_only:
            roll = self._roll_that_pays(box, points)
        card = at.card.fill(box, at.dice, roll or at.roll)
        if not self.so_far.unseen:
            return self._end_turn(box, card)
        hinted = (1,) * (at.roll in self.so_far.hinted)
        final = TurnSoFar((at.dice,), (), True, hinted, card.spare or 0)
        return self._with(so_far=final)._end_turn(box, card)

    def write(
        self,
        box: str,
        points: int,
        extra_yahtzee: bool = False,
        *,
        spare: int | None = None,
        player: str | None = None,
    ) -> Game:
        """End the turn with just a box, its points, and the `spare` rolls then held, if any can be.

        Any rolls noted for it are dropped. Another `player` writes out of turn, and then the turn
        that was under way goes on.
        """
        self.check_playing()
        if player is not None and (seat := seat_of(player, self.players)) != self.seat:
            aside = self.in_turn().out_of_turn(self.players[seat])
            return aside.write(box, points, extra_yahtzee, spare=spare).going_on_with(self)
        if self.announced:
            at_first = Position(self.card(), self.rolls[0], 1, announced=self.announced)
            at_first.check_fill(self.rules.cell(box).name)
        if self.keeps and self.rules.spare_rolls:  # A spare roll that was spent stays spent.
            most = self.most_spare_left()
            if spare is not None or not most:
                spare = whole_number(spare or 0, "The spare rolls left", 0, most)
        card = self.card().write(box, points, extra_yahtzee, spare=spare)
        if card.spare is None:
            raise InputError(
                "Say how many spare rolls are left, like '{box} {points} spare {held}'.",
                held=min(self.card().spare or 0, self.most_spare_left()),
                box=box,
                points=points,
            )
        return self._with(so_far=TurnSoFar())._end_turn(box, card)

    def was_marked_served(self, turn: Turn) -> bool:
        """Say whether a turn's one roll is its last dice, noted as the first for what that pays.

        As with any last dice, it is then the choice of box that can be judged.
        """
        is_by_last_dice = self.settings.keeping == "last-dice" and self.seed is None
        is_paid = turn.points and len(self.rules.cell(turn.box).served_by_roll) == 1
        is_one_roll = len(turn.rolls) == 1 and not turn.final_only
        return (
            bool(is_by_last_dice and is_paid and is_one_roll) and turn.player not in self.computers
        )

    def with_turn(self, turn: Turn) -> Game:
        """Add a turn as it was recorded, whoever's turn it is."""
        game = self._taking_up(turn.player, TurnSoFar.of(turn, self.rules))
        return game._end_turn(turn.box, turn.applied_to(game.card()))

    def move_for(self, given: MoveLike) -> Move:
        """Find the move that something stands for. A box or a keep needs dice on the table."""
        return stated_move(given) or self.position.action(given)

    def play(self, move: MoveLike) -> Game:
        """Make any move: a `Move`, an option from advice, a box's name or the dice to keep."""
        move = self.move_for(move)
        match move.action:
            case "keep":
                return self.keep(move.dice)
            case "score":
                return self._scored(move)
            case "announce":
                return self.announce(move.named_box)
            case "roll":
                return self.roll(move.dice, final=move.final, spare=move.spare)
            case "erase":
                return erased(self, move.dice)
            case "take":
                return self._with_dice_of(move.player).fill(move.named_box, move.points)
            case "write":
                entry = move.named_box, move.points or 0, bool(move.extra_yahtzee)
                return self.write(*entry, spare=move.spare, player=move.player or None)
            case "turn":
                return self.out_of_turn(move.player)
            case "fix":
                return Pad(self).fixed(move)
            case "swap":
                return Pad(self).swapped(move)
            case "clear":
                return Pad(self).cleared(move)
            case "spare":
                return Pad(self).with_spare(move)
            case "join":
                return joined_by(self, move.player)
            case "leave":
                return left_by(self, move.player)
            case "rename":
                old = self.find_player(move.player)
                return self.with_names(move.name if name == old else name for name in self.players)
            case "date":
                return self.with_settings(date=possible_date(move.date))
            case "hint":
                return self.with_hint_seen()
            case "advise":
                return self.with_settings(hints=move.hints, goal=move.goal or self.settings.goal)
            case "keeping":
                return self.with_settings(keeping=move.keeping)
            case "undo":
                return self.last_step().before
        return self

    def step(self, move: MoveLike) -> Step:
        move = self.move_for(move)
        return Step(self, move, self.play(move))

    def play_turn(
        self,
        choose: Callable[[Game], MoveLike],
        roll: Callable[[Game], DiceLike | None] | None = None,
    ) -> Game:
        """Play to the end of this turn, asking `choose` at each decision.

        `roll` is asked for each roll's dice; without it, they are virtual.
        """
        game = self
        while len(game.turns) == len(self.turns):
            if game.dice is None:
                game = game.roll(roll(game) if roll else None)
            game = game.play(choose(game))
        return game

    def restarted(self, starts: tuple[Scorecard, ...] = ()) -> Game:
        """Go back to before the first turn, perhaps with other starting cards."""
        starts = starts or self.starts
        return self._with(starts=starts, cards=starts, turns=(), **_BETWEEN_TURNS)

    def undo(self) -> Game:
        """Return the game as it was before its last roll, announcement, keep or entry.

        Between turns, it also takes back that someone joined or left.
        """
        if self.rolls:
            so_far = self.so_far.undone()
            return self._with(so_far=so_far) if so_far.rolls else self._with(**_BETWEEN_TURNS)
        if change := self._last_seat_change:
            game = self.in_turn().with_seat_changes(self.seat_changes[:-1])
            was_here = any(each.player == change.player for each in game.seat_changes)
            is_new = not (was_here or self.card(change.player).filled_count)
            others = (name for name in self.players if name != change.player)
            return game.seating(others) if change.action == "join" and is_new else game
        if not self.turns:
            raise InputError("There is nothing to undo.")
        *earlier, last = self.turns
        seat = self.players.index(last.player)
        cards = (*self.cards[:seat], Pad(self).card_before(place_of(last)), *self.cards[seat + 1 :])
        game = self._with(cards=cards, turns=tuple(earlier), **_BETWEEN_TURNS)
        return game._taking_up(last.player, TurnSoFar.of(last, self.rules)) if last.rolls else game

    def last_step(self) -> Step:
        """Find the last step that a person took, as far as the record shows it."""
        if len(self.computers) == len(self.players) and not self.seat_changes:
            raise InputError("There is nothing to undo.")  # Going back would find the same, slowly.
        made, before = self, self.undo()
        while before.needs_nobody and not made._last_seat_change:
            made, before = before, before.undo()
        return Step(before, made._last_move(), self)

    def with_names(self, new_names: Iterable[str]) -> Game:
        names = dict(zip(self.players, new_names, strict=True))
        computers = {names[name]: goal for name, goal in self.computers.items()}
        return self._with(
            players=checked_names(names.values()),
            turns=tuple(structs.replace(turn, player=names[turn.player]) for turn in self.turns),
            settings=structs.replace(self.settings, computers=computers),
            seat_changes=tuple(c._replace(player=names[c.player]) for c in self.seat_changes),
        )

    def going_on_with(self, before: Game) -> Game:
        """Take up the turn that was under way `before`. It stays with the same player."""
        card = self.card(before.player)
        if card.is_full or not (before.rolls or before.is_out_of_turn):
            return self
        if before.keeps and len(before.keeps) >= card.rolls:
            raise InputError(
                "That would take away a spare roll that {player} is using. Undo that roll first.",
                player=quoted(before.player),
            )
        so_far = before.so_far
        so_far = so_far.with_spare_at_most(card.most_spare_left()) if so_far.final_spare else so_far
        return self._taking_up(before.player, so_far)._able_to_end()

    def roll_off(self, roll: Callable[[str, Dice], DiceLike] = lambda _, dice: dice) -> Game:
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
        return self.seating(self.players[first:] + self.players[:first])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.players, self.turns, self.rolls))

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {score}" for _, name, score in self.ranking())
        return f"<Game of {self.rules.name}: {scores}>"

    @property
    def _next_seat(self) -> int:
        return self.next_seat_at(len(self.turns), [card.open_count for card in self.cards])

    @property
    def _last_seat_change(self) -> SeatChange | None:
        """Find the change that was the last thing to happen, if one was."""
        latest = [each for each in self.seat_changes if each.turns == len(self.turns)]
        return latest[-1] if latest and not self.rolls else None

    def _with_dice_of(self, player: str) -> Game:
        """Hand the rolls of this turn to another player, whose they were after all."""
        check_in_play(self, self.find_player(player))
        game = self._taken_by(seat_of(player, self.players))
        if game.card().is_full or len(self.rolls) > game.card().rolls:
            raise InputError(
                "These can't be the rolls of {player}. Undo them instead.", player=quoted(player)
            )
        so_far = self.so_far.with_spare_at_most(game.card().most_spare_left())
        return game._with(so_far=so_far)._able_to_end()

    def _scored(self, move: Move) -> Game:
        if not (move.served and self.so_far.final_only):
            return self.fill(move.named_box, move.points)
        at = self.position
        if self.rules.column_of(cell := at.cell_named(move.named_box)).announce:
            return self.fill(cell, at.card.points(at.dice, 1).get(cell))
        return self.undo().out_of_turn(self.player).roll(at.dice).fill(cell, move.points)

    def _last_move(self) -> Move:
        if change := self._last_seat_change:
            return Move(change.action, player=change.player)
        if self.rolls and self.player in self.computers:  # A person let it go out of turn.
            return Move("turn", player=self.player)
        if not self.rolls:
            return Move("score", box=self.turns[-1].box, player=self.turns[-1].player)
        if not self.dice:
            return Move("keep", self.kept)
        if self.announced and not self.keeps:
            return Move("announce", box=self.announced)
        return Move("roll", self.dice)

    def _taken_by(self, seat: int) -> Game:
        return self._with(_out_of_turn=None if seat == self._next_seat else seat)

    def _taking_up(self, player: str, so_far: TurnSoFar) -> Game:
        return self._taken_by(self.players.index(player))._with(so_far=so_far)

    def _with_hints_at(self, rolls_of: Callable[[Turn | TurnSoFar, str], Iterable[int]]) -> Game:
        turns = tuple(with_hints_at(turn, rolls_of(turn, turn.player)) for turn in self.turns)
        seen = (roll for roll in rolls_of(self.so_far, self.player) if roll > self.so_far.unseen)
        so_far = with_hints_at(self.so_far, seen)
        return self._with(turns=turns, so_far=so_far)

    def _with(self, **changes: object) -> Game:
        game = object.__new__(Game)
        vars(game).update(vars(self) | changes)
        return game

    def _virtual_dice(self, throw: str) -> Dice:
        """Each throw has its own stream, so neither undo nor resume changes the dice."""
        from random import Random  # Reading a sheet or a record rolls nothing.

        random = Random(None if self.seed is None else f"{self.seed}.{throw}")
        return tuple(1 + int(6 * random.random()) for _ in range(self.rules.dice))

    def _rolled(self) -> Dice:
        if self.dice is None:
            raise InputError("The dice have not been rolled. Give the roll first.")
        return self.dice

    def _roll_that_pays(self, box: str, points: int) -> int | None:
        """Find the roll that pays these points. It is None for the last, or if none does."""
        if self.rules.spare_rolls or not (cell := self.rules.cell(box)).served:
            return None
        at = self.position
        pay = {roll: at.card.points(at.dice, roll).get(cell.name) for roll in range(1, at.roll + 1)}
        roll = max((roll for roll in pay if pay[roll] == points), default=at.roll)
        return None if roll == at.roll else roll

    def _able_to_end(self) -> Game:
        """Refuse a change to a card that leaves the turn under way nowhere to end."""
        if self.rules.model.is_plain or not self.rolls or self.so_far.final_only:
            return self
        with located(Message("That would leave the turn under way no cell to end in")):
            game = self._with(so_far=TurnSoFar(self.rolls[:1]))
            game = game.announce(self.announced) if self.announced else game
            for kept, rolled in zip_longest(self.keeps, self.rolls[1:]):
                game = game.keep(kept).roll(rolled) if rolled else game.keep(kept)
        return self

    def _end_turn(self, box: str, card: Scorecard) -> Game:
        seat, name = self.seat, self.rules.cell(box).name
        extra = card.yahtzee_bonus - self.cards[seat].yahtzee_bonus
        turn = Turn(
            player=self.players[seat],
            box=name,
            points=card.filled[name],
            bonus=extra + card.upper_bonus - self.cards[seat].upper_bonus,
            extra_yahtzee=extra > 0,
            spare=card.spare or 0,
            rolls=self.rolls,
            keeps=self.keeps,
            final_only=self.so_far.final_only,
            hinted=self.so_far.hinted,
            final_roll=self._roll_that_pays(name, card.filled[name])
            if self.so_far.final_only
            else None,
        )
        cards = (*self.cards[:seat], card, *self.cards[seat + 1 :])
        return self._with(cards=cards, turns=(*self.turns, turn), **_BETWEEN_TURNS)


def checked_game(game: Game) -> Game:
    return of_type(game, Game, "a game", "Make one with Game(rules, players)")
