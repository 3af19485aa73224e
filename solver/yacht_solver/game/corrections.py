"""Changing the earlier entries of a game."""

from collections import defaultdict
from typing import NamedTuple

from msgspec import structs

from yacht_solver.errors import InputError, Name, quoted, whole_number
from yacht_solver.game.given_cards import bonus_key
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.turn import Turn
from yacht_solver.language import to_say
from yacht_solver.rules import legal


class Place(NamedTuple):
    """Where an entry stands on the pad."""

    player: str
    box: str


class Amendment(NamedTuple):
    """New starting cards by player, and what becomes of some turns. None drops a turn.

    Where turns come back, `order` is the whole new order of play.
    """

    starts: dict[str, Scorecard]
    turns: dict[Place, Turn | None]
    order: tuple[Turn, ...] = ()


class Pad(NamedTuple):
    """All that is written down: each player's starting card, and the turns since."""

    starts: dict[str, Scorecard]
    turns: tuple[Turn, ...]

    def turn_in(self, place: Place) -> Turn | None:
        return next((turn for turn in self.turns if place_of(turn) == place), None)

    def is_filled(self, place: Place) -> bool:
        return place.box in self.starts[place.player].filled or self.turn_in(place) is not None

    def card_before(self, place: Place) -> Scorecard:
        card = self.starts[place.player]
        if place.box in card.filled:
            return _with_entries(card, {place.box: None})
        for turn in self.turns:
            if place_of(turn) == place:
                break
            if turn.player == place.player:
                card = turn.applied_to(card)
        return card

    def corrected(
        self, place: Place, box: str, points: int | None, extra_yahtzee: bool | None
    ) -> Amendment:
        if not self.is_filled(place):
            raise InputError(
                "There is nothing in {box} to correct. Check the box and the player.",
                box=Name(place.box),
            )
        if box != place.box and self.is_filled(Place(place.player, box)):
            raise InputError("{box} is already filled. Correct that entry first.", box=Name(box))
        turn = self.turn_in(place)
        if points is None and not (turn and turn.rolls):
            raise InputError(
                "The dice for {box} weren't noted, so give the points too.", box=Name(place.box)
            )
        if turn is None:
            changes = {place.box: None, box: points}
            start = _with_entries(
                self.starts[place.player], changes, box if extra_yahtzee else None
            )
            return Amendment({place.player: start}, {})
        return Amendment(
            {}, {place: _corrected(self.card_before(place), turn, box, points, extra_yahtzee)}
        )

    def erased(self, place: Place) -> Amendment:
        self._check_filled(place, to_say("{player} has nothing in {box} to clear. Check the box."))
        if self.turn_in(place):
            return Amendment({}, {place: None})
        start = _with_entries(self.starts[place.player], {place.box: None})
        return Amendment({place.player: start}, {})

    def swapped(self, first: Place, second: Place) -> Amendment:
        """Each entry keeps its dice, and its place in the order of play."""
        self._check_filled(first, to_say("{player} has nothing in {box} to move. Check the box."))
        turns: dict[Place, Turn | None] = {}
        emptied: dict[Place, int | None] = {}
        filled: dict[Place, int | None] = {}
        for source, target in ((first, second), (second, first)):
            if turn := self.turn_in(source):
                turns[source] = structs.replace(turn, player=target.player, box=target.box)
            elif self.is_filled(source):
                emptied[source] = None
                filled[target] = self._start_of(source)
        return Amendment(self._starts_with(emptied | filled), turns)

    def restored(self, earlier: "Pad", places: list[Place]) -> Amendment:
        """Each of these entries is as it was, with its dice and its place in the order of play."""
        order = [turn for turn in self.turns if place_of(turn) not in places]
        for number, turn in enumerate(earlier.turns):
            if place_of(turn) in places:
                order.insert(number, turn)
        changes = {
            place: held
            for place in places
            if (held := earlier._start_of(place)) != self._start_of(place)
        }
        turns = {place: earlier.turn_in(place) for place in places}
        return Amendment(self._starts_with(changes), turns, tuple(order))

    def possible_spares(self, player: str) -> range:
        start, last = self.starts[player], self._last_turn(player)
        if last is None:
            model = start.rules.model
            most = legal.most_spare_after(model.params, model.start_spare, len(start.filled))
            return range(most + 1 if start.filled and most else 0)
        most = self.card_before(place_of(last)).most_spare_left()
        is_counted = bool(last.rolls) and not last.final_only
        return range(0 if is_counted or not most else most + 1)

    def with_spare(self, player: str, spare: int) -> Amendment:
        if not (possible := self.possible_spares(player)):
            raise InputError(
                "The spare rolls of {player} follow from the rules and the rolls that were noted. "
                "If a roll is wrong, undo it.",
                player=quoted(player),
            )
        spare = whole_number(spare, "The spare rolls left", 0, possible[-1])
        if last := self._last_turn(player):
            return Amendment({}, {place_of(last): structs.replace(last, spare=spare)})
        return Amendment({player: self.starts[player].with_spare(spare)}, {})

    def _start_of(self, place: Place) -> int | None:
        return self.starts[place.player].filled.get(place.box)

    def _starts_with(self, changes: dict[Place, int | None]) -> dict[str, Scorecard]:
        by_player = defaultdict[str, dict[str, int | None]](dict)
        for (player, box), held in changes.items():
            by_player[player][box] = held
        return {name: _with_entries(self.starts[name], own) for name, own in by_player.items()}

    def _last_turn(self, player: str) -> Turn | None:
        return next((turn for turn in reversed(self.turns) if turn.player == player), None)

    def _check_filled(self, place: Place, refusal: str) -> None:
        if not self.is_filled(place):
            raise InputError(refusal, player=quoted(place.player), box=Name(place.box))


def place_of(turn: Turn) -> Place:
    return Place(turn.player, turn.box)


def _corrected(
    card: Scorecard, turn: Turn, box: str, points: int | None, extra_yahtzee: bool | None
) -> Turn:
    """`card` is as it was before the turn."""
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
    """A starting card with some boxes changed, or opened with None."""
    model, entries = start.rules.model, {**start.filled, **changes}
    plain = Scorecard(start.rules, entries)
    for number, column in enumerate(model.columns):
        bonus = start.columns[number].yahtzee_bonus if plain.columns[number].state.armed else 0
        if any(cell.name == extra_yahtzee_in for cell in column.cells):
            bonus += model.params.extra_bonus
        entries[bonus_key(model, number)] = bonus
    card = Scorecard(start.rules, entries)
    if start.spare is None or not card.filled:
        return card
    most = legal.most_spare_after(model.params, model.start_spare, len(card.filled))
    return card.with_spare(min(start.spare, most))
