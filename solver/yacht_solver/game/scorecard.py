"""One player's card, and how a turn changes it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from msgspec import structs

from yacht_solver.errors import InputError, of_type, whole_number
from yacht_solver.files import FilePath
from yacht_solver.game import column_card, given_cards
from yacht_solver.game.column_card import ColumnCard, allowed_in, column_after, parts_of, payout_in
from yacht_solver.game.given_cards import CardLike, Standing
from yacht_solver.messages import Message, Name, all_of, one_of
from yacht_solver.rules import legal
from yacht_solver.rules.dice import DiceLike, spaced
from yacht_solver.rules.model import Model
from yacht_solver.rules.parts import ORDERS, BonusTier
from yacht_solver.rules.rules import Rules, model_of
from yacht_solver.types import Frozen


class Scorecard(Frozen):
    """One player's card. It never changes: `fill` and `write` return a new one.

    `filled` maps boxes, by any of their names, to points, or is text like "ones=3, fh=25".
    Extra-Yahtzee points go under "yahtzee_bonus", and `spare` counts any spare rolls held.
    Where a `roll` is taken, it is the number of the roll that showed the dice: by default, the
    last of a turn's own.

    With several `columns`, a box is always a cell, like "ones@down", and the upper total and the
    bonuses are summed over the columns, before any `times`.

    >>> card = Scorecard("yahtzee", {"ones": 3, "yahtzee": 50}).fill("fours", "44444")
    >>> card
    <Scorecard yahtzee: ones=3, fours=20, yahtzee=50, yahtzee_bonus=100>
    >>> card.total
    173
    """

    rules: Rules
    columns: tuple[ColumnCard, ...]

    def __init__(
        self, rules: Rules | FilePath, filled: CardLike | None = None, *, spare: int | None = None
    ) -> None:
        rules = Rules.load(rules)
        model = model_of(rules)
        standings = given_cards.box_by_box(model, filled or {}, spare)
        self._set(rules=rules, columns=tuple(map(ColumnCard, model.columns, standings)))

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
        standing = given_cards.in_short(model_of(rules), open_boxes, upper, score, yahtzee, spare)
        return cls._of(rules, (ColumnCard(model_of(rules), standing),))

    @classmethod
    def parse(cls, rules: Rules | FilePath, text: str) -> Self:
        """From "ones=3,chance=22"; or in short, from "open=ss,y score=253 upper=61 yahtzee=0"."""
        if (short := given_cards.parse_short(text)) is None:
            return cls(rules, text)
        return cls.in_short(rules, short[0], **short[1])

    @property
    def filled(self) -> Mapping[str, int]:
        """The points in each filled box, as far as they are known."""
        return {
            box.name: held
            for model, standing in map(parts_of, self.columns)
            for box, held in zip(model.boxes, standing.points, strict=True)
            if held is not None
        }

    @property
    def open_boxes(self) -> tuple[str, ...]:
        return _names(self.columns, lambda column: ~column._standing.filled)

    @property
    def allowed_boxes(self) -> tuple[str, ...]:
        """The open boxes that the order of play allows now."""
        return _names(self.columns, allowed_in)

    @property
    def is_full(self) -> bool:
        return not open_count(self)

    @property
    def upper_total(self) -> int:
        """Without the bonus. For a card in short that didn't need it, the least that fits."""
        return sum([column.upper_total for column in self.columns])

    @property
    def upper_bonus(self) -> int:
        return sum([column.upper_bonus for column in self.columns])

    @property
    def next_tier(self) -> BonusTier | None:
        """The next upper bonus to win, if one is within reach. With several columns, ask each."""
        return None if self.columns[1:] else self.columns[0].next_tier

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
        return sum([column.yahtzee_bonus for column in self.columns])

    @property
    def total(self) -> int | None:
        """The score so far, with all bonuses. None for a card in short without its score."""
        if len(self.columns) == 1:
            return self.columns[0].total
        return sum([column.total or 0 for column in self.columns])

    @property
    def spare(self) -> int | None:
        """The spare rolls held between turns; None if the card doesn't say."""
        return self._standing.spare

    @property
    def rolls(self) -> int:
        """The most rolls that the next turn can take, spare ones included."""
        return self.rules.rolls + _known_spare(self)

    def with_spare(self, spare: int) -> Self:
        held = given_cards.checked_spare(self._model, self._standing.filled, spare)
        standing = structs.replace(self._standing, spare=held)
        return self._with(self.columns[0], ColumnCard(self._model, standing))

    def points(self, dice: DiceLike, roll: int | None = None) -> dict[str, int]:
        """What the dice pay in each box where they may go, jokers applied.

        Only a `Position` knows whether a cell was announced, or a hand thrown.
        """
        hand = self.rules.parse_dice(dice)
        return {
            column._model.boxes[box].name: paid
            for column in self.columns
            for box, paid in payout_in(column, hand, roll).points.items()
        }

    def bonus(self, box: str, dice: DiceLike) -> int:
        """The upper and extra-Yahtzee bonuses that filling this box would earn."""
        after = self.fill(box, dice)
        return after.upper_bonus - self.upper_bonus + after.yahtzee_bonus - self.yahtzee_bonus

    def joker_note(self, dice: DiceLike) -> str | None:
        """For an extra Yahtzee, a sentence or two on what it earns and where it may go."""
        hand = self.rules.parse_dice(dice)
        notes = [column_card.joker_note_in(column, hand) for column in self.columns]
        return " ".join(filter(None, notes)) or None

    def fill(self, box: str, dice: DiceLike, roll: int | None = None) -> Self:
        """The card after scoring these dice in this box."""
        hand = self.rules.parse_dice(dice)
        column, number = self._allowed_box(box)
        payout, spare = payout_in(column, hand, roll), self.spare
        if spare is not None:
            roll = whole_number(
                self.rules.rolls if roll is None else roll, "The roll", 1, self.rolls
            )
            spare = legal.spare_after(self._model.params, spare, self.rolls - roll)
        if number not in payout.points:
            raise InputError(
                "{hand} can't go in {box}. {joker_note}",
                hand=spaced(hand),
                box=Name(column._model.boxes[number].name),
                joker_note=column_card.joker_note_in(column, hand),
            )
        after = column_after(column, number, payout.points[number], payout.yahtzee_bonus, spare)
        return self._with(column, after)

    def write(
        self, box: str, points: int, extra_yahtzee: bool = False, *, spare: int | None = None
    ) -> Self:
        """The card after a turn whose dice aren't known.

        Say if they were an extra Yahtzee, and how many `spare` rolls are held afterwards.
        """
        column, number = self._allowed_box(box)
        after = self._with(column, column_card.written_in(column, number, points, extra_yahtzee))
        most = None if self.spare is None else most_spare_left(self)
        if spare is not None and most is not None and self.rules.spare_rolls:
            whole_number(spare, "The spare rolls left", 0, most)
        if spare is None and (most == 0 or after.is_full):
            spare = 0
        return after if spare in (None, after.spare) else after.with_spare(spare or 0)

    def possible_scores(self, box: str) -> list[tuple[int, int]]:
        """All that `write` takes for an open box, as (points, extra-Yahtzee bonus)."""
        return column_card.possible_scores_in(*self._allowed_box(box))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Scorecard):
            return NotImplemented
        return self._standings == other._standings and self.rules == other.rules

    def __hash__(self) -> int:
        return hash(self._standings)

    def __repr__(self) -> str:
        if len(self.filled) + open_count(self) < len(self.rules.cells):
            return f"<Scorecard {self.rules.name}: open {', '.join(self.open_boxes)}>"
        parts = [f"{name}={points}" for name, points in self.filled.items()]
        for column in self.columns:
            if column.yahtzee_bonus:
                parts.append(f"yahtzee_bonus{column._model.suffix}={column.yahtzee_bonus}")
        parts += [f"spare={self.spare}"] if parts and self.spare else []
        return f"<Scorecard {self.rules.name}: {', '.join(parts) or 'empty'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), self.rules, self._standings)

    @classmethod
    def _of(cls, rules: Rules, columns: tuple[ColumnCard, ...]) -> Self:
        card = cls.__new__(cls)
        card._set(rules=rules, columns=columns)
        return card

    @property
    def _model(self) -> Model:
        return self.columns[0]._model

    @property
    def _standing(self) -> Standing:
        """The first column's, which alone can have spare rolls or be given in short."""
        return self.columns[0]._standing

    @property
    def _standings(self) -> tuple[Standing, ...]:
        return tuple([column._standing for column in self.columns])

    def _with(self, old: ColumnCard, new: ColumnCard) -> Self:
        return self._of(self.rules, tuple([new if each is old else each for each in self.columns]))

    def _allowed_box(self, name: str) -> tuple[ColumnCard, int]:
        place, number = divmod(self._model.find_cell(name), len(self.rules.boxes))
        column = self.columns[place]
        name = column._model.boxes[number].name
        if column._standing.filled >> number & 1:
            remedy = Message("The card is full")
            if open_boxes := _names([column], lambda own: ~own._standing.filled) or self.open_boxes:
                remedy = Message("Open: {boxes}", boxes=all_of(map(Name, open_boxes)))
            raise InputError("'{box}' is already filled. {remedy}.", box=Name(name), remedy=remedy)
        if not allowed_in(column) >> number & 1:
            raise InputError(
                "'{box}' can't be filled yet: the order is {order}. Fill {allowed}.",
                box=Name(name),
                order=Message(ORDERS[column._model.order]),
                allowed=one_of(map(Name, _names([column], allowed_in))),
            )
        return column, number


def _names(columns: Iterable[ColumnCard], mask_of: Callable[[ColumnCard], int]) -> tuple[str, ...]:
    masks = [(column._model.boxes, mask_of(column)) for column in columns]
    return tuple(
        [box.name for boxes, mask in masks for n, box in enumerate(boxes) if mask >> n & 1]
    )


def _restore(kind: type[Scorecard], rules: Rules, standings: tuple[Standing, ...]) -> Scorecard:
    return kind._of(rules, tuple(map(ColumnCard, model_of(rules).columns, standings)))


# These are for the library's own use.


def standing_of(card: Scorecard) -> Standing:
    """Of a card with one column."""
    _known_spare(card)
    return card.columns[0]._standing


def card_after(card: Scorecard, cell: int, points: int, extra_bonus: int, spare: int) -> Scorecard:
    place, box = divmod(cell, len(card.rules.boxes))
    column = card.columns[place]
    return card._with(column, column_after(column, box, points, extra_bonus, spare))


def _known_spare(card: Scorecard) -> int:
    if (spare := card.columns[0]._standing.spare) is None:
        raise InputError("The advice depends on how many spare rolls are held.", missing="spare")
    return spare


def most_spare_left(card: Scorecard, roll: int = 1) -> int:
    """The most spare rolls that can be held after a turn that has come to this roll."""
    return legal.spare_after(card._model.params, _known_spare(card), card.rolls - roll)


def is_armed(card: Scorecard, column: int = 0) -> bool:
    return card.columns[column]._standing.armed


def open_count(card: Scorecard) -> int:
    filled = 0
    for column in card.columns:
        filled += column._standing.filled.bit_count()
    return len(card.rules.cells) - filled


def yahtzee_bonuses(card: Scorecard) -> dict[str, int]:
    """As entries, for each column that has any."""
    earned = [column for column in card.columns if column.yahtzee_bonus]
    return {given_cards.bonus_key(column._model): column.yahtzee_bonus for column in earned}


def checked_card(card: Scorecard) -> Scorecard:
    return of_type(card, Scorecard, "a card", "Make one with Scorecard(rules, ...)")
