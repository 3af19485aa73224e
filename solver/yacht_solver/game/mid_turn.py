"""Taking up a turn whose earlier rolls were not noted, or were noted wrongly.

Stand-ins take the place of those rolls, and the finished turn counts as just its final dice.
"""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from msgspec import structs

from yacht_solver.errors import InputError
from yacht_solver.game.position import counts_as_whole
from yacht_solver.game.turn import TurnSoFar
from yacht_solver.rules.dice import Dice, parse_keep

if TYPE_CHECKING:
    from yacht_solver.game.game import Game


def at_roll(
    game: Game, roll: int, dice: Dice = (), announced: str | None = None, is_whole: bool = False
) -> Game:
    """Begin this turn again at any roll. Fewer `dice` than a whole roll are the kept ones."""
    game, is_rolled = game.with_so_far(TurnSoFar()), len(dice) == game.rules.dice
    kept = () if is_rolled else dice
    if is_rolled and counts_as_whole(game.rules, ()) and not is_whole:
        kept = dice[:1]
    for _ in range(max(roll - 1, bool(dice) and not is_rolled)):
        game = after_unseen_roll(game, kept, announced)
    return _announcing(game.roll(dice), announced) if is_rolled else game


def after_unseen_roll(game: Game, kept: Dice, announced: str | None) -> Game:
    stand_in = [*kept, *[1] * (game.rules.dice - len(kept))]
    game = _announcing(game.roll(stand_in), announced).keep(kept)
    return game.with_so_far(structs.replace(game.so_far, unseen=len(game.rolls)))


def erased(game: Game, kept_wrongly: Dice) -> Game:
    """Take back the roll on the table, and perhaps some dice that were kept before it."""
    if game.seed is not None or not (game.dice or kept_wrongly):
        raise InputError("No real dice are on the table, so none can be taken back.")
    if not kept_wrongly:
        return game.with_so_far(game.so_far.before_its_roll())
    kept = Counter(game.kept) - Counter(parse_keep(kept_wrongly, game.kept))
    return at_roll(game, len(game.keeps) + 1, tuple(kept.elements()), game.announced)


def _announcing(game: Game, cell: str | None) -> Game:
    return game.announce(cell) if cell and not game.announced else game
