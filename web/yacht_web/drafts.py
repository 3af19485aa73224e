"""How a draft differs from a game at the table.

Every roll is the first player's. The others are rivals, whose scores are only written, and who may
sit anywhere in the order of play.
"""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from yacht_solver import Game, InputError, Move, Rules, Scorecard
from yacht_solver.figures import shown
from yacht_solver.game import move_words
from yacht_solver.game.game import Step
from yacht_solver.game.mid_turn import at_roll
from yacht_solver.game.seating import same_name
from yacht_solver.game.settings import DRAFT
from yacht_solver.language import said


class Lag(NamedTuple):
    """Whose cards lack a turn that they must have had, going by the others'."""

    rivals: list[str]
    is_own: bool


def new_draft(rules: Rules, cards: Mapping[str, Scorecard], goal: str | None = None) -> Game:
    return Game(rules, cards, starts=cards, hints="always", goal=goal, keeping=DRAFT)


def default_name(taken: Sequence[str]) -> str:
    """Name the next player of a draft."""
    if not taken:
        return said("You")
    numbers = count(len(taken))
    names = (said("Rival {number}", number=n) if n > 1 else said("Rival") for n in numbers)
    return next(name for name in names if not any(same_name(name, each) for each in taken))


def goal_of(game: Game) -> str:
    """Undo may have taken away the last rival."""
    goal = game.settings.goal or "expected"
    return "expected" if goal == "win" and not game.players[1:] else goal


def played(game: Game, move: Move) -> Game:
    match move.action:
        case "write" if game.find_player(move.player) == game.player and not game.announced:
            return game.in_turn().play(move).going_on_with(game)  # The card is being filled in.
        case "roll":
            _check_has_a_turn(game)
        case "join":
            return game.seating((*game.players, move.player)).with_settings(goal="win")
        case "leave":
            return game.seating(name for name in game.players if name != move.player)
    return game.play(move)


def _check_has_a_turn(game: Game) -> None:
    """At a table, the dice would pass to a rival who still has a box open."""
    if game.cards[0].is_full:
        raise InputError("The card is full, with {total}.", total=game.cards[0].total)


def cleared(game: Game) -> Game:
    return game.restarted((Scorecard(game.rules),) * len(game.players)).with_settings(order=())


def renumbered(game: Game, roll: int) -> Game:
    """Say that the dice in the tray, or those that are awaited, are another roll of this turn."""
    _check_has_a_turn(game)
    roll = game.rules.parse_roll(roll, None, spare=game.card().spare or 0)
    dice = game.dice or (game.kept if roll > 1 else ())
    return at_roll(game, roll, dice, game.announced)


def known_order(game: Game) -> tuple[int, ...]:
    """List the seats in the order of play, if it was said or a whole round was written in order."""
    if game.settings.order:
        return game.settings.order
    open_boxes, in_order = [card.open_count for card in game.starts], list[tuple[int, bool]]()
    for seat in (game.players.index(turn.player) for turn in game.turns):
        most, least = max(open_boxes), min(open_boxes)
        is_due = open_boxes[seat] == most <= least + 1
        in_order = [*in_order, (seat, most == least)][-len(open_boxes) :] if is_due else []
        open_boxes[seat] -= 1
        if len(seats := tuple(dict(in_order))) == len(open_boxes):
            first = [are_level for _, are_level in in_order].index(True)
            return seats[first:] + seats[:first]
    return ()


def order_of_play(game: Game) -> tuple[int, ...]:
    """Where nothing else tells, those who have had more turns are taken to sit first."""
    own = game.cards[0].open_count
    seats = sorted(range(len(game.cards)), key=lambda seat: game.cards[seat].open_count >= own)
    return known_order(game) or tuple(seats)


def with_place(game: Game, rival: int, is_before: bool) -> Game:
    """Say whether a rival plays before the first player in each round."""
    order = [seat for seat in order_of_play(game) if seat != rival]
    order.insert(order.index(0) + (not is_before), rival)
    return game.with_settings(order=tuple(order))


def lag_in(game: Game) -> Lag:
    """Compare the cards as they must stand at the first player's roll."""
    order, own = order_of_play(game), game.cards[0].open_count
    due = {seat: max(own - (order.index(seat) < order.index(0)), 0) for seat in order}
    gaps = {game.players[seat]: game.cards[seat].open_count - due[seat] for seat in order}
    return Lag([name for name, gap in gaps.items() if gap > 0], min(gaps.values()) < 0)


def at_a_table(game: Game) -> Game:
    """Make the ordinary game that a draft stands for."""
    table = game.in_turn().with_settings(keeping="every-roll")
    return table.seating(game.players[seat] for seat in order_of_play(game)).going_on_with(game)


def step_text(step: Step) -> str:
    """Only a draft has the steps that are named here."""
    match step.move.action:
        case "restart":
            return said("clearing the card")
        case "renumber":
            return said("going to roll {roll}", roll=len(step.after.keeps) + 1)
        case "bonus":
            return said("the extra bonus")
        case "card":
            return said("{player}'s card in short", player=shown(step.move.player))
        case "order":
            return said("changing the order of play")
    return move_words.step_text(step)
