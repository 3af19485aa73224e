"""A game as the scripts need it, to tell what waiting taps and Undo will make of it."""

from collections.abc import Iterable
from itertools import islice

import msgspec
from msgspec import Struct

from yacht_solver import Game, Position, Rules
from yacht_web.conditions import announced_in, entries_of
from yacht_web.pages.board import Board
from yacht_web.pages.rivals import arming_box

UNDO_DEPTH = 5  # Steps that Undo can take back with no connection, besides the waiting ones.


class View(Struct, rename="camel"):
    entries: dict[str, str]  # For an earlier step, only those that differ from the next.
    seat: int
    step: int  # The rolls and keeps of this turn.
    kept: tuple[int, ...]
    dice: tuple[int, ...]
    rolls_left: int
    is_final: bool
    final_spare: int
    announced: int | None
    unseen: int = 0  # The rolls of this turn that were not noted.
    away: list[int] = []

    @staticmethod
    def of(game: Game, entries: dict[str, str]) -> "View":
        board, seat = Board.of(game), game.seat
        step = len(game.rolls) + len(game.keeps)
        hand = (
            board.kept,
            board.dice,
            board.rolls_left,
            game.so_far.final_only,
            game.so_far.final_spare,
        )
        away = [seat for seat, name in enumerate(game.players) if name not in game.in_play]
        return View(entries, seat, step, *hand, announced_in(game), game.so_far.unseen, away)


class Back(Struct):
    """What Undo takes back. With no `view`, only its answer will tell what is left."""

    words: str
    view: View | None


class Views(Struct, rename="camel", kw_only=True):
    now: View
    back: list[Back] = []
    authors: dict[str, tuple[str, ...]] = {}
    boxes: int  # With several columns, cells.
    weights: list[int]  # By column. The next three are boxes of any one.
    difference: list[int]  # Plus, minus, and perhaps times.
    arming: int | None
    upper: list[int]
    upper_most: list[int]
    rolls: int
    saves_rolls: bool
    tiers: list[tuple[int, int]]
    seats: int = 1
    robots: list[int] = []
    is_table: bool = False
    takes_last_dice: bool = False
    is_virtual: bool = False


def views_of(
    game: Game, steps: Iterable[tuple[str, Game]], authors: dict[str, tuple[str, ...]]
) -> str:
    """`steps` go back from the latest, each with the game before it."""
    later = entries_of(game)
    views = _views(game.rules, View.of(game, later))
    views.authors = authors
    views.robots = [game.players.index(name) for name in game.computers]
    views.seats, views.is_table = len(game.players), not game.is_draft
    views.takes_last_dice = game.settings.keeping == "last-dice"
    views.is_virtual = game.seed is not None
    for words, before in islice(steps, UNDO_DEPTH):
        if len(before.players) != len(game.players):
            views.back.append(Back(words, None))
            break
        entries = entries_of(before)
        changes = dict.fromkeys(later.keys() - entries.keys(), "")
        changes |= dict(entries.items() - later.items())
        views.back.append(Back(words, View.of(before, dict(sorted(changes.items())))))
        later = entries
    return msgspec.json.encode(views).decode()


def puzzle_views(at: Position) -> str:
    now = View({}, 0, 2 * at.roll - 1, (), at.dice, at.rerolls, False, 0, announced_in(at))
    return msgspec.json.encode(_views(at.card.rules, now)).decode()


def _views(rules: Rules, now: View) -> Views:
    bonus = rules.upper_bonus
    tiers = [(bonus.threshold, bonus.points)] if bonus else []
    numbers = {box.name: number for number, box in enumerate(rules.boxes)}
    terms = msgspec.structs.astuple(rules.difference) if rules.difference else ()
    return Views(
        now=now,
        boxes=len(rules.cells),
        weights=[column.times for column in rules.columns],
        difference=[numbers[name] for name in terms if name],
        arming=numbers.get(arming_box(rules) or ""),
        rolls=rules.rolls,
        saves_rolls=bool(rules.spare_rolls and rules.spare_rolls.save),
        upper=[number for number, box in enumerate(rules.boxes) if box.is_upper],
        upper_most=[rules.amounts(box.name)[-1] for box in rules.boxes if box.is_upper],
        tiers=tiers + [(tier.threshold, tier.points) for tier in (bonus.tiers if bonus else ())],
    )
