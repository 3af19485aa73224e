"""What a phone had in sight when it was tapped, so that a tap is never read into another turn.

A version would say that too, but any move changes it, and phones may well write at the same time.
"""

import hashlib

from yacht_solver import Game


def sight_of(game: Game) -> str:
    cards = [card_seen(game, player) for player in game.players]
    return ".".join([turn_seen(game), play_seen(game), *cards])


def turn_seen(game: Game) -> str:
    seat = game.players.index(game.player)
    return digest(seat, len(game.card().filled), game.rolls, game.keeps)


def card_seen(game: Game, player: str) -> str:
    seat = game.players.index(game.find_player(player))
    return digest(seat, sorted(game.card(player).filled.items()))


def play_seen(game: Game) -> str:
    """All but the settings."""
    return digest(turn_seen(game), game.players, [card_seen(game, name) for name in game.players])


def digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:8]
