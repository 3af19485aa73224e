"""A player's card on the screen, with all that can be written in its cells."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from yacht_solver import Game, Scorecard, Turn
from yacht_solver.game.column_card import ColumnCard
from yacht_solver.game.corrections import Pad
from yacht_web.pages.rivals import arming_box

_LETTERS_IN_VIEW = 5


class Cell(NamedTuple):
    points: int | None = None
    bonus: int = 0  # For an extra Yahtzee.
    scores: str = ""  # What it can hold, like "0 40 40+100". With none, it can't be written in.
    scores_ahead: str = ""  # The same once taps that are still waiting have opened or armed it.
    is_unseen: bool = False  # It is filled, but a card in short doesn't say with what.

    @property
    def is_open(self) -> bool:
        return self.points is None and not self.is_unseen


class CardView(Struct, kw_only=True):
    name: str
    seat: int
    card: Scorecard
    cells: Mapping[str, Cell]
    spares: range = range(0)  # What its spare rolls can be corrected to.
    extras: range = range(0)  # And its `loose_bonus`.
    # What the dice on the table would pay if they were this player's, on any roll that they may be.
    pays: Mapping[str, str] = {}
    has_left: bool = False
    is_written: bool = False  # By taps.
    is_next: bool = False
    has_offers: bool = False  # Its open boxes show what the dice pay.
    has_totals: bool = True  # Without, it shows nothing else.

    @staticmethod
    def to_read(name: str, card: Scorecard, seat: int, has_offers: bool = False) -> "CardView":
        return CardView(
            name=name,
            seat=seat,
            card=card,
            cells=_cells_to_read(card),
            is_next=has_offers,
            has_offers=has_offers,
        )

    @staticmethod
    def to_write(game: Game, player: str) -> "CardView":
        seat, has_left = game.players.index(player), player not in game.in_play
        start, card = game.starts[seat], game.cards[seat]
        cells = _cells(start, tuple(turn for turn in game.turns if turn.player == player))
        if player in game.computers:
            cells = {box: Cell(cell.points, cell.bonus) for box, cell in cells.items()}
        elif has_left:
            cells = {box: Cell() if cell.is_open else cell for box, cell in cells.items()}
        is_next = player == game.player and not game.is_over
        is_person = player not in game.computers and card.spare is not None
        may_take_dice = not is_next and game.seed is None and not card.is_full
        return CardView(
            name=player,
            seat=seat,
            has_left=has_left,
            card=card,
            cells=cells,
            spares=Pad(game).possible_spares(player)
            if is_person and not card.is_full
            else range(0),
            pays=_pays(game, card) if may_take_dice and not has_left else {},
            is_written=is_person,
            is_next=is_next,
            has_offers=is_next,
        )

    @property
    def loose_bonus(self) -> int:
        """Count the extra-Yahtzee points that no cell accounts for, as on a card from a sheet."""
        return self.card.yahtzee_bonus - sum(cell.bonus for cell in self.cells.values())

    def loose_bonus_in(self, part: ColumnCard) -> int:
        rules = self.card.rules
        own = [cell for name, cell in self.cells.items() if rules.column_of(name) is part.column]
        return part.yahtzee_bonus - sum(cell.bonus for cell in own)


def cards_to_read(cards: Iterable[tuple[str, Scorecard]]) -> list[CardView]:
    return [CardView.to_read(name, card, seat) for seat, (name, card) in enumerate(cards)]


def _cells_to_read(card: Scorecard) -> dict[str, Cell]:
    cells = {cell.name: Cell(is_unseen=True) for cell in card.rules.cells}
    cells |= {box: Cell(points) for box, points in card.filled.items()}
    return cells | dict.fromkeys(card.open_boxes, Cell())


def _pays(game: Game, card: Scorecard) -> dict[str, str]:
    if not game.dice:
        return {}
    rolls = range(1, game.rules.rolls + 1) if game.so_far.final_only else [len(game.rolls)]
    by_roll = [card.points(game.dice, roll) for roll in rolls]
    pay = {box: {each[box] for each in by_roll} - {0} for box in by_roll[0]}
    return {box: " ".join(map(str, sorted(amounts))) for box, amounts in pay.items() if amounts}


@lru_cache(64)  # A move changes only one column.
def _cells(start: Scorecard, turns: tuple[Turn, ...]) -> Mapping[str, Cell]:
    rules, card = start.rules, start
    cells = _cells_to_read(start)
    for box, points in () if start.is_short else start.filled.items():
        cells[box] = Cell(points, scores=" ".join(map(str, rules.amounts(box))))
    for turn in turns:
        after = turn.applied_to(card)
        bonus = after.yahtzee_bonus - card.yahtzee_bonus
        cells[turn.box] = Cell(turn.points, bonus, _scores(card, turn.box))
        card = after
    armed = _armed(card)
    allowed, allowed_if_armed = card.allowed_boxes, () if armed is card else armed.allowed_boxes
    for box in card.open_boxes:
        scores = _scores(card, box) if box in allowed else ""
        if box in allowed_if_armed:
            ahead = _scores(armed, box)
        else:
            ahead = scores or " ".join(map(str, rules.amounts(box)))
        cells[box] = Cell(scores=scores, scores_ahead="" if ahead == scores else ahead)
    return cells


def _armed(card: Scorecard) -> Scorecard:
    """Arm every column that can be armed."""
    rules = card.rules
    if (box := arming_box(rules)) is None:
        return card
    for cell in rules.cells[rules.boxes.index(rules.box(box)) :: len(rules.boxes)]:
        if cell.name in card.allowed_boxes:
            card = card.write(cell.name, rules.amounts(box)[-1], spare=0)
    return card


def short_names(names: Sequence[str]) -> list[str]:
    """A narrow column shows only a name's start, so those that start alike lose their middles."""

    def shortened(name: str) -> str:
        others = [other for other in names if other != name]
        alike = max(n for n in range(len(name) + 1) for each in others if each[:n] == name[:n])
        is_clear = alike < 3 or len(name) <= _LETTERS_IN_VIEW
        start = min(alike, len(name) - 2)
        return name if is_clear else f"{name[:2]}…{name[start:]}"

    return list(map(shortened, names)) if len(names) > 2 else list(names)


def _scores(card: Scorecard, box: str) -> str:
    scores = card.possible_scores(box)
    return " ".join(f"{points}+{bonus}" if bonus else str(points) for points, bonus in scores)
