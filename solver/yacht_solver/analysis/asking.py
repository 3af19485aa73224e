"""Checking the parts of a question, and putting them in the form that advisers take."""

from collections.abc import Iterable

from yacht_solver.errors import InputError, of_type, whole_number
from yacht_solver.game.given_cards import CardLike
from yacht_solver.game.position import Position, counts_as_whole
from yacht_solver.game.scorecard import Scorecard, checked_card
from yacht_solver.game.seating import check_count
from yacht_solver.game.strategy import AVERAGE, WIN, Strategy
from yacht_solver.rules.dice import DiceLike
from yacht_solver.rules.rules import Rules


def card_under(rules: Rules, card: Scorecard) -> Scorecard:
    if checked_card(card).rules.fingerprint != rules.fingerprint:
        raise InputError(
            "The card is for {its_rules}, but this solver plays {our_rules}. "
            "Use Solver.load(card.rules).",
            its_rules=card.rules.name,
            our_rules=rules.name,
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
    rules: Rules,
    dice: DiceLike,
    roll: int,
    filled: CardLike | None,
    card: Scorecard | None,
    announced: str | None,
    is_whole: bool,
) -> Position:
    hand = rules.parse_dice(dice)
    if card is not None and filled is not None:
        raise InputError("Both filled and card are given. Give the card one way.")
    card = Scorecard(rules, filled) if card is None else card_under(rules, card)
    if card.is_full:
        raise InputError("No box is open, so the game is over. Leave a box open to get advice.")
    roll = whole_number(roll, "The roll", 1, card.rolls)
    if rules.model.is_plain and announced is None:
        return Position(card, hand, roll)
    if announced is not None:
        at_first = Position(card, hand, 1)
        at_first.check_announce(announced := at_first.cell_named(str(announced)))
    is_whole = bool(is_whole) and roll > 1 and counts_as_whole(card.rules, ())
    position = Position(card, hand, roll, False, announced, is_whole)
    if not position.legal_actions():
        columns = [card.rules.column_of(cell) for cell in card.allowed_boxes]
        needs_whole = not is_whole and any(
            each.thrown == "whole" and (announced or not each.announce) for each in columns
        )
        can_announce = not announced and any(each.announce for each in columns)
        raise InputError(
            "No open cell takes the dice of roll {roll} in a turn like this one. Check the roll.",
            missing="whole" if needs_whole else "announced" if can_announce else None,
            roll=roll,
        )
    return position


def goal_of(goal: Strategy | str | None, target: int | None, has_opponents: bool) -> Strategy:
    if target is None:
        return Strategy.parse(goal) if goal is not None else WIN if has_opponents else AVERAGE
    if has_opponents or goal is not None:
        other = "opponents" if has_opponents else "a goal"
        raise InputError(
            "Both a target and {other} are given. Play for one or the other.", other=other
        )
    return Strategy.reaching(target)
