"""Joining a game late, and leaving it early."""

from __future__ import annotations

from typing import TYPE_CHECKING

from yacht_solver.errors import InputError, quoted
from yacht_solver.game.seating import SeatChange, same_name

if TYPE_CHECKING:
    from yacht_solver.game.game import Game


def joined_by(game: Game, player: str) -> Game:
    game.check_playing()
    away = (name for name in game.players if name not in game.in_play)
    if returning := next((name for name in away if same_name(name, player)), None):
        return _changed(game, "join", returning).going_on_with(game)
    return _changed(game.seating((*game.players, player)), "join", player).going_on_with(game)


def left_by(game: Game, player: str) -> Game:
    """A turn that the player has begun goes with them."""
    game.check_playing()
    check_in_play(game, player := game.find_player(player))
    if game.in_play == (player,):
        raise InputError(
            "{player} is the last one playing. Just stop, and the game stays saved.",
            player=quoted(player),
        )
    after = _changed(game, "leave", player)
    return after if player == game.player else after.going_on_with(game)


def check_in_play(game: Game, player: str) -> None:
    if player not in game.in_play:
        raise InputError(
            "{player} has left this game. To play on, they must join it again.",
            player=quoted(player),
        )


def _changed(game: Game, action: str, player: str) -> Game:
    change = SeatChange(len(game.turns), action, player)
    return game.in_turn().with_seat_changes((*game.seat_changes, change))
