"""A game in progress. Its files are read and written by `_records`, which builds on it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from itertools import count, zip_longest
from pathlib import Path
from types import MappingProxyType
from typing import Self, TypeVar

from msgspec import structs

from yacht_solver.errors import InputError, Message, Name, located, of_type, quoted, whole_number
from yacht_solver.files import FilePath, read_bytes
from yacht_solver.game.corrections import Amendment, Pad, Place, place_of
from yacht_solver.game.move import Action, AnnounceAction, KeepAction, ScoreAction
from yacht_solver.game.position import Position, counts_as_whole
from yacht_solver.game.scorecard import Scorecard, checked_card
from yacht_solver.game.seating import Seating, checked_names, next_seat, seat_of
from yacht_solver.game.settings import Settings, checked_date, is_to_come
from yacht_solver.game.strategy import Strategy
from yacht_solver.game.turn import Turn, TurnSoFar, with_hints_at
from yacht_solver.language import to_say
from yacht_solver.reporter import Reporter
from yacht_solver.rules.dice import Dice, DiceLike, parse_keep, parse_reroll, spaced
from yacht_solver.rules.rules import Rules
from yacht_solver.types import Frozen

_BETWEEN_TURNS = {"_so_far": TurnSoFar(), "_out_of_turn": None}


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
    starts: tuple[Scorecard, ...]
    cards: tuple[Scorecard, ...]
    turns: tuple[Turn, ...]
    _settings: Settings
    _so_far: TurnSoFar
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
            boxes_given = len(checked_card(card).filled) + len(card.open_boxes)
            if card.rules != rules or boxes_given < len(rules.cells):
                raise InputError(
                    "Give {player} a card of {rules}, box by box.",
                    player=quoted(name),
                    rules=rules.name,
                )
            cards[seat_of(name, names)] = card
        settings = Settings().with_keeping(keeping).with_seating(names, computers or {}, seed)
        self._set(rules=rules, players=names, starts=tuple(cards), cards=tuple(cards), turns=())
        self._set(_settings=settings.with_advice(hints, goal), **_BETWEEN_TURNS)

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
        from yacht_solver.game.files import read_game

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
        from yacht_solver.game.files import checked_upload, read_game

        data = checked_upload(data)
        return read_game(cls, data, None, None, default_rules, reporter or Reporter(), labels)

    @classmethod
    def from_record(cls, text: str) -> Self:
        from yacht_solver.game.records.reader import read_record

        return read_record(cls, of_type(text, str, "text", "For a file, use Game.read"))

    def to_record(self) -> str:
        from yacht_solver.game.records.writer import write_record

        return write_record(self)

    @property
    def computers(self) -> Mapping[str, str]:
        return MappingProxyType(self._settings.computers)

    @property
    def seed(self) -> int | None:
        return self._settings.seed

    @property
    def hints(self) -> str | None:
        return self._settings.hints

    @property
    def goal(self) -> str | None:
        return self._settings.goal

    @property
    def keeping(self) -> str:
        return self._settings.keeping

    @property
    def date(self) -> str | None:
        """The day that it was played, if that was given. Else a saved game goes by its id."""
        return self._settings.date

    @property
    def rolls(self) -> tuple[Dice, ...]:
        """This and the next six are of the turn in progress, as in `Turn`."""
        return self._so_far.rolls

    @property
    def keeps(self) -> tuple[Dice, ...]:
        return self._so_far.keeps

    @property
    def kept(self) -> Dice:
        return self._so_far.kept

    @property
    def final_only(self) -> bool:
        return self._so_far.final_only

    @property
    def hinted(self) -> tuple[int, ...]:
        return self._so_far.hinted

    @property
    def final_spare(self) -> int:
        return self._so_far.final_spare

    @property
    def announced(self) -> str | None:
        return self._so_far.announced

    @property
    def seat(self) -> int:
        """That of `player`, from 0."""
        return self._next_seat if self._out_of_turn is None else self._out_of_turn

    @property
    def player(self) -> str:
        """Whose turn it is: the first player with the most open boxes, unless `out_of_turn`."""
        return self.players[self.seat]

    @property
    def dice(self) -> Dice | None:
        """The roll that awaits a decision, or None if the dice must be rolled."""
        return self._so_far.dice

    @property
    def position(self) -> Position:
        """The decision that awaits. The dice must have been rolled."""
        card = self.card()
        roll = card.rolls - self.final_spare if self.final_only else len(self.rolls)
        if self.rules.model.is_plain:
            return Position(card, self._rolled(), roll, self.final_spare > 0)
        is_whole = bool(self.keeps) and counts_as_whole(self.rules, self.kept)
        return Position(
            card, self._rolled(), roll, False, self.announced, is_whole, self.final_only
        )

    @property
    def is_out_of_turn(self) -> bool:
        return self._out_of_turn is not None

    @property
    def shows_every_hint(self) -> bool:
        """Whether a screen is to. A game with no word on hints may have been played without any."""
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
        return not self.is_over and (self.player in self.computers or rolls_itself)

    def find_player(self, name: str) -> str:
        """A player's name as the game spells it."""
        return self.players[seat_of(name, self.players)]

    def card(self, player: str | None = None) -> Scorecard:
        return self.cards[self.seat if player is None else seat_of(player, self.players)]

    def card_before(self, player: str, box: str) -> Scorecard:
        """A player's card as it was just before they filled this box."""
        return self._pad.card_before(self._place(player, box))

    def most_spare_left(self, player: str | None = None) -> int:
        """The most spare rolls that a player can hold once their turn is written."""
        is_rolling = player is None or self.find_player(player) == self.player
        return self.card(player).most_spare_left(len(self.keeps) + 1 if is_rolling else 1)

    def opponents(self, player: str | None = None) -> list[Scorecard]:
        """The other cards, in the order that they play next."""
        seat = self.seat if player is None else seat_of(player, self.players)
        return Seating(self.cards, seat).rivals

    def ranking(self) -> list[tuple[int, str, int]]:
        """(place, name, score), best first. Tied players share a place."""
        scores = [card.total or 0 for card in self.cards]
        places = [1 + sum(other > score for other in scores) for score in scores]
        return sorted(zip(places, self.players, scores, strict=True), key=lambda row: row[0])

    def with_seating(self, computers: Mapping[str, Strategy | str], seed: int | None) -> Self:
        """The same game with other computer players and virtual dice."""
        return self._with(_settings=self._settings.with_seating(self.players, computers, seed))

    def with_advice(self, hints: str | None, goal: Strategy | str | None) -> Self:
        """The same game with another note of when to advise, and by which strategy."""
        return self._with(_settings=self._settings.with_advice(hints, goal))

    def with_keeping(self, keeping: str) -> Self:
        """The same game, kept from now on by "scores", "last-dice" or "every-roll"."""
        return self._with(_settings=self._settings.with_keeping(keeping))

    def with_date(self, date: object, *, is_stored: bool = False) -> Self:
        """The same game, played on a day like "2026-12-24"; or with None, on no given day.

        A day that can only be a slip is refused, unless it `is_stored`: a record must always open.
        """
        day = None if date is None else checked_date(date)
        if day and not is_stored and (is_to_come(day) or day < "1900"):
            raise InputError(
                "No game can have been played on {date}. Check the year.",
                date=day,
            )
        return self._with(_settings=structs.replace(self._settings, date=day))

    def again(self, seed: int | None = None) -> Self:
        """A new game for the same table, which the next player begins. Virtual dice need a seed."""
        if self.seed is not None and seed is None:
            raise InputError("The same seed would give the same dice. Give another.", "seed")
        players = *self.players[1:], self.players[0]
        game = type(self)(
            self.rules, players, hints=self.hints, goal=self.goal, keeping=self.keeping
        )
        return game.with_seating(self.computers, None if self.seed is None else seed)

    def with_settings_of(self, other: "Game") -> Self:
        """With another game's hints, goal, date and way of keeping, and the hints seen in it."""
        seen = {(turn.rolls, turn.keeps): turn.hinted for turn in other.turns}
        seen[other.rolls, other.keeps] = other.hinted
        game = self.with_hints(other.hints or "ask").with_advice(other.hints, other.goal)
        game = game._with_hints_at(lambda turn, _: seen.get((turn.rolls, turn.keeps), ()))
        return game.with_keeping(other.keeping).with_date(other.date, is_stored=True)

    def with_spares(self, spares: Iterable[int]) -> Self:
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

    def with_hints(self, hints: str) -> Self:
        """Advise in this way from now on, without forgetting where advice was on show before."""
        game = self.with_advice(hints, self.goal)
        if self.hints != "always" or hints == "always":
            return game
        return game._with_hints_at(
            lambda turn, player: () if player in self.computers else range(1, len(turn.rolls) + 1)
        )

    def with_hint_seen(self) -> Self:
        """Note that advice on these dice was asked for, so that the choice won't count as skill."""
        self._rolled()
        return self._with(_so_far=with_hints_at(self._so_far, [len(self.rolls)]))

    def out_of_turn(self, player: str) -> Self:
        """Let this player take the next turn, whoever's it is."""
        seat = seat_of(player, self.players)
        if seat == self.seat:
            return self
        if self.rolls:
            raise InputError(
                "{player} has rolled. Finish that turn, or undo it.", player=quoted(self.player)
            )
        if self.cards[seat].is_full:
            raise InputError("{player} has no box open. Check the name.", player=quoted(player))
        return self._taken_by(seat)

    def with_dice_of(self, player: str) -> Self:
        """The rolls of this turn were another player's after all."""
        game = self._taken_by(seat_of(player, self.players))
        if game.card().is_full or len(self.rolls) > game.card().rolls:
            raise InputError(
                "These can't be the rolls of {player}. Undo them instead.", player=quoted(player)
            )
        so_far = self._so_far.with_spare_at_most(game.card().most_spare_left())
        return game._with(_so_far=so_far)._able_to_end()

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
            if (most := self.card().most_spare_left()) and spare is None:
                raise InputError(
                    "Spare rolls have to be counted. Say how many are left, like 'spare {held}'.",
                    held=min(self.card().spare or 0, most),
                )
            if self.keeps or self.announced or self.seed is not None:
                raise InputError("This turn's rolls are being noted, so give each one.")
            left = whole_number(spare or 0, "The spare rolls left", 0, most)
            hand = self.rules.parse_dice(dice or "")
            return self._with(_so_far=TurnSoFar((hand,), (), True, self.hinted, left))
        if self.dice:
            raise InputError(
                "{dice} is on the table. Keep dice or fill a box first.", dice=spaced(self.dice)
            )
        if dice is None:
            dice = self._virtual_dice(f"{len(self.turns)}.{len(self.rolls)}")[len(self.kept) :]
        hand = parse_reroll(dice, self.kept, self.rules.dice)
        return self._with(_so_far=self._so_far.after_roll(hand))

    def keep(self, dice: DiceLike) -> Self:
        hand = self._rolled()
        if self.final_only:
            raise InputError("These dice were the last of this turn. Fill a box, or undo them.")
        if not (position := self.position).rerolls:
            raise InputError(
                "Roll {rolls} was the last of this turn. Fill a box.", rolls=self.card().rolls
            )
        position.check_keep(kept := parse_keep(dice, hand))
        return self._with(_so_far=self._so_far.after_keep(kept))

    def announce(self, cell: str) -> Self:
        """After the first roll, say that the turn will end in this cell of an announced column."""
        if self.keeps and not self.dice:
            raise InputError("Dice are kept already. Undo that, and announce the cell first.")
        position = self.position
        position.check_announce(cell := position.cell_named(cell))
        return self._with(_so_far=structs.replace(self._so_far, announced=cell))

    def fill(self, box: str, points: int | None = None) -> Self:
        """Where a box pays by the roll, `points` says which roll some final dice were."""
        at, roll = self.position, None
        if not self.rules.model.is_plain:
            at.check_fill(box := at.cell_named(box))
        if points is not None and self.final_only:
            roll = self._roll_that_pays(box, points)
        return self._end_turn(box, at.card.fill(box, at.dice, roll or at.roll))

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
        if player is not None and (seat := seat_of(player, self.players)) != self.seat:
            aside = self._with(**_BETWEEN_TURNS).out_of_turn(self.players[seat])
            return aside.write(box, points, extra_yahtzee, spare=spare)._going_on_with(self)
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
        return self._with(_so_far=TurnSoFar())._end_turn(box, card)

    def was_marked_served(self, turn: Turn) -> bool:
        """Whether its one roll is just the last dice, noted as the first for what that pays.

        As with any last dice, it is then the choice of box that can be judged.
        """
        is_by_last_dice = self.keeping == "last-dice" and self.seed is None
        is_paid = turn.points and len(self.rules.cell(turn.box).served_by_roll) == 1
        is_one_roll = len(turn.rolls) == 1 and not turn.final_only
        return (
            bool(is_by_last_dice and is_paid and is_one_roll) and turn.player not in self.computers
        )

    def with_turn(self, turn: Turn) -> Self:
        """Add a turn as it was recorded, whoever's turn it is."""
        game = self._taking_up(turn.player, TurnSoFar.of(turn, self.rules))
        return game._end_turn(turn.box, turn.applied_to(game.card()))

    def play(self, option: Action) -> Self:
        """Make one of the `legal_actions`, or an option from advice."""
        if isinstance(option, KeepAction):
            return self.keep(option.dice)
        if isinstance(option, ScoreAction):
            return self.fill(option.box)
        if isinstance(option, AnnounceAction):
            return self.announce(option.box)
        raise InputError(
            "{option} is not an action. Take one from legal_actions() or from advice, or call "
            "keep or fill.",
            option=quoted(option),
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
        """The game before its last roll, announcement, keep or entry."""
        if self.rolls:
            so_far = self._so_far.undone()
            return self._with(_so_far=so_far) if so_far.rolls else self._with(**_BETWEEN_TURNS)
        if not self.turns:
            raise InputError("There is nothing to undo.")
        *earlier, last = self.turns
        seat = self.players.index(last.player)
        cards = (*self.cards[:seat], self._pad.card_before(place_of(last)), *self.cards[seat + 1 :])
        game = self._with(cards=cards, turns=tuple(earlier), **_BETWEEN_TURNS)
        return game._taking_up(last.player, TurnSoFar.of(last, self.rules)) if last.rolls else game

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
        keeps any such bonus that it could still earn. It is refused if a later turn would lose
        points by it, though later Yahtzee bonuses do go with the entry that earned them.
        """
        place, box = self._place(player, box), self.rules.cell(new_box or box).name
        amendment = self._pad.corrected(place, box, points, extra_yahtzee)
        return self._amended(amendment, may_cost_bonuses=True)

    def correct_spare(self, player: str, spare: int) -> Self:
        """Change how many spare rolls a player was said to have left after their last turn."""
        return self._amended(self._pad.with_spare(self.find_player(player), spare))

    def possible_spares(self, player: str) -> range:
        """All that `correct_spare` takes. It is empty if the noted rolls leave no doubt."""
        return self._pad.possible_spares(self.find_player(player))

    def move_entry(self, player: str, box: str, to_player: str) -> Self:
        """Give an entry, with its dice, to the player that it was meant for."""
        source, target = self._place(player, box), self._place(to_player, box)
        if self._pad.is_filled(source) and self._pad.is_filled(target):
            raise InputError(
                "{player} has filled {box} too. Correct each entry instead.",
                player=quoted(to_player),
                box=Name(target.box),
            )
        return self._amended(self._pad.swapped(source, target), may_cost_bonuses=True)

    def swap(self, player: str, box: str, to_player: str, to_box: str) -> Self:
        """Move an entry to any other cell. An entry that is there takes its place.

        Like `erase`, it is refused if a later turn would lose by it.
        """
        places = self._place(player, box), self._place(to_player, to_box)
        return self._amended(self._pad.swapped(*places))

    def erase(self, player: str, box: str) -> Self:
        """Open a box again, as if that turn had not been taken."""
        return self._amended(self._pad.erased(self._place(player, box)))

    def with_entries_of(self, earlier: "Game", cells: Iterable[tuple[str, str]]) -> Self:
        """Take back what was done to some cells since an earlier game. All else stays.

        Each cell is a player and a box.
        """
        places = [self._place(player, box) for player, box in cells]
        amendment = self._pad.restored(earlier._with_names(self.players)._pad, places)
        return self._amended(amendment, may_cost_bonuses=True)

    def with_turn_under_way_in(self, earlier: "Game") -> Self:
        """Put an earlier game's dice back on the table. No others may have been entered."""
        if self.keeps or self.announced or (self.rolls and self.seed is None):
            raise InputError(
                "{player} has rolled. Finish that turn, or undo it.", player=quoted(self.player)
            )
        return self._going_on_with(earlier._with_names(self.players))

    def rename(self, player: str, new_name: str) -> Self:
        old_name = self.find_player(player)
        return self._with_names(new_name if name == old_name else name for name in self.players)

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
        return game.with_seating(self.computers, self.seed)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.players, self.turns, self.rolls))

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {score}" for _, name, score in self.ranking())
        return f"<Game of {self.rules.name}: {scores}>"

    @property
    def _next_seat(self) -> int:
        return next_seat([card.open_count for card in self.cards])

    @property
    def _pad(self) -> Pad:
        return Pad(dict(zip(self.players, self.starts, strict=True)), self.turns)

    def _place(self, player: str, box: str) -> Place:
        return Place(self.find_player(player), self.rules.cell(box).name)

    def _with_names(self, new_names: Iterable[str]) -> Self:
        names = dict(zip(self.players, new_names, strict=True))
        computers = {names[name]: goal for name, goal in self.computers.items()}
        return self._with(
            players=checked_names(names.values()),
            turns=tuple(structs.replace(turn, player=names[turn.player]) for turn in self.turns),
            _settings=structs.replace(self._settings, computers=computers),
        )

    def _taken_by(self, seat: int) -> Self:
        return self._with(_out_of_turn=None if seat == self._next_seat else seat)

    def _taking_up(self, player: str, so_far: TurnSoFar) -> Self:
        return self._taken_by(self.players.index(player))._with(_so_far=so_far)

    def _with_hints_at(self, rolls_of: Callable[[Turn | TurnSoFar, str], Iterable[int]]) -> Self:
        turns = tuple(with_hints_at(turn, rolls_of(turn, turn.player)) for turn in self.turns)
        so_far = with_hints_at(self._so_far, rolls_of(self._so_far, self.player))
        return self._with(turns=turns, _so_far=so_far)

    def _with(self, **changes: object) -> Self:
        game = object.__new__(type(self))
        game._set(**vars(self) | changes)
        return game

    def _virtual_dice(self, throw: str) -> Dice:
        """Each throw has its own stream, so neither undo nor resume changes the dice."""
        from random import Random  # Reading a sheet or a record rolls nothing.

        random = Random(None if self.seed is None else f"{self.seed}.{throw}")
        return tuple(1 + int(6 * random.random()) for _ in range(self.rules.dice))

    def _check_playing(self) -> None:
        if self.is_over:
            raise InputError("Every box is filled, so the game is over. No turn can follow.")

    def _rolled(self) -> Dice:
        if self.dice is None:
            raise InputError("The dice have not been rolled. Give the roll first.")
        return self.dice

    def _roll_that_pays(self, box: str, points: int) -> int | None:
        """None if it is the last, or there is no such roll."""
        if self.rules.spare_rolls or not (cell := self.rules.cell(box)).served:
            return None
        at = self.position
        pay = {roll: at.card.points(at.dice, roll).get(cell.name) for roll in range(1, at.roll + 1)}
        roll = max((roll for roll in pay if pay[roll] == points), default=at.roll)
        return None if roll == at.roll else roll

    def _able_to_end(self) -> Self:
        """After a change to the card of a turn that is under way."""
        if self.rules.model.is_plain or not self.rolls or self.final_only:
            return self
        with located(Message("That would leave the turn under way no cell to end in")):
            game = self._with(_so_far=TurnSoFar(self.rolls[:1]))
            game = game.announce(self.announced) if self.announced else game
            for kept, rolled in zip_longest(self.keeps, self.rolls[1:]):
                game = game.keep(kept).roll(rolled) if rolled else game.keep(kept)
        return self

    def _end_turn(self, box: str, card: Scorecard) -> Self:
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
            final_only=self.final_only,
            hinted=self.hinted,
            final_roll=self._roll_that_pays(name, card.filled[name]) if self.final_only else None,
        )
        cards = (*self.cards[:seat], card, *self.cards[seat + 1 :])
        return self._with(cards=cards, turns=(*self.turns, turn), **_BETWEEN_TURNS)

    def _replayed(self, starts: tuple[Scorecard, ...], turns: Iterable[Turn]) -> Self:
        game = self._with(starts=starts, cards=starts, turns=(), **_BETWEEN_TURNS)
        return reduce(type(self).with_turn, turns, game)

    def _amended(self, amendment: Amendment, may_cost_bonuses: bool = False) -> Self:
        game = self._replayed(tuple((self._pad.starts | amendment.starts).values()), ())
        for old in amendment.order or self.turns:
            if place_of(old) in amendment.turns:
                new = amendment.turns[place_of(old)]
                game = game._with_amended(new) if new else game
                continue
            entry = Message(
                "{points} in {box} for {player}",
                points=old.points,
                box=Name(old.box),
                player=quoted(old.player),
            )
            with located(Message("That would make a later turn illegal, {entry}", entry=entry)):
                game = game._with_amended(old)
            now = game.turns[-1]
            loses_bonus = now.extra_yahtzee < old.extra_yahtzee
            if now.points < old.points or (loses_bonus and not may_cost_bonuses):
                loss = (
                    to_say("its Yahtzee bonus")
                    if now.points == old.points
                    else to_say("its points")
                )
                raise InputError(
                    "That would cost a later turn {loss}: {entry}. Change or clear that one first.",
                    loss=Message(loss),
                    entry=entry,
                )
        return game._going_on_with(self)

    def _with_amended(self, turn: Turn) -> Self:
        """With a turn moved away before it, a turn may leave fewer spare rolls than was noted."""
        if turn.spare and self.card(turn.player).spare is not None:
            turn = structs.replace(
                turn, spare=min(turn.spare, self.card(turn.player).most_spare_left())
            )
        return self.with_turn(turn)

    def _going_on_with(self, before: "Game") -> Self:
        """Dice that are rolled stay their roller's, and so does a turn that was handed over."""
        card = self.card(before.player)
        if card.is_full or not (before.rolls or before.is_out_of_turn):
            return self
        if before.keeps and len(before.keeps) >= card.rolls:
            raise InputError(
                "That would take away a spare roll that {player} is using. Undo that roll first.",
                player=quoted(before.player),
            )
        so_far = before._so_far
        so_far = so_far.with_spare_at_most(card.most_spare_left()) if so_far.final_spare else so_far
        return self._taking_up(before.player, so_far)._able_to_end()


AnyGame = TypeVar("AnyGame", bound=Game)


def checked_game(game: AnyGame) -> AnyGame:
    return of_type(game, Game, "a game", "Make one with Game(rules, players)")
