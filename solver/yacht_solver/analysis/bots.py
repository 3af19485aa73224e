"""A bot is a strategy that is written in Python: a function from a `Position` to a move."""

from collections.abc import Callable, Sequence

from yacht_solver.errors import InputError, located, quoted
from yacht_solver.game.move import Move, MoveLike
from yacht_solver.game.position import Position
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.rules.dice import spaced

Bot = Callable[[Position], MoveLike]

# It is given the turn, counted from 0, the number of the roll, and how many dice to roll.
Roller = Callable[[int, int, int], Sequence[int]]


def name_of(bot: Bot) -> str:
    return str(getattr(bot, "__name__", type(bot).__name__))


def move_of(bot: Bot, position: Position) -> Move:
    """Ask for a legal move. An error in the bot goes on as it is, with a note of the position."""
    try:
        answer = bot(position)
    except Exception as error:
        error.add_note(f"The strategy {name_of(bot)} failed at {_described(position)}.")
        raise
    try:
        return position.action(answer)
    except InputError:
        chose = f"The strategy {name_of(bot)} chose {quoted(answer)}"
        with located(f"{chose} for {_described(position)}"):
            raise


def cards_of_a_game(
    card: Scorecard, choose: Callable[[Position], Move], roller: Roller
) -> list[Scorecard]:
    """Play a game alone, and list the card after each turn. `choose` gives only legal moves."""
    cards, dice = [], card.rules.dice
    for turn in range(card.open_count):
        now: Position | Scorecard = Position(card, tuple(sorted(roller(turn, 1, dice))), 1)
        while isinstance(now, Position):
            move = choose(now)
            is_keep = move.action == "keep"
            now = now.after(
                move, roller(turn, now.roll + 1, dice - len(move.dice)) if is_keep else ()
            )
        cards.append(card := now)
    return cards


def _described(position: Position) -> str:
    announced = f" with {position.announced} announced" if position.announced else ""
    return f"{spaced(position.dice)}, roll {position.roll}{announced}, {position.card}"
