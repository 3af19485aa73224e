"""A card with dice on the table."""

import re
from collections.abc import Iterable
from numbers import Integral
from typing import cast

from msgspec import Struct, structs

from yacht_solver.errors import InputError, Message, Name, listed, quoted, whole_number
from yacht_solver.game.cell_choice import cell_among, nearest_to, no_cell_of, way_on
from yacht_solver.game.column_card import ColumnCard
from yacht_solver.game.move import CHOICES, Move, MoveLike, stated_move
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.language import to_say
from yacht_solver.rules.dice import Dice, DiceLike, names_no_dice, parse_keep, parse_reroll
from yacht_solver.rules.lattice import Lattice
from yacht_solver.rules.parts import AT, Column
from yacht_solver.rules.rules import Rules
from yacht_solver.rules.ties import places_in_order

_KEEPS: dict[Dice, tuple[Move, ...]] = {}  # By hand. They are the same under any rules.
_AS_PRINTED = re.compile(r"keep (?P<dice>.+)|(?:score(?: [0-9]+ in)?|announce) (?P<box>.+)")


class Position(Struct, frozen=True, repr_omit_defaults=True):
    """A moment of decision: a card, the dice, and the number of the roll that showed them.

    Where columns ask for it, it also has the cell that was `announced`, and whether the hand
    `is_whole`: all its dice were just rolled. If it `is_unseen`, neither of those is known.

    >>> position = Position(Scorecard("yahtzee"), (2, 3, 4, 5, 6), roll=1)
    >>> position.rerolls, position.points["large_straight"], len(position.legal_actions())
    (2, 40, 44)
    >>> position.play(position.action("ls"))
    <Scorecard yahtzee: large_straight=40>
    >>> position.play(position.action("56"), rolled="666").dice
    (5, 6, 6, 6, 6)
    """

    card: Scorecard
    dice: Dice
    roll: int
    is_final: bool = False  # The player is known to have stopped here, with rolls to spare.
    announced: str | None = None
    is_whole: bool = False
    is_unseen: bool = False

    @property
    def rerolls(self) -> int:
        """Count the rolls that are left, spare ones included."""
        return self.card.rolls - self.roll

    @property
    def can_reroll(self) -> bool:
        if self.is_final or not self.rerolls:
            return False
        return self.card.rules.model.is_plain or bool(self._keeps())

    @property
    def points(self) -> dict[str, int]:
        """Find what the dice pay in each box where they may go."""
        return {action.named_box: action.points or 0 for action in self._scores()}

    def legal_actions(self) -> list[Move]:
        """List every box to fill, cell to announce and keep, in the order that breaks ties."""
        model, hand = self.card.rules.model, tuple(sorted(self.dice))
        if not model.is_plain:
            return [*self._on_cells(), *self._keeps()]
        keeps = _keeps_of(model.lattice, hand) if self.can_reroll else ()
        return [*self.card.columns[0].scores(hand, self.roll), *keeps]

    def action(self, choice: MoveLike) -> Move:
        """Find the legal move that a box's name, some dice or another move stands for."""
        is_box, meant = self._meaning_of(choice)
        if is_box:
            box = self.cell_named(str(meant))
            if action := next((each for each in self._on_cells() if each.box == box), None):
                return action
            if self.announced or box in self.card.allowed_boxes:
                self.check_fill(box)
        elif (
            (keep := Move("keep", parse_keep(meant, self.dice)))
            and self.rerolls
            and not self.is_final
        ):
            self.check_keep(keep.dice)
            return keep
        remedy = self._way_on(box if is_box else "")
        raise InputError("That is not legal here. {remedy}.", remedy=remedy)

    def play(self, action: MoveLike, rolled: DiceLike = ()) -> "Position | Scorecard":
        """Return the card after a box, or the position once a keep's other dice are `rolled`."""
        return self.after(self.action(action), rolled)

    def after(self, action: Move, rolled: DiceLike = ()) -> "Position | Scorecard":
        """Play a move that is known to be legal."""
        if action.action == "score":
            return self.card.fill(action.named_box, self.dice, self.roll)
        if action.action == "announce":
            return structs.replace(self, announced=action.box)
        hand = parse_reroll(rolled, action.dice, len(self.dice))
        is_whole = counts_as_whole(self.card.rules, action.dice)
        return Position(self.card, hand, self.roll + 1, False, self.announced, is_whole)

    def checked(self) -> "Position":
        """Read the dice and the cell as they may be typed, and refuse what no turn can come to."""
        card, announced = self.card, self.announced
        hand = card.rules.parse_dice(self.dice)
        if card.is_full:
            raise InputError("No box is open, so the game is over. Leave a box open to get advice.")
        roll = whole_number(self.roll, "The roll", 1, card.rolls)
        if card.rules.model.is_plain and announced is None:
            return Position(card, hand, roll, self.is_final)
        if announced is not None:
            announced = Position(card, hand, 1).cell_to_announce(str(announced))
        is_whole = bool(self.is_whole) and roll > 1 and counts_as_whole(card.rules, ())
        position = Position(card, hand, roll, self.is_final, announced, is_whole, self.is_unseen)
        if not position.legal_actions():
            columns = [card.rules.column_of(cell) for cell in card.allowed_boxes]
            needs_whole = not is_whole and any(
                each.thrown == "whole" and (announced or not each.announce) for each in columns
            )
            can_announce = not announced and any(each.announce for each in columns)
            raise InputError(
                "No open cell takes the dice of roll {roll} in a turn like this one. "
                "Check the roll.",
                missing="whole" if needs_whole else "announced" if can_announce else None,
                roll=roll,
            )
        return position

    def cell_named(self, text: str) -> str:
        """Find a cell. Its column may be left out if only one of that box's cells can be chosen."""
        rules = self.card.rules
        if not rules.columns[1:] or rules.model.names_a_cell(text):
            return rules.cell(text).name
        if cell := cell_among(rules, text, [each.named_box for each in self._on_cells()]):
            return cell
        raise no_cell_of(rules, text, self._way_on(text))

    def cell_to_announce(self, text: str) -> str:
        """Find a cell that can be announced now. Its column may be left out, as above."""
        rules, choices = self.card.rules, [each.named_box for each in self._announcements()]
        if (cell := cell_among(rules, text, choices)) is None:
            column = next((each for each in rules.columns if each.announce), rules.columns[0])
            cell = rules.cell(f"{text}{AT}{column.name}").name
        self.check_announce(cell)
        return cell

    def check_fill(self, cell: str) -> None:
        """Refuse a cell for how this turn has gone. Jokers are the card's affair."""
        column = self.card.rules.column_of(cell)
        if self.announced not in (None, cell):
            fault = to_say(
                "{announced} was announced, so the turn must end there. Fill it, or undo."
            )
        elif cell not in self.card.allowed_boxes:
            self.card.check_allowed(cell, self._way_on(cell))
            return
        elif self.is_unseen:
            return
        elif column.announce and not self.announced and self.roll == 1:
            fault = to_say("{box} must be announced before it is filled. Announce it.")
        elif column.announce and not self.announced:
            fault = to_say(
                "{box} takes only a turn that announced it after the first roll. Fill another."
            )
        elif self._was_thrown_for(column):
            return
        elif column.thrown == "first":
            fault = to_say("{box} takes only a turn's first roll. Fill another.")
        else:
            fault = to_say(
                "{box} takes only a hand in which all the dice were just rolled. Fill another."
            )
        raise InputError(fault, box=Name(cell), announced=Name(self.announced or ""))

    def check_keep(self, kept: Dice) -> None:
        """Refuse a keep after which the turn could not end."""
        if self.card.rules.model.is_plain or Move("keep", kept) in self._keeps():
            return
        fault = to_say("No cell could take the dice after that. Fill one now.")
        if self._keeps():
            fault = to_say(
                "Only a hand that is rolled whole can still be filled. Keep none, or fill a cell."
            )
        elif self._announcements():
            fault = to_say(
                "No cell could take the dice after that, unless it is announced. Announce one."
            )
        raise InputError(fault)

    def check_announce(self, cell: str) -> None:
        rules = self.card.rules
        if cell not in self.card.allowed_boxes:
            self.card.check_allowed(cell, self._way_on(cell, to_announce=True))
        if not rules.column_of(cell).announce:
            fault = to_say(
                "{box} is in no column that is announced. Just fill it when the turn ends."
            )
        elif self.announced:
            fault = to_say("{announced} is already announced. To change that, undo it.")
        elif self.roll > 1 or self.is_unseen:
            fault = to_say(
                "{box} can be announced only after the first roll, and before the second."
            )
        else:
            return
        raise InputError(fault, box=Name(cell), announced=Name(self.announced or ""))

    def _meaning_of(self, choice: MoveLike) -> tuple[bool, DiceLike]:
        """Say whether a choice is of a cell, and give that or else the dice to keep."""
        if move := stated_move(choice):
            if move.action not in CHOICES:
                raise InputError(f"A position takes {listed(CHOICES, 'or')}, not {move.action}.")
            return move.action != "keep", move.choice
        if isinstance(choice, str):
            if choice in self.card.rules.model.cell_numbers:  # House rules may call a box "none".
                return True, choice
            if printed := _AS_PRINTED.fullmatch(choice):
                return bool(printed["box"]), printed["box"] or printed["dice"]
            return any(map(str.isalpha, choice)) and not names_no_dice(choice), choice
        if isinstance(choice, Iterable | Integral):
            return False, cast(DiceLike, choice)
        raise InputError(
            f"{quoted(choice)} is not a move. Give a box's name, the dice to keep, or an option "
            "from advice."
        )

    def _way_on(self, wanted: str, to_announce: bool = False) -> Message:
        """Say what can be done in place of choosing a box or a cell."""
        scores, announcements = self._scores(), self._announcements()
        if not (scores or announcements):
            return Message("Roll again first")
        announces = bool(announcements) and (to_announce or not scores)
        choices = [each.named_box for each in (announcements if announces else scores)]
        return way_on(nearest_to(self.card.rules, wanted, choices), announces)

    def _on_cells(self) -> list[Move]:
        return [*self._scores(), *self._announcements()]

    def _columns(self) -> list[ColumnCard]:
        """List the columns that the turn can end in with no further announcement."""
        if self.announced:
            own = self.card.rules.column_of(self.announced)
            return [each for each in self.card.columns if each.column.name == own.name]
        unfilled = [each for each in self.card.columns if each.allowed]
        if self.is_unseen:  # Advice must not count on what may not have happened.
            return [each for each in unfilled if each.column.takes_any_hand] or unfilled
        return [each for each in unfilled if not each.column.announce]

    def _was_thrown_for(self, column: Column) -> bool:
        return self.is_unseen or column.takes_throw(self.roll, self.is_whole)

    def _scores(self) -> list[Move]:
        hand = self.card.rules.parse_dice(self.dice)
        return [
            action
            for each in self._columns()
            if self._was_thrown_for(each.column)
            for action in each.scores(hand, self.roll)
            if self.announced in (None, action.box)
        ]

    def _announcements(self) -> list[Move]:
        if self.roll > 1 or self.announced or self.is_unseen:
            return []
        columns = [each for each in self.card.columns if each.column.announce]
        hand = self.card.rules.parse_dice(self.dice)
        return [
            Move("announce", box=score.box) for each in columns for score in each.scores(hand, 1)
        ]

    def _keeps(self) -> tuple[Move, ...]:
        """List the legal keeps.

        A hand can be rolled whole now, or after any keep if a roll follows.
        """
        throws = {each.column.thrown for each in self._columns()} - {"first"}
        if self.is_final or not (self.rerolls and throws):
            return ()
        keeps = _keeps_of(self.card.rules.model.lattice, tuple(sorted(self.dice)))
        return keeps if None in throws or self.rerolls > 1 else keeps[:1]


def counts_as_whole(rules: Rules, kept: Dice) -> bool:
    """Say whether the roll after this keep is whole. It never is if no column asks."""
    return not kept and any(column.thrown == "whole" for column in rules.columns)


def _keeps_of(lattice: Lattice, hand: Dice) -> tuple[Move, ...]:
    if hand not in _KEEPS:
        parts = lattice.parts[places_in_order(len(hand)), lattice.hand_number(hand)].tolist()
        _KEEPS[hand] = tuple(Move("keep", lattice.keeps[keep]) for keep in dict.fromkeys(parts))
    return _KEEPS[hand]
