"""Changing the earlier entries of a game."""

from typing import NamedTuple

from msgspec import structs

from yacht_solver._errors import InputError, quoted
from yacht_solver._model import legal
from yacht_solver._play.entries import bonus_key
from yacht_solver._play.scorecard import Scorecard, is_armed
from yacht_solver._play.turn import Turn
from yacht_solver._rules.rules import model_of


class Cell(NamedTuple):
    player: str
    box: str


class Amendment(NamedTuple):
    """New starting cards by player, and what becomes of some turns. None drops a turn."""

    starts: dict[str, Scorecard]
    turns: dict[Cell, Turn | None]


class Pad(NamedTuple):
    """All that is written down: each player's starting card, and the turns since."""

    starts: dict[str, Scorecard]
    turns: tuple[Turn, ...]

    def turn_in(self, cell: Cell) -> Turn | None:
        return next((turn for turn in self.turns if cell_of(turn) == cell), None)

    def is_filled(self, cell: Cell) -> bool:
        return cell.box in self.starts[cell.player].filled or self.turn_in(cell) is not None

    def card_before(self, cell: Cell) -> Scorecard:
        card = self.starts[cell.player]
        if cell.box in card.filled:
            return _with_entries(card, {cell.box: None})
        for turn in self.turns:
            if cell_of(turn) == cell:
                break
            if turn.player == cell.player:
                card = turn.applied_to(card)
        return card

    def corrected(
        self, cell: Cell, box: str, points: int | None, extra_yahtzee: bool | None
    ) -> Amendment:
        if not self.is_filled(cell):
            raise InputError(
                f"There is nothing in {cell.box} to correct. Check the box and the player."
            )
        if box != cell.box and self.is_filled(Cell(cell.player, box)):
            raise InputError(f"{box} is already filled. Correct that entry first.")
        turn = self.turn_in(cell)
        if points is None and not (turn and turn.rolls):
            raise InputError(f"The dice for {cell.box} weren't noted, so give the points too.")
        if turn is None:
            changes = {cell.box: None, box: points}
            start = _with_entries(self.starts[cell.player], changes, bool(extra_yahtzee))
            return Amendment({cell.player: start}, {})
        return Amendment(
            {}, {cell: _corrected(self.card_before(cell), turn, box, points, extra_yahtzee)}
        )

    def erased(self, cell: Cell) -> Amendment:
        self._check_filled(cell, "clear")
        if self.turn_in(cell):
            return Amendment({}, {cell: None})
        start = _with_entries(self.starts[cell.player], {cell.box: None})
        return Amendment({cell.player: start}, {})

    def swapped(self, first: Cell, second: Cell) -> Amendment:
        """Each entry keeps its dice, and its place in the order of play."""
        self._check_filled(first, "move")
        turns: dict[Cell, Turn | None] = {}
        emptied: dict[Cell, int | None] = {}
        filled: dict[Cell, int | None] = {}
        for source, target in ((first, second), (second, first)):
            if turn := self.turn_in(source):
                turns[source] = structs.replace(turn, player=target.player, box=target.box)
            elif self.is_filled(source):
                emptied[source] = None
                filled[target] = self.starts[source.player].filled[source.box]
        changes = emptied | filled
        starts = {
            player: _with_entries(start, own)
            for player, start in self.starts.items()
            if (own := {cell.box: held for cell, held in changes.items() if cell.player == player})
        }
        return Amendment(starts, turns)

    def _check_filled(self, cell: Cell, verb: str) -> None:
        if not self.is_filled(cell):
            raise InputError(
                f"{quoted(cell.player)} has nothing in {cell.box} to {verb}. Check the box."
            )


def cell_of(turn: Turn) -> Cell:
    return Cell(turn.player, turn.box)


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
    start: Scorecard, changes: dict[str, int | None], extra_yahtzee: bool = False
) -> Scorecard:
    """A starting card with some boxes changed, or opened with None."""
    model, entries = model_of(start.rules), {**start.filled, **changes}
    bonus = start.yahtzee_bonus * is_armed(Scorecard(start.rules, entries))
    entries[bonus_key(model)] = bonus + extra_yahtzee * model.law.extra_bonus
    card = Scorecard(start.rules, entries)
    if start.spare is None or not card.filled:
        return card
    most = legal.most_spare_after(model.law, model.start_spare, len(card.filled))
    return card.with_spare(min(start.spare, most))
