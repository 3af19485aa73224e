"""A column of the scorecard, with all that can be written in its cells."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from yacht_solver import Game, Scorecard, Turn


class Cell(NamedTuple):
    points: int | None = None
    bonus: int = 0  # For an extra Yahtzee.
    scores: str = ""  # What it can hold, like "0 40 40+100". With none, it can't be written in.
    has_dice: bool = False


class Column(Struct, kw_only=True):
    name: str
    card: Scorecard
    cells: Mapping[str, Cell]
    most_spare: int = 0  # The most spare rolls that can be left after writing a score.
    is_next: bool = False
    has_offers: bool = False  # Its open boxes show what the dice pay.
    has_totals: bool = True  # Without, it shows nothing else.

    @staticmethod
    def to_read(name: str, card: Scorecard, has_offers: bool = False) -> "Column":
        cells = {box.name: Cell(card.filled.get(box.name)) for box in card.rules.boxes}
        return Column(name=name, card=card, cells=cells, is_next=has_offers, has_offers=has_offers)

    @staticmethod
    def to_write(game: Game, player: str) -> "Column":
        start, card = game.starts[game.players.index(player)], game.card(player)
        cells = _cells(start, tuple(turn for turn in game.turns if turn.player == player))
        if player in game.computers:
            cells = {box: cell._replace(scores="") for box, cell in cells.items()}
        is_next = player == game.player and not game.is_over
        has_a_next_turn = card.spare is not None and len(card.open_boxes) > 1
        return Column(
            name=player,
            card=card,
            cells=cells,
            most_spare=game.most_spare_left(player) if has_a_next_turn else 0,
            is_next=is_next,
            has_offers=is_next,
        )

    @property
    def loose_bonus(self) -> int:
        """Extra-Yahtzee points that no cell accounts for, as on a card that came from a sheet."""
        return self.card.yahtzee_bonus - sum(cell.bonus for cell in self.cells.values())


@lru_cache(64)  # A move changes only one column.
def _cells(start: Scorecard, turns: tuple[Turn, ...]) -> Mapping[str, Cell]:
    rules, card = start.rules, start
    cells = {box: Cell() for box in start.open_boxes}
    for box, points in start.filled.items():
        cells[box] = Cell(points, scores=" ".join(map(str, rules.amounts(box))))
    for turn in turns:
        after = turn.applied_to(card)
        bonus = after.yahtzee_bonus - card.yahtzee_bonus
        cells[turn.box] = Cell(turn.points, bonus, _scores(card, turn.box), bool(turn.rolls))
        card = after
    return cells | {box: Cell(scores=_scores(card, box)) for box in card.allowed_boxes}


def _scores(card: Scorecard, box: str) -> str:
    scores = card.possible_scores(box)
    return " ".join(f"{points}+{bonus}" if bonus else str(points) for points, bonus in scores)
