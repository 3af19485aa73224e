"""Making a tap that comes late, when another phone has changed the game since it was tapped."""

from collections.abc import Mapping
from itertools import chain, islice, pairwise

from yacht_solver import Game, SavedGame, Scorecard
from yacht_solver.language import said
from yacht_web.conditions import SPARE, UNKNOWN, Condition, holds, place_of
from yacht_web.errors import StatusError

_STEPS_SEARCHED = 200


def undone_out_of_order(saved: SavedGame, condition: Condition, changes: Mapping[str, str]) -> Game:
    """For an Undo whose step is no longer the last. The later steps stay."""
    game = saved.game
    if not changes and game.rolls and game.seed is None and condition.turn != condition.then_turn:
        return game.undo()
    if changes and holds(game, changes):  # The tap that it takes back turned out to change nothing.
        return game
    if changes and all(cell.endswith(SPARE) for cell in changes):
        return with_entries(game, changes)
    games = chain([game], islice(saved.undone_again(), _STEPS_SEARCHED if changes else 0))
    for after, before in pairwise(games):
        if holds(before, changes):
            game = game.with_entries_of(before, [place_of(cell, game) for cell in changes])
            return game.with_turn_under_way_in(before) if _took_the_dice(before, after) else game
    raise _too_late()


def with_entries(game: Game, changes: Mapping[str, str]) -> Game:
    """For what is left of a move, when another phone's entry stands in one of its two cells."""
    for cell, entry in changes.items():
        (player, box), (points, _, bonus) = place_of(cell, game), entry.partition("+")
        if not entry:
            game = game.erase(player, box)
        elif not points.isdecimal():  # Its dice belong to the entry that stays.
            raise _too_late()
        elif cell.endswith(SPARE):
            game = game.correct_spare(player, int(points))
        elif box in game.card(player).filled:
            game = game.correct(player, box, int(points), extra_yahtzee=bool(bonus))
        else:
            game = game.write(box, int(points), bool(bonus), player=player)
    return game


def dice_in_words(condition: Condition, game: Game) -> str:
    """What a player needs to enter a refused turn again. It is empty for any other tap."""
    if len(condition.then) != 1 or not condition.turn:
        return ""
    [(cell, entry)] = condition.then.items()
    points, _, dice = entry.partition("/")
    if points == UNKNOWN:
        player, box = place_of(cell, game)
        card = game.card(player)
        with_it_open = card if box in card.open_boxes else Scorecard(game.rules)
        points = str(with_it_open.points(dice, with_it_open.rolls).get(box, ""))
    if not points:
        return said("The dice were {dice}.", dice=" ".join(dice))
    return said("The dice were {dice}, which score {points}.", dice=" ".join(dice), points=points)


def _took_the_dice(before: Game, after: Game) -> bool:
    """Whether the step between two games ended the turn that was under way."""
    ended = after.turns[len(before.turns) :]
    return bool(before.rolls and ended and (ended[0].rolls or ended[0].player == before.player))


def _too_late() -> StatusError:
    return StatusError(409, "Another step was taken since. Change the box itself.")
