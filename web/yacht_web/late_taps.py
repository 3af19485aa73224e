"""Making a tap that comes late, when another phone has changed the game since it was tapped."""

from collections.abc import Mapping
from itertools import islice

from yacht_solver import Game, InputError, Move, SavedGame, Scorecard
from yacht_solver.errors import quoted
from yacht_solver.game.corrections import Pad, Place
from yacht_solver.game.game import Step
from yacht_solver.language import said
from yacht_web.conditions import SPARE, UNKNOWN, Condition, holds, place_of
from yacht_web.errors import StatusError

STEPS_SEARCHED = 200


def undone_out_of_order(saved: SavedGame, condition: Condition, changes: Mapping[str, str]) -> Game:
    """Undo a step that is no longer the last. The later steps stay."""
    game = saved.game
    if not changes and game.rolls and game.seed is None and condition.turn != condition.then_turn:
        return game.undo()
    if changes and holds(game, changes):  # The tap that it takes back turned out to change nothing.
        return game
    if changes and all(cell.endswith(SPARE) for cell in changes):
        return with_entries(game, changes)
    for step in islice(saved.steps(), STEPS_SEARCHED if changes else 0):
        if holds(step.before, changes):
            places = [Place(*place_of(cell, game)) for cell in changes]
            game = Pad(game).restored(step.before, places)
            return _with_dice_back(game, step.before) if _took_the_dice(step) else game
    raise _too_late()


def with_entries(game: Game, changes: Mapping[str, str]) -> Game:
    """Make what is left of a move, when another phone's entry is in one of its two cells."""
    for cell, entry in changes.items():
        (player, box), (points, _, bonus) = place_of(cell, game), entry.partition("+")
        if not entry:
            move = Move("clear", player=player, box=box)
        elif not points.isdecimal():  # Its dice belong to the entry that stays.
            raise _too_late()
        elif cell.endswith(SPARE):
            move = Move("spare", player=player, spare=int(points))
        else:
            action = "fix" if box in game.card(player).filled else "write"
            move = Move(
                action, player=player, box=box, points=int(points), extra_yahtzee=bool(bonus)
            )
        game = game.play(move)
    return game


def dice_in_words(condition: Condition, game: Game) -> str:
    """Say what a player needs to enter a refused turn again. Any other tap gets nothing."""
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


def _with_dice_back(game: Game, earlier: Game) -> Game:
    """Put an earlier game's dice back on the table, unless others have been entered."""
    if game.keeps or game.announced or (game.rolls and game.seed is None):
        raise InputError(
            "{player} has rolled. Finish that turn, or undo it.", player=quoted(game.player)
        )
    return game.going_on_with(earlier.with_names(game.players))


def _took_the_dice(step: Step) -> bool:
    """Say whether a step ended the turn that was under way."""
    before, _, after = step
    ended = after.turns[len(before.turns) :]
    return bool(before.rolls and ended and (ended[0].rolls or ended[0].player == before.player))


def _too_late() -> StatusError:
    return StatusError(409, "Another step was taken since. Change the box itself.")
