"""One column of a card: what may be written in it, and what that earns."""

from msgspec import Struct

from yacht_solver.errors import InputError, listed
from yacht_solver.game import given_cards
from yacht_solver.game.given_cards import Standing
from yacht_solver.game.move import ScoreAction
from yacht_solver.language import local_title, said, to_say
from yacht_solver.messages import Message, Name
from yacht_solver.rules import legal
from yacht_solver.rules.dice import FACES, Dice
from yacht_solver.rules.difference import Account, is_open
from yacht_solver.rules.model import Model, Payout
from yacht_solver.rules.parts import BonusTier, Column


class ColumnCard(Struct, frozen=True):
    """One of a `Scorecard`'s `columns`. Only its `total` is multiplied by the column's `times`.

    >>> card = Scorecard("triple-yahtzee", "sixes@double=24, chance@double=20")
    >>> [(each.column.name, each.upper_total, each.total) for each in card.columns]
    [('single', 0, 0), ('double', 24, 88), ('triple', 0, 0)]
    """

    _model: Model
    _standing: Standing

    @property
    def column(self) -> Column:
        return self._model.column

    @property
    def total(self) -> int | None:
        """With all bonuses. None for a card in short without its score."""
        plain = self._standing.total
        return None if plain is None else plain * self._model.column.times

    @property
    def upper_total(self) -> int:
        return self._standing.upper

    @property
    def upper_bonus(self) -> int:
        return int(self._model.bonus.at(self._standing.upper))

    @property
    def next_tier(self) -> BonusTier | None:
        """The next upper bonus to win, if one is within reach."""
        model, upper = self._model, self.upper_total
        open_upper = model.boxes_in(model.params.upper_boxes & ~self._standing.filled)
        most = upper + sum(model.amounts[box][-1] for box in open_upper)
        return next((tier for tier in model.bonus.tiers if upper < tier.threshold <= most), None)

    @property
    def upper_needed(self) -> int:
        """The upper points still needed for `next_tier`, or 0."""
        return tier.threshold - self.upper_total if (tier := self.next_tier) else 0

    @property
    def yahtzee_bonus(self) -> int:
        return self._standing.yahtzee_bonus

    @property
    def difference(self) -> int | None:
        """What the difference pays; None until all its boxes are filled, or if there is none."""
        terms = self._model.difference
        is_paid = terms.plus and not is_open(terms, self._standing.filled)
        return account_of(self).paid if is_paid else None

    def __repr__(self) -> str:
        return f"<ColumnCard {self.column.name}: {self.total}>"


# The rest is for the library's own use. A box is known by its number.


def parts_of(card: ColumnCard) -> tuple[Model, Standing]:
    return card._model, card._standing


def account_of(card: ColumnCard) -> Account:
    return Account.of(card._model.difference, card._standing.points)


def state_in(card: ColumnCard) -> tuple[int, int, bool, int]:
    """All that its future depends on: the filled boxes, the upper total, armed, and the carry."""
    return card._standing.filled, card._standing.upper, card._standing.armed, account_of(card).carry


def allowed_in(card: ColumnCard) -> int:
    return card._model.allowed_boxes(card._standing.filled, card._standing.upper)


def payout_in(card: ColumnCard, hand: Dice, roll: int | None = None) -> Payout:
    model, standing = parts_of(card)
    return model.payout(standing.filled, standing.upper, standing.armed, hand, roll or model.rolls)


def scores_in(card: ColumnCard, hand: Dice, roll: int) -> list[ScoreAction]:
    model, payout, upper = card._model, payout_in(card, hand, roll), card._standing.upper
    boxes, extra, held = model.boxes, payout.yahtzee_bonus, model.bonus.at(upper)
    return [
        ScoreAction(boxes[box].name, paid, extra + model.bonus.at(upper + paid) - held)
        if model.params.upper_boxes >> box & 1
        else ScoreAction(boxes[box].name, paid, extra)
        for box, paid in payout.points.items()
    ]


def joker_note_in(card: ColumnCard, hand: Dice) -> str | None:
    model = card._model
    if hand[0] != hand[-1] or not card._standing.filled & model.params.yahtzee_bit:
        return None
    payout = payout_in(card, hand)
    boxes = [model.boxes[box] for box in payout.points]
    if model.suffix:
        extra = said("Extra Yahtzee in {column}", column=model.column.local_label)
    else:
        extra = said("Extra Yahtzee")
    notes = [said("{extra}: no bonus points.", extra=extra)]
    if payout.yahtzee_bonus:
        notes = [said("{extra}: {bonus} bonus points.", extra=extra, bonus=payout.yahtzee_bonus)]
    if len(boxes) < allowed_in(card).bit_count():
        labels = listed((box.local_label for box in boxes), "or")
        notes.append(said("The forced joker rule puts it in {boxes}.", boxes=labels))
    if payout.is_joker and model.params.joker == legal.BEST_JOKER:
        notes.append(said("As a joker, it pays the most that any open box can."))
    elif payout.is_joker and not all(box.is_upper for box in boxes):
        notes.append(said("As a joker, it fits any lower box that pays fixed points or the sum."))
    return " ".join(notes) if boxes else None


def written_in(card: ColumnCard, box: int, points: int, extra_yahtzee: bool) -> ColumnCard:
    """After a turn whose dice aren't known, and which leaves the spare rolls unknown."""
    model = card._model
    points = given_cards.checked_points(model, box, points)
    given_cards.check_needs(model, box, points, card._standing.armed)
    bonus = _extra_bonuses(card, box).get(points, 0)
    if extra_yahtzee and not bonus:
        raise InputError(
            "{box} {points} can't earn a Yahtzee bonus on this card: {cause}. Leave it out.",
            box=Name(model.boxes[box].name),
            points=points,
            cause=_why_no_bonus(card, box, points),
        )
    earns_it = bonus and (extra_yahtzee or _takes_all_alike(model, box, points))
    return column_after(
        card, box, points, bonus if earns_it else 0, None if model.params.most_spare else 0
    )


def possible_scores_in(card: ColumnCard, box: int) -> list[tuple[int, int]]:
    model, bonuses, scores = card._model, _extra_bonuses(card, box), []
    for points in (
        model.amounts[box] if legal.pays(model.params, box, card._standing.armed) else [0]
    ):
        if not (points in bonuses and _takes_all_alike(model, box, points)):
            scores.append((points, 0))
        if points in bonuses:
            scores.append((points, bonuses[points]))
    return scores


def column_after(
    card: ColumnCard, box: int, points: int, extra_bonus: int, spare: int | None
) -> ColumnCard:
    model, old = parts_of(card)
    held = (*old.points[:box], points, *old.points[box + 1 :])
    upper, gain = old.upper, points + extra_bonus
    if model.params.upper_boxes >> box & 1:
        upper += points
        gain += int(model.bonus.at(upper) - model.bonus.at(old.upper))
    if 1 << box in model.difference:
        gain += Account.of(model.difference, held).paid - (
            0 if 1 << box == model.difference.times else points
        )
    new = Standing(
        filled=old.filled | 1 << box,
        upper=upper,
        armed=old.armed or legal.arms(model.params, box, points),
        total=None if old.total is None else old.total + gain,
        points=held,
        yahtzee_bonus=old.yahtzee_bonus + extra_bonus,
        bonus_known=old.bonus_known,
        spare=spare,
    )
    return ColumnCard(model, new)


def _extra_bonuses(card: ColumnCard, box: int) -> dict[int, int]:
    """The points that an extra Yahtzee could put in this box, each with its bonus."""
    model = card._model
    if not legal.yahtzee_bonus(model.params, card._standing.armed):
        return {}
    rolls = range(1, model.scoring.served_rolls + 2)
    alike = [payout_in(card, (face,) * model.dice, roll) for face in FACES for roll in rolls]
    return {each.points[box]: each.yahtzee_bonus for each in alike if box in each.points}


def _takes_all_alike(model: Model, box: int, points: int) -> bool:
    """As 30 in Sixes does. Then the bonus goes without saying."""
    return points > 0 and model.scoring.takes_all_alike(box, points)


def _why_no_bonus(card: ColumnCard, box: int, points: int) -> Message:
    model = card._model
    if not model.params.extra_bonus:
        return Message("{title} pays none", title=local_title(model.title))
    if not card._standing.armed:
        return Message("that takes points in the Yahtzee box first")
    cause = to_say("dice all alike don't pay {points} there")
    if any(box not in payout_in(card, (face,) * model.dice).points for face in FACES):
        cause = to_say(
            "dice all alike don't pay {points} there, or the joker rule puts them elsewhere"
        )
    return Message(cause, points=points)
