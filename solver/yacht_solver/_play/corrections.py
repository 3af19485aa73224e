"""Changing an earlier entry of a game."""

from msgspec import structs

from yacht_solver._errors import InputError, quoted
from yacht_solver._model.rules import model_of
from yacht_solver._play.entries import bonus_key
from yacht_solver._play.scorecard import Scorecard, is_armed
from yacht_solver._play.turn import Turn


def corrected(
    start: Scorecard,
    turns: list[Turn],
    old: str,
    new: str,
    points: int | None,
    extra_yahtzee: bool,
) -> tuple[Scorecard, dict[Turn, Turn]]:
    """One player's starting card, and their turn to replace, with `points` in `new` for `old`."""
    filled = [*start.filled, *(turn.box for turn in turns)]
    if old not in filled:
        raise InputError(f"There is nothing in {old} to correct. Check the box and the player.")
    if new != old and new in filled:
        raise InputError(f"{new} is already filled. Correct that entry first.")
    if points is None and not any(turn.box == old and turn.rolls for turn in turns):
        raise InputError(f"The dice for {old} weren't noted, so give the points too.")
    if old in start.filled:
        return with_entry(start, {old: None, new: points}, extra_yahtzee), {}

    card, remaining = start, iter(turns)
    while (turn := next(remaining)).box != old:
        card = turn.applied_to(card)
    if turn.rolls and not extra_yahtzee:
        by_dice = structs.replace(turn, box=new)
        roll = None if turn.final_only else len(turn.rolls)
        if points is None or card.points(turn.rolls[-1], roll).get(new) == points:
            return start, {
                turn: structs.replace(by_dice, points=by_dice.applied_to(card).filled[new])
            }
    if points is None:
        points = structs.replace(turn, box=new).applied_to(card).filled[new]
    card.write(new, points, extra_yahtzee)  # So that a fault isn't blamed on a later turn.
    return start, {turn: Turn(turn.player, (), (), new, points, 0, extra_yahtzee, spare=turn.spare)}


def check_move(box: str, giver: str, given: Scorecard, taker: str, taken: Scorecard) -> None:
    if box not in given.filled:
        raise InputError(f"{quoted(giver)} has nothing in {box} to move. Check the box.")
    if box in taken.filled:
        raise InputError(f"{quoted(taker)} has filled {box} too. Correct each entry instead.")


def with_entry(
    start: Scorecard, changes: dict[str, int | None], extra_yahtzee: bool = False
) -> Scorecard:
    """A starting card with some boxes changed, or opened with None."""
    entries = {**start.filled, **changes}
    bonus = start.yahtzee_bonus * is_armed(Scorecard(start.rules, entries))
    bonus += extra_yahtzee * model_of(start.rules).law.extra_bonus
    entries[bonus_key(model_of(start.rules))] = bonus
    return Scorecard(start.rules, entries, spare=start.spare)
