"""A card with dice on the table."""

from msgspec import Struct

from yacht_solver._errors import InputError, listed
from yacht_solver._model.lattice import Lattice
from yacht_solver._model.ties import places_in_order
from yacht_solver._play.actions import Action, KeepAction, ScoreAction
from yacht_solver._play.scorecard import Scorecard, score_actions
from yacht_solver._rules.dice import Dice, DiceLike, names_no_dice, parse_keep, parse_reroll
from yacht_solver._rules.rules import model_of

_KEEPS: dict[Dice, tuple[KeepAction, ...]] = {}  # By hand. They are the same under any rules.


class Position(Struct, frozen=True):
    """A moment of decision: a card, the dice, and the number of the roll that showed them.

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

    @property
    def rerolls(self) -> int:
        """Spare rolls included."""
        return self.card.rolls - self.roll

    @property
    def can_reroll(self) -> bool:
        return self.rerolls > 0 and not self.is_final

    @property
    def points(self) -> dict[str, int]:
        """What the dice pay in each box where they may go."""
        return self.card.points(self.dice, self.roll)

    def legal_actions(self) -> list[Action]:
        """Every box that may be filled and every keep, in the order that breaks ties."""
        lattice, hand = model_of(self.card.rules).lattice, tuple(sorted(self.dice))
        keeps = _keeps_of(lattice, hand) if self.can_reroll else ()
        return [*score_actions(self.card, hand, self.roll), *keeps]

    def action(self, choice: Action | DiceLike) -> Action:
        """The legal action that a box's name, some dice or another action stands for."""
        is_box = isinstance(choice, ScoreAction) or (
            isinstance(choice, str) and any(map(str.isalpha, choice)) and not names_no_dice(choice)
        )
        if isinstance(choice, KeepAction | ScoreAction):
            choice = choice.choice
        if is_box:
            box = self.card.rules.box(str(choice)).name
            scores = score_actions(self.card, self.card.rules.parse_dice(self.dice), self.roll)
            if action := next((each for each in scores if each.box == box), None):
                return action
        elif (keep := KeepAction(parse_keep(choice, self.dice))) and self.can_reroll:
            return keep
        raise InputError(f"That is not legal here. It may fill {listed(self.points, 'or')}.")

    def play(self, action: Action, rolled: DiceLike = ()) -> "Position | Scorecard":
        """After a box, the card. After a keep, the position once the other dice are `rolled`."""
        action = self.action(action)
        if isinstance(action, ScoreAction):
            return self.card.fill(action.box, self.dice, self.roll)
        return Position(self.card, parse_reroll(rolled, action.dice, len(self.dice)), self.roll + 1)


def _keeps_of(lattice: Lattice, hand: Dice) -> tuple[KeepAction, ...]:
    if hand not in _KEEPS:
        parts = lattice.parts[places_in_order(len(hand)), lattice.hand_number(hand)].tolist()
        _KEEPS[hand] = tuple(KeepAction(lattice.keeps[keep]) for keep in dict.fromkeys(parts))
    return _KEEPS[hand]
