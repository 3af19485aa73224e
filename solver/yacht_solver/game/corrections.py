"""Changing the earlier entries of a game."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec import structs

from yacht_solver.errors import InputError, Message, Name, located, quoted, whole_number
from yacht_solver.game.given_cards import bonus_key
from yacht_solver.game.move import Move
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.turn import Turn
from yacht_solver.language import to_say
from yacht_solver.rules import legal

if TYPE_CHECKING:
    from yacht_solver.game.game import Game


class Place(NamedTuple):
    """Where an entry stands on the pad."""

    player: str
    box: str


class Pad:
    """All that a game has written down. Each correction returns the game as it then is."""

    def __init__(self, game: "Game") -> None:
        self._game, self._turns = game, game.turns
        self._starts = dict(zip(game.players, game.starts, strict=True))

    def place(self, player: str, box: str) -> Place:
        return Place(self._game.find_player(player), self._game.rules.cell(box).name)

    def card_before(self, place: Place) -> Scorecard:
        """Find a player's card as it was just before they filled a box."""
        card = self._starts[place.player]
        if place.box not in card.open_boxes:
            return _with_entries(card, {place.box: None})
        for turn in self._turns:
            if place_of(turn) == place:
                break
            if turn.player == place.player:
                card = turn.applied_to(card)
        return card

    def fixed(self, move: Move) -> "Game":
        """Change an entry, and perhaps its box. Its dice stay if they pay those points.

        Later Yahtzee bonuses go with the entry that earned them.
        """
        if not move.new_box and move.points is None:
            raise InputError("Nothing would change. Give the right box or the right points.")
        place = self.place(move.player, move.named_box)
        target = self.place(move.player, move.new_box or move.named_box)
        if not self._is_filled(place):
            raise InputError(
                "There is nothing in {box} to correct. Check the box and the player.",
                box=Name(place.box),
            )
        if target != place and self._is_filled(target):
            raise InputError(
                "{box} is already filled. Correct that entry first.", box=Name(target.box)
            )
        turn, points, extra = self._turn_in(place), move.points, move.extra_yahtzee
        if points is None and not (turn and turn.rolls):
            raise InputError(
                "The dice for {box} weren't noted, so give the points too.", box=Name(place.box)
            )
        if turn:
            fixed = _corrected(self.card_before(place), turn, target.box, points, extra)
            return self._replayed({}, {place: fixed}, may_cost_bonuses=True)
        changes = {place.box: None, target.box: points}
        start = _with_entries(self._starts[place.player], changes, target.box if extra else None)
        return self._replayed({place.player: start}, {}, may_cost_bonuses=True)

    def cleared(self, move: Move) -> "Game":
        place = self.place(move.player, move.named_box)
        self._check_filled(place, to_say("{player} has nothing in {box} to clear. Check the box."))
        if self._turn_in(place):
            return self._replayed({}, {place: None})
        return self._replayed(self._starts_with({place: None}), {})

    def swapped(self, move: Move) -> "Game":
        """Each entry keeps its dice, and its place in the order of play."""
        first, second = self.place(move.player, move.named_box), self.place(move.to, move.to_box)
        self._check_filled(first, to_say("{player} has nothing in {box} to move. Check the box."))
        turns: dict[Place, Turn | None] = {}
        emptied: dict[Place, int | None] = {}
        filled: dict[Place, int | None] = {}
        for source, target in ((first, second), (second, first)):
            if turn := self._turn_in(source):
                turns[source] = structs.replace(turn, player=target.player, box=target.box)
            elif self._is_filled(source):
                emptied[source] = None
                filled[target] = self._start_of(source)
        return self._replayed(self._starts_with(emptied | filled), turns)

    def restored(self, earlier: "Game", places: list[Place]) -> "Game":
        """Take back what was done to some entries since an earlier game. All else stays."""
        then = Pad(earlier.with_names(self._game.players))
        order = [turn for turn in self._turns if place_of(turn) not in places]
        for number, turn in enumerate(then._turns):
            if place_of(turn) in places:
                order.insert(number, turn)
        changes = {
            place: held
            for place in places
            if (held := then._start_of(place)) != self._start_of(place)
        }
        turns = {place: then._turn_in(place) for place in places}
        return self._replayed(self._starts_with(changes), turns, order, may_cost_bonuses=True)

    def possible_spares(self, player: str) -> range:
        """List what a player's spare rolls can be corrected to. Noted rolls may leave no doubt."""
        start, last = self._starts[player], self._last_turn(player)
        if last is None:
            model = start.rules.model
            most = legal.most_spare_after(model.params, model.start_spare, start.filled_count)
            return range(most + 1 if start.filled_count and most else 0)
        most = self.card_before(place_of(last)).most_spare_left()
        is_counted = bool(last.rolls) and not last.final_only
        return range(0 if is_counted or not most else most + 1)

    def with_spare(self, move: Move) -> "Game":
        if not (possible := self.possible_spares(player := self._game.find_player(move.player))):
            raise InputError(
                "The spare rolls of {player} follow from the rules and the rolls that were noted. "
                "If a roll is wrong, undo it.",
                player=quoted(player),
            )
        spare = whole_number(move.spare, "The spare rolls left", 0, possible[-1])
        if last := self._last_turn(player):
            return self._replayed({}, {place_of(last): structs.replace(last, spare=spare)})
        return self._replayed({player: self._starts[player].with_spare(spare)}, {})

    def with_card(self, player: str, card: Scorecard) -> "Game":
        """Replace all that a player has written with a card as it stands now."""
        own = {place_of(turn): None for turn in self._turns if turn.player == player}
        return self._replayed({player: card}, dict(own))

    def possible_bonuses(self, player: str) -> range:
        """List the bonuses that boxes which were written before the Yahtzee box could have earned.

        A card that is copied from paper is written in any order.
        """
        card, extra = self._game.card(player), self._game.rules.extra_yahtzee
        if not (extra and extra.bonus and card.filled.get(extra.box)) or card.is_short:
            return range(0)
        written = self._until_armed(player)
        entries = self._starts[player].filled_count + len(written)
        if any(turn.rolls for turn in written) or entries < 2:
            return range(0)
        return range(0, entries * extra.bonus, extra.bonus)

    def with_bonus(self, player: str, bonus: int) -> "Game":
        """The boxes that earned it become the starting card, which has no order."""
        if bonus not in self.possible_bonuses(player):
            raise InputError("This card can't have that bonus. Fill in its other boxes first.")
        written, card = self._until_armed(player), self._starts[player]
        for turn in written:
            card = turn.applied_to(card)
        entries = {**card.filled, bonus_key(card.rules.model): bonus}
        start = Scorecard(card.rules, entries, spare=card.spare)
        return self._replayed({player: start}, dict.fromkeys(map(place_of, written)))

    def _until_armed(self, player: str) -> list[Turn]:
        turns = [turn for turn in self._turns if turn.player == player]
        extra = self._game.rules.extra_yahtzee
        arming = (n for n, turn in enumerate(turns, 1) if extra and turn.box == extra.box)
        return turns[: next(arming, 0)]

    def _replayed(
        self,
        starts: dict[str, Scorecard],
        turns: dict[Place, Turn | None],
        order: Sequence[Turn] = (),
        may_cost_bonuses: bool = False,
    ) -> "Game":
        """Play the game again with some starting cards and turns changed. None drops a turn.

        It is refused if a later turn would lose by that.
        """
        game = self._game.restarted(tuple((self._starts | starts).values()))
        order = order or self._turns
        staying = [old for old in order if turns.get(place_of(old), old)]
        game = game.with_seat_changes(
            each._replace(turns=sum(old not in self._turns[each.turns :] for old in staying))
            for each in game.seat_changes
        )
        for old in order:
            if place_of(old) in turns:
                new = turns[place_of(old)]
                game = _with_turn(game, new) if new else game
                continue
            entry = Message(
                "{points} in {box} for {player}",
                points=old.points,
                box=Name(old.box),
                player=quoted(old.player),
            )
            with located(Message("That would make a later turn illegal, {entry}", entry=entry)):
                game = _with_turn(game, old)
            now = game.turns[-1]
            loses_points = now.points < old.points
            loses_bonus = now.extra_yahtzee < old.extra_yahtzee
            if loses_points or (loses_bonus and not may_cost_bonuses):
                raise InputError(
                    "That would cost a later turn {loss}: {entry}. Change or clear that one first.",
                    loss=Message("its points") if loses_points else Message("its Yahtzee bonus"),
                    entry=entry,
                )
        return game.going_on_with(self._game)

    def _turn_in(self, place: Place) -> Turn | None:
        return next((turn for turn in self._turns if place_of(turn) == place), None)

    def _is_filled(self, place: Place) -> bool:
        return place.box not in self._game.card(place.player).open_boxes

    def _start_of(self, place: Place) -> int | None:
        return self._starts[place.player].filled.get(place.box)

    def _starts_with(self, changes: dict[Place, int | None]) -> dict[str, Scorecard]:
        by_player = defaultdict[str, dict[str, int | None]](dict)
        for (player, box), held in changes.items():
            by_player[player][box] = held
        return {name: _with_entries(self._starts[name], own) for name, own in by_player.items()}

    def _last_turn(self, player: str) -> Turn | None:
        return next((turn for turn in reversed(self._turns) if turn.player == player), None)

    def _check_filled(self, place: Place, refusal: str) -> None:
        if not self._is_filled(place):
            raise InputError(refusal, player=quoted(place.player), box=Name(place.box))


def place_of(turn: Turn) -> Place:
    return Place(turn.player, turn.box)


def _with_turn(game: "Game", turn: Turn) -> "Game":
    """With a turn moved away before it, a turn may leave fewer spare rolls than was noted."""
    if turn.spare and (card := game.card(turn.player)).spare is not None:
        turn = structs.replace(turn, spare=min(turn.spare, card.most_spare_left()))
    return game.with_turn(turn)


def _corrected(
    card: Scorecard, turn: Turn, box: str, points: int | None, extra_yahtzee: bool | None
) -> Turn:
    """Correct a turn, given the `card` as it was before it."""
    if turn.rolls:
        by_dice = structs.replace(turn, box=box)
        if points is None or (box, points) in _payouts(card, turn):
            after = by_dice.applied_to(card)
            points, earned = after.filled[box], after.yahtzee_bonus > card.yahtzee_bonus
            if extra_yahtzee in (None, False, earned):
                return structs.replace(by_dice, points=points)
    assert points is not None
    if extra_yahtzee is None:
        could_earn = any(bonus for held, bonus in card.possible_scores(box) if held == points)
        extra_yahtzee = turn.extra_yahtzee and could_earn
    card.write(box, points, extra_yahtzee)  # So that a fault isn't blamed on a later turn.
    return Turn(turn.player, (), (), box, points, 0, extra_yahtzee, spare=turn.spare)


def _payouts(card: Scorecard, turn: Turn) -> set[tuple[str, int]]:
    return set(card.points(turn.rolls[-1], turn.last_roll(card)).items())


def _with_entries(
    start: Scorecard, changes: dict[str, int | None], extra_yahtzee_in: str | None = None
) -> Scorecard:
    """Change some boxes of a starting card. None opens a box again."""
    if start.is_short:
        raise InputError("That box is part of a card that was given in short. Give it again.")
    model, entries = start.rules.model, {**start.filled, **changes}
    without_bonuses = Scorecard(start.rules, entries)
    for number, column in enumerate(model.columns):
        bonus = (
            start.columns[number].yahtzee_bonus
            if without_bonuses.columns[number].state.armed
            else 0
        )
        if any(cell.name == extra_yahtzee_in for cell in column.cells):
            bonus += model.params.extra_bonus
        entries[bonus_key(model, number)] = bonus
    card = Scorecard(start.rules, entries)
    if start.spare is None or not card.filled:
        return card
    most = legal.most_spare_after(model.params, model.start_spare, len(card.filled))
    return card.with_spare(min(start.spare, most))
