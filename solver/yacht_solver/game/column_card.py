"""One column of a card: what may be written in it, and what that earns."""

from typing import NamedTuple

from msgspec import Struct

from yacht_solver.errors import InputError, Message, Name, listed, one_of, quoted
from yacht_solver.game.move import Move
from yacht_solver.language import local_title, said, to_say
from yacht_solver.rules import legal
from yacht_solver.rules.dice import FACES, Dice
from yacht_solver.rules.model import ColumnModel, Model
from yacht_solver.rules.parts import BonusTier
from yacht_solver.rules.transition import ColumnState, after_entry


class Payout(NamedTuple):
    """What a hand can do in a column."""

    points: dict[int, int]  # These are by box, for each where it may go.
    is_joker: bool
    yahtzee_bonus: int


class ColumnCard(Struct, frozen=True):
    """One of a `Scorecard`'s `columns`. A box is known by its number here."""

    model: Model
    column: ColumnModel
    state: ColumnState
    points: tuple[int | None, ...]  # None stands for an open box, or for points that aren't known.
    unweighted_total: int | None = 0  # It is None for a card in short without its score.
    yahtzee_bonus: int = 0
    knows_upper_bonus: bool = True  # A card in short may not say whether the bonus is won.

    @staticmethod
    def empty(model: Model, column: ColumnModel) -> "ColumnCard":
        return ColumnCard(model, column, model.empty_column, (None,) * len(model.boxes))

    @property
    def total(self) -> int | None:
        """This is the score with all its bonuses, times the column's weight."""
        return None if self.unweighted_total is None else self.unweighted_total * self.column.times

    @property
    def upper_total(self) -> int:
        return int(self.state.upper)

    @property
    def upper_bonus(self) -> int:
        return int(self.model.bonus.by_total[self.state.upper])

    @property
    def lower_total(self) -> int:
        """Add up the lower boxes, but for the two that count only by their difference."""
        apart = self.model.params.difference.plus | self.model.params.difference.minus
        return sum(self.points[box] or 0 for box in self.model.lower_boxes if not apart >> box & 1)

    @property
    def next_tier(self) -> BonusTier | None:
        """Find the next upper bonus to win, if one is within reach."""
        model, upper = self.model, self.upper_total
        open_upper = model.boxes_in(model.params.upper_boxes & ~self.state.filled)
        most = upper + sum(model.amounts[box][-1] for box in open_upper)
        return next((tier for tier in model.bonus.tiers if upper < tier.threshold <= most), None)

    @property
    def upper_needed(self) -> int:
        """Count the upper points that `next_tier` still needs, or 0."""
        return tier.threshold - self.upper_total if (tier := self.next_tier) else 0

    @property
    def difference(self) -> int | None:
        """Find what the difference pays. It is None until all its boxes are filled."""
        bits = self.model.params.difference
        plus, minus, times = (self.points[bit.bit_length() - 1] if bit else 1 for bit in bits)
        is_open = not bits.plus or plus is None or minus is None or times is None
        return None if is_open else ((plus or 0) - (minus or 0)) * (times or 0)

    @property
    def allowed(self) -> int:
        """Find the boxes that the order of play allows now, as a bit mask."""
        return self.column.allowed_boxes(self.state.filled, self.state.upper)

    def after(self, box: int, points: int, yahtzee_bonus: int = 0) -> "ColumnCard":
        """Write points that are known to be legal."""
        model, total = self.model, self.unweighted_total
        state, _, banked = after_entry(model.params, model.bonus.by_total, self.state, box, points)
        if total is not None:
            total += int(banked) + yahtzee_bonus + self.state.pending - state.pending
        held = (*self.points[:box], points, *self.points[box + 1 :])
        yahtzee_bonus += self.yahtzee_bonus
        knows_bonus = self.knows_upper_bonus
        return ColumnCard(model, self.column, state, held, total, yahtzee_bonus, knows_bonus)

    def payout(self, hand: Dice, roll: int | None = None) -> Payout:
        model, params, (filled, _, armed, _, _) = self.model, self.column.params, self.state
        served = model.scoring.served(roll or model.rolls)
        boxes, is_joker, bonus = self.allowed, False, 0
        if hand[0] == hand[-1]:
            boxes, is_joker = legal.boxes_for_alike(params, filled, armed, boxes, hand[0])
            bonus = legal.yahtzee_bonus(params, armed)
        if is_joker:
            row = model.scoring.joker_points[served, hand[0] - 1]
        else:
            row = model.scoring.points[served, model.lattice.hand_number(hand)]
        points = {box: paid for box, paid in enumerate(row.tolist()) if boxes >> box & 1}
        if params.needy_boxes:
            points = {box: paid * legal.pays(params, box, armed) for box, paid in points.items()}
        return Payout(points, is_joker, bonus)

    def scores(self, hand: Dice, roll: int) -> list[Move]:
        """List the moves that put this hand in a box."""
        (points, _, extra), cells = self.payout(hand, roll), self.column.cells
        upper_boxes, upper = self.model.params.upper_boxes, self.state.upper
        bonus_at, held = self.model.bonus.by_total.item, self.upper_bonus
        return [
            Move("score", (), cells[box].name, paid, extra + bonus_at(upper + paid) - held)
            if upper_boxes >> box & 1
            else Move("score", (), cells[box].name, paid, extra)
            for box, paid in points.items()
        ]

    def joker_note(self, hand: Dice) -> str | None:
        column = self.column
        if hand[0] != hand[-1] or not self.state.filled & column.params.yahtzee_bit:
            return None
        payout = self.payout(hand)
        boxes = [column.cells[box] for box in payout.points]
        if column.suffix:
            extra = said("Extra Yahtzee in {column}", column=column.local_label)
        else:
            extra = said("Extra Yahtzee")
        notes = [said("{extra}: no bonus points.", extra=extra)]
        if bonus := payout.yahtzee_bonus:
            notes = [said("{extra}: {bonus} bonus points.", extra=extra, bonus=bonus)]
        if len(boxes) < self.allowed.bit_count():
            labels = listed((box.local_label for box in boxes), "or")
            notes.append(said("The forced joker rule puts it in {boxes}.", boxes=labels))
        if payout.is_joker and column.params.joker == legal.BEST_JOKER:
            notes.append(said("As a joker, it pays the most that any open box can."))
        elif payout.is_joker and not all(box.is_upper for box in boxes):
            notes.append(
                said("As a joker, it fits any lower box that pays fixed points or the sum.")
            )
        return " ".join(notes) if boxes else None

    def written(self, box: int, points: int, extra_yahtzee: bool) -> "ColumnCard":
        """Write points for a turn whose dice aren't known."""
        points = self.checked_points(box, points)
        self.check_needs(box, points)
        bonus = self._extra_bonuses(box).get(points, 0)
        if extra_yahtzee and not bonus:
            raise InputError(
                "{box} {points} can't earn a Yahtzee bonus on this card: {cause}. Leave it out.",
                box=self.name_of(box),
                points=points,
                cause=self._why_no_bonus(box, points),
            )
        earns_it = bonus and (extra_yahtzee or self._takes_all_alike(box, points))
        return self.after(box, points, bonus if earns_it else 0)

    def possible_scores(self, box: int) -> list[tuple[int, int]]:
        bonuses, scores = self._extra_bonuses(box), []
        pays = legal.pays(self.model.params, box, self.state.armed)
        for points in self.model.amounts[box] if pays else [0]:
            if not (points in bonuses and self._takes_all_alike(box, points)):
                scores.append((points, 0))
            if points in bonuses:
                scores.append((points, bonuses[points]))
        return scores

    def name_of(self, box: int) -> Name:
        return Name(self.column.cells[box].name)

    def checked_points(self, box: int, points: object) -> int:
        amounts = self.model.amounts[box]
        if isinstance(points, bool) or points not in amounts:
            raise InputError(
                "{box} can't hold {points}. It takes {amounts}.",
                box=self.name_of(box),
                points=quoted(points),
                amounts=ranges(amounts),
            )
        return amounts[amounts.index(points)]

    def check_needs(self, box: int, points: int) -> None:
        if points and not legal.pays(self.model.params, box, self.state.armed):
            raise InputError(
                "{box} can't hold {points} unless {needed} holds points. Check both.",
                box=self.name_of(box),
                points=points,
                needed=Name(self.model.boxes[box].needs),
            )

    def _extra_bonuses(self, box: int) -> dict[int, int]:
        """Map the points that an extra Yahtzee could put in this box to its bonus."""
        if not legal.yahtzee_bonus(self.model.params, self.state.armed):
            return {}
        rolls = range(1, self.model.scoring.served_rolls + 2)
        alike = [self.payout((face,) * self.model.dice, roll) for face in FACES for roll in rolls]
        return {each.points[box]: each.yahtzee_bonus for each in alike if box in each.points}

    def _takes_all_alike(self, box: int, points: int) -> bool:
        """Say whether only an extra Yahtzee pays these points, as with 30 in Sixes."""
        return points > 0 and self.model.scoring.takes_all_alike(box, points)

    def _why_no_bonus(self, box: int, points: int) -> Message:
        if not self.model.params.extra_bonus:
            return Message("{title} pays none", title=local_title(self.model.title))
        if not self.state.armed:
            return Message("that takes points in the Yahtzee box first")
        cause = to_say("dice all alike don't pay {points} there")
        if any(box not in self.payout((face,) * self.model.dice).points for face in FACES):
            cause = to_say(
                "dice all alike don't pay {points} there, or the joker rule puts them elsewhere"
            )
        return Message(cause, points=points)


def ranges(numbers: list[int]) -> object:
    """Put [0, 5, 6, 7] into words, as '0 or 5 to 7'."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts: list[object] = []
    for run in runs:
        parts += [Message("{low} to {high}", low=run[0], high=run[-1])] if len(run) > 2 else run
    return one_of(parts)
