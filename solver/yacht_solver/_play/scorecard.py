"""One player's card, and how a turn changes it."""

from collections.abc import Iterable, Mapping
from typing import Self

from msgspec import structs

from yacht_solver._errors import InputError, listed, of_type, quoted, whole_number
from yacht_solver._files import FilePath
from yacht_solver._model import legal
from yacht_solver._model.model import Model, Payout
from yacht_solver._play import entries
from yacht_solver._play.actions import ScoreAction
from yacht_solver._play.entries import Entries, Standing
from yacht_solver._rules.dice import FACES, Dice, DiceLike, spaced
from yacht_solver._rules.parts import BonusTier
from yacht_solver._rules.rules import Rules, model_of
from yacht_solver._types import Frozen


class Scorecard(Frozen):
    """One player's card. It never changes: `fill` and `write` return a new one.

    `filled` maps boxes, by any of their names, to points, or is text like "ones=3, fh=25".
    Extra-Yahtzee points go under "yahtzee_bonus", and `spare` counts any spare rolls held.
    Where a `roll` is taken, it is the number of the roll that showed the dice: by default, the
    last of a turn's own.

    >>> card = Scorecard("yahtzee", {"ones": 3, "yahtzee": 50}).fill("fours", "44444")
    >>> card
    <Scorecard yahtzee: ones=3, fours=20, yahtzee=50, yahtzee_bonus=100>
    >>> card.total
    173
    """

    rules: Rules
    _standing: Standing

    def __init__(
        self, rules: Rules | FilePath, filled: Entries | None = None, *, spare: int | None = None
    ) -> None:
        rules = Rules.load(rules)
        self._set(rules=rules, _standing=entries.box_by_box(model_of(rules), filled or {}, spare))

    @classmethod
    def in_short(
        cls,
        rules: Rules | FilePath,
        open_boxes: str | Iterable[str],
        *,
        upper: int | None = None,
        score: int | None = None,
        yahtzee: int | None = None,
        spare: int | None = None,
    ) -> Self:
        """A card from its open boxes and totals.

        `upper` leaves out the bonus, `score` includes all bonuses, and `yahtzee` is what that box
        holds. `upper` and `yahtzee` are required only if they can change the advice. Without
        `score`, `total` is None and values are the points still to come.
        """
        rules = Rules.load(rules)
        return cls._of(
            rules, entries.in_short(model_of(rules), open_boxes, upper, score, yahtzee, spare)
        )

    @classmethod
    def parse(cls, rules: Rules | FilePath, text: str) -> Self:
        """From "ones=3,chance=22"; or in short, from "open=ss,y score=253 upper=61 yahtzee=0"."""
        if (short := entries.parse_short(text)) is None:
            return cls(rules, text)
        return cls.in_short(rules, short[0], **short[1])

    @property
    def filled(self) -> Mapping[str, int]:
        """The points in each filled box, as far as they are known."""
        points = zip(self.rules.boxes, self._standing.points, strict=True)
        return {box.name: held for box, held in points if held is not None}

    @property
    def open_boxes(self) -> tuple[str, ...]:
        return self._names(~self._standing.filled)

    @property
    def allowed_boxes(self) -> tuple[str, ...]:
        """The open boxes that the order of play allows now."""
        return self._names(self._allowed)

    @property
    def is_full(self) -> bool:
        return self._standing.filled == self._model.law.all_boxes

    @property
    def upper_total(self) -> int:
        """Without the bonus. For a card in short that didn't need it, the least that fits."""
        return self._standing.upper

    @property
    def upper_bonus(self) -> int:
        return int(self._model.bonus.at(self.upper_total))

    @property
    def next_tier(self) -> BonusTier | None:
        """The next upper bonus to win, if one is within reach."""
        model, upper = self._model, self.upper_total
        open_upper = model.boxes_in(model.law.upper_boxes & ~self._standing.filled)
        most = upper + sum(model.amounts[box][-1] for box in open_upper)
        return next((tier for tier in model.bonus.tiers if upper < tier.threshold <= most), None)

    @property
    def upper_needed(self) -> int:
        """The upper points still needed for `next_tier`, or 0."""
        return tier.threshold - self.upper_total if (tier := self.next_tier) else 0

    @property
    def knows_upper_bonus(self) -> bool:
        """False for a card in short that doesn't say whether the bonus is won."""
        return self._standing.bonus_known

    @property
    def yahtzee_bonus(self) -> int:
        return self._standing.yahtzee_bonus

    @property
    def total(self) -> int | None:
        """The score so far, with all bonuses. None for a card in short without its score."""
        return self._standing.total

    @property
    def spare(self) -> int | None:
        """The spare rolls held between turns; None if the card doesn't say."""
        return self._standing.spare

    @property
    def rolls(self) -> int:
        """The most rolls that the next turn can take, spare ones included."""
        return self.rules.rolls + _known_spare(self)

    def with_spare(self, spare: int) -> Self:
        held = entries.checked_spare(self._model, self._standing.filled, spare)
        return self._of(self.rules, structs.replace(self._standing, spare=held))

    def points(self, dice: DiceLike, roll: int | None = None) -> dict[str, int]:
        """What the dice pay in each box where they may go, jokers applied."""
        payout = self._payout(self.rules.parse_dice(dice), roll)
        return {self.rules.boxes[box].name: paid for box, paid in payout.points.items()}

    def bonus(self, box: str, dice: DiceLike) -> int:
        """The upper and extra-Yahtzee bonuses that filling this box would earn."""
        after = self.fill(box, dice)
        return after.upper_bonus - self.upper_bonus + after.yahtzee_bonus - self.yahtzee_bonus

    def joker_note(self, dice: DiceLike) -> str | None:
        """For an extra Yahtzee, a sentence or two on what it earns and where it may go."""
        hand = self.rules.parse_dice(dice)
        if hand[0] != hand[-1] or not self._standing.filled & self._model.law.yahtzee_bit:
            return None
        payout = self._payout(hand)
        boxes = [self.rules.boxes[box] for box in payout.points]
        notes = [f"Extra Yahtzee: {payout.yahtzee_bonus or 'no'} bonus points."]
        if len(boxes) < len(self.allowed_boxes):
            labels = listed((box.label for box in boxes), "or")
            notes.append(f"The forced joker rule puts it in {labels}.")
        if payout.is_joker and self._model.law.joker == legal.BEST_JOKER:
            notes.append("As a joker, it pays the most that any open box can.")
        elif payout.is_joker and not all(box.is_upper for box in boxes):
            notes.append("As a joker, it fits any lower box that pays fixed points or the sum.")
        return " ".join(notes)

    def fill(self, box: str, dice: DiceLike, roll: int | None = None) -> Self:
        """The card after scoring these dice in this box."""
        hand = self.rules.parse_dice(dice)
        number = self._allowed_box(box)
        payout, spare = self._payout(hand, roll), self.spare
        if spare is not None:
            roll = whole_number(
                self.rules.rolls if roll is None else roll, "The roll", 1, self.rolls
            )
            spare = legal.spare_after(self._model.law, spare, self.rolls - roll)
        if number not in payout.points:
            name = self.rules.boxes[number].name
            raise InputError(f"{spaced(hand)} can't go in {name}. {self.joker_note(hand)}")
        return self._after(number, payout.points[number], payout.yahtzee_bonus, spare)

    def write(
        self, box: str, points: int, extra_yahtzee: bool = False, *, spare: int | None = None
    ) -> Self:
        """The card after a turn whose dice aren't known.

        Say if they were an extra Yahtzee, and how many `spare` rolls are held afterwards.
        """
        number = self._allowed_box(box)
        points = entries.checked_points(self._model, number, points)
        entries.check_needs(self._model, number, points, self._standing.armed)
        bonus = self._extra_bonuses(number).get(points, 0)
        if extra_yahtzee and not bonus:
            raise InputError(
                f"{self.rules.boxes[number].name} {points} can't earn a Yahtzee bonus on this "
                f"card: {self._why_no_bonus(number, points)}. Leave it out."
            )
        earns_it = extra_yahtzee or self._takes_all_alike(number, points)
        after = self._after(number, points, bonus if earns_it else 0, None)
        most = None if self.spare is None else most_spare_left(self)
        if spare is not None and most is not None and self.rules.spare_rolls:
            whole_number(spare, "The spare rolls left", 0, most)
        if spare is None and (most == 0 or after.is_full):
            spare = 0
        return after if spare is None else after.with_spare(spare)

    def possible_scores(self, box: str) -> list[tuple[int, int]]:
        """All that `write` takes for an open box, as (points, extra-Yahtzee bonus)."""
        number, model = self._allowed_box(box), self._model
        pays = legal.pays(model.law, number, self._standing.armed)
        bonuses, scores = self._extra_bonuses(number), []
        for points in model.amounts[number] if pays else [0]:
            if not (points in bonuses and self._takes_all_alike(number, points)):
                scores.append((points, 0))
            if points in bonuses:
                scores.append((points, bonuses[points]))
        return scores

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Scorecard):
            return NotImplemented
        return (self.rules, self._standing) == (other.rules, other._standing)

    def __hash__(self) -> int:
        return hash(self._standing)

    def __repr__(self) -> str:
        if len(self.filled) < self._standing.filled.bit_count():
            return f"<Scorecard {self.rules.name}: open {', '.join(self.open_boxes)}>"
        parts = [f"{name}={points}" for name, points in self.filled.items()]
        parts += [f"yahtzee_bonus={self.yahtzee_bonus}"] if self.yahtzee_bonus else []
        parts += [f"spare={self.spare}"] if parts and self.spare else []
        return f"<Scorecard {self.rules.name}: {', '.join(parts) or 'empty'}>"

    @classmethod
    def _of(cls, rules: Rules, standing: Standing) -> Self:
        card = cls.__new__(cls)
        card._set(rules=rules, _standing=standing)
        return card

    @property
    def _model(self) -> Model:
        return model_of(self.rules)

    @property
    def _allowed(self) -> int:
        return legal.allowed_boxes(self._model.law, self._standing.filled, self._standing.upper)

    def _names(self, mask: int) -> tuple[str, ...]:
        return tuple(box.name for n, box in enumerate(self.rules.boxes) if mask >> n & 1)

    def _allowed_box(self, name: str) -> int:
        number = self._model.names.find(name)
        name = self.rules.boxes[number].name
        if self._standing.filled >> number & 1:
            remedy = f"Open: {listed(self.open_boxes)}" if self.open_boxes else "The card is full"
            raise InputError(f"{quoted(name)} is already filled. {remedy}.")
        if not self._allowed >> number & 1:
            raise InputError(
                f"{quoted(name)} can't be filled yet: the order is {self.rules.order}. "
                f"Fill {listed(self.allowed_boxes, 'or')}."
            )
        return number

    def _payout(self, hand: Dice, roll: int | None = None) -> Payout:
        standing, roll = self._standing, roll or self.rules.rolls
        return self._model.payout(standing.filled, standing.upper, standing.armed, hand, roll)

    def _extra_bonuses(self, box: int) -> dict[int, int]:
        """The points that an extra Yahtzee could put in this box, each with its bonus."""
        if not legal.yahtzee_bonus(self._model.law, self._standing.armed):
            return {}
        alike = [self._payout((face,) * self.rules.dice, roll) for face in FACES for roll in (1, 2)]
        return {each.points[box]: each.yahtzee_bonus for each in alike if box in each.points}

    def _takes_all_alike(self, box: int, points: int) -> bool:
        """As 30 in Sixes does. Then the bonus goes without saying."""
        return points > 0 and self._model.scoring.takes_all_alike(box, points)

    def _why_no_bonus(self, box: int, points: int) -> str:
        if not self._model.law.extra_bonus:
            return f"{self.rules.title} pays none"
        if not self._standing.armed:
            return "that takes points in the Yahtzee box first"
        if any(box not in self._payout((face,) * self.rules.dice).points for face in FACES):
            return f"dice all alike don't pay {points} there, or the joker rule puts them elsewhere"
        return f"dice all alike don't pay {points} there"

    def _upper_bonus_earned(self, box: int, points: int) -> int:
        bonus, upper = self._model.bonus, self._standing.upper
        if not self._model.law.upper_boxes >> box & 1:
            return 0
        return int(bonus.at(upper + points) - bonus.at(upper))

    def _after(self, box: int, points: int, extra_bonus: int, spare: int | None) -> Self:
        rules, old = self.rules, self._standing
        upper = old.upper + (points if rules.boxes[box].is_upper else 0)
        gain = points + extra_bonus + self._upper_bonus_earned(box, points)
        new = Standing(
            filled=old.filled | 1 << box,
            upper=upper,
            armed=old.armed or legal.arms(self._model.law, box, points),
            total=None if old.total is None else old.total + gain,
            points=(*old.points[:box], points, *old.points[box + 1 :]),
            yahtzee_bonus=old.yahtzee_bonus + extra_bonus,
            bonus_known=old.bonus_known,
            spare=spare,
        )
        return self._of(rules, new)


# These are for the library's own use.


def state_of(card: Scorecard) -> int:
    standing, spare = card._standing, _known_spare(card)
    return int(card._model.space.encode(standing.filled, standing.upper, standing.armed, spare))


def _known_spare(card: Scorecard) -> int:
    if card.spare is None:
        raise InputError("The advice depends on how many spare rolls are held.", missing="spare")
    return card.spare


def most_spare_left(card: Scorecard, roll: int = 1) -> int:
    """The most spare rolls that can be held after a turn that has come to this roll."""
    return legal.spare_after(card._model.law, _known_spare(card), card.rolls - roll)


def is_armed(card: Scorecard) -> bool:
    return card._standing.armed


def open_count(card: Scorecard) -> int:
    return len(card.rules.boxes) - card._standing.filled.bit_count()


def score_actions(card: Scorecard, hand: Dice, roll: int) -> list[ScoreAction]:
    boxes, payout = card.rules.boxes, card._payout(hand, roll)
    model, upper, extra = card._model, card._standing.upper, payout.yahtzee_bonus
    held = model.bonus.at(upper)
    return [
        ScoreAction(boxes[box].name, paid, extra + model.bonus.at(upper + paid) - held)
        if model.law.upper_boxes >> box & 1
        else ScoreAction(boxes[box].name, paid, extra)
        for box, paid in payout.points.items()
    ]


def checked_card(card: Scorecard) -> Scorecard:
    return of_type(card, Scorecard, "a card", "Make one with Scorecard(rules, ...)")
