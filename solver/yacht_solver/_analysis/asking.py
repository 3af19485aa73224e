"""Checking the parts of a question, and putting them in the form that advisers take."""

from collections.abc import Iterable

import numpy as np

from yacht_solver._errors import InputError, of_type, whole_number
from yacht_solver._play.entries import Entries
from yacht_solver._play.goal import AVERAGE, WIN, Goal
from yacht_solver._play.position import Position
from yacht_solver._play.scorecard import Scorecard, checked_card, state_of
from yacht_solver._play.seating import Seating, check_count
from yacht_solver._rules.dice import DiceLike
from yacht_solver._rules.rules import Rules
from yacht_solver._tables.solution import Solution


def card_under(rules: Rules, card: Scorecard) -> Scorecard:
    if checked_card(card).rules.fingerprint != rules.fingerprint:
        raise InputError(
            f"The card is for {card.rules.name}, but this solver plays {rules.name}. "
            "Use Solver.load(card.rules)."
        )
    return card


def cards_with_totals(rules: Rules, cards: Iterable[Scorecard]) -> tuple[Scorecard, ...]:
    of_type(cards, Iterable, "a list of cards", "Put the cards in a list")
    checked = tuple(card_under(rules, card) for card in cards)
    check_count(len(checked))
    if any(card.total is None for card in checked):
        raise InputError("The chances depend on the score so far.", missing="score")
    return checked


def position_of(
    rules: Rules, dice: DiceLike, roll: int, filled: Entries | None, card: Scorecard | None
) -> Position:
    hand = rules.parse_dice(dice)
    if card is not None and filled is not None:
        raise InputError("Both filled and card are given. Give the card one way.")
    card = Scorecard(rules, filled) if card is None else card_under(rules, card)
    if card.is_full:
        raise InputError("No box is open, so the game is over. Leave a box open to get advice.")
    return Position(card, hand, whole_number(roll, "The roll", 1, card.rolls))


def goal_of(goal: Goal | str | None, target: int | None, has_opponents: bool) -> Goal:
    if target is None:
        return Goal.parse(goal) if goal is not None else WIN if has_opponents else AVERAGE
    if has_opponents or goal is not None:
        other = "opponents" if has_opponents else "a goal"
        raise InputError(f"Both a target and {other} are given. Play for one or the other.")
    return Goal.reaching(target)


def seating_of(
    card: Scorecard, opponents: Iterable[Scorecard] | None, seat: int | None, goal: Goal
) -> Seating:
    """Only the cards that matter to the goal, so that like questions share their work."""
    if not goal.is_chance:
        return Seating((card,))
    if goal != WIN:
        return Seating(cards_with_totals(card.rules, [card]))
    of_type(opponents or (), Iterable, "a list of cards", "Put the opponents in a list")
    _, *rivals = cards_with_totals(card.rules, [card, *(opponents or ())])
    if not rivals:
        raise InputError("There is nobody to beat. Give another player's card, or a target.")
    seat = None if seat is None else whole_number(seat, "The seat", 0, len(rivals))
    return Seating.around(card, rivals, seat)


def expected_score(solution: Solution, card: Scorecard) -> float:
    state = state_of(card)
    return (card.total or 0) + float(solution.values_for(state).at(np.array([state]))[0])
