"""Changing an earlier entry of a game."""

from msgspec import structs

from yacht_solver._errors import InputError
from yacht_solver._model.rules import model_of
from yacht_solver._play.scorecard import Scorecard, is_armed
from yacht_solver._play.turn import Turn


def corrected(
    start: Scorecard, turns: list[Turn], old: str, new: str, points: int, extra_yahtzee: bool
) -> tuple[Scorecard, dict[Turn, Turn]]:
    """One player's starting card, and their turn to replace, with `points` in `new` for `old`."""
    filled = [*start.filled, *(turn.box for turn in turns)]
    if old not in filled:
        raise InputError(f"There is nothing in {old} to correct. Check the box and the player.")
    if new != old and new in filled:
        raise InputError(f"{new} is already filled. Correct that entry first.")

    if old in start.filled:
        entries = {name: held for name, held in start.filled.items() if name != old}
        entries[new] = points
        bonus = start.yahtzee_bonus * is_armed(Scorecard(start.rules, entries))
        bonus += extra_yahtzee * model_of(start.rules).law.extra_bonus
        return Scorecard(start.rules, entries | {"yahtzee_bonus": bonus}), {}

    card, remaining = start, iter(turns)
    while (turn := next(remaining)).box != old:
        card = turn.applied_to(card)
    fixed = structs.replace(turn, box=new, points=points)
    if extra_yahtzee or not turn.rolls or card.points(turn.rolls[-1]).get(new) != points:
        fixed = structs.replace(fixed, rolls=(), keeps=(), extra_yahtzee=extra_yahtzee)
        card.write(new, points, extra_yahtzee)  # So that a fault isn't blamed on a later turn.
    return start, {turn: fixed}
