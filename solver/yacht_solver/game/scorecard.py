"""One player's card, and how a turn changes it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

from msgspec import structs

from yacht_solver.errors import InputError, Message, Name, all_of, of_type, whole_number
from yacht_solver.files import FilePath
from yacht_solver.game import given_cards
from yacht_solver.game.cell_choice import nearest_to, way_on
from yacht_solver.game.column_card import ColumnCard
from yacht_solver.game.given_cards import CardLike
from yacht_solver.game.seating import check_count
from yacht_solver.rules import legal
from yacht_solver.rules.dice import DiceLike, spaced
from yacht_solver.rules.parts import ORDERS
from yacht_solver.rules.rules import Rules
from yacht_solver.rules.transition import ColumnState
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
    spare: int | None  # The spare rolls that are held between turns, if the card says.

    def __init__(
        self, rules: Rules | FilePath, filled: CardLike | None = None, *, spare: int | None = None
    ) -> None:
        rules = Rules.load(rules)
        columns, given_spare = given_cards.box_by_box(rules.model, filled or {})
        spare = given_spare if spare is None else spare
        spare = given_cards.checked_spare(rules.model, columns[0].state.filled, spare)
        vars(self).update(rules=rules, columns=columns, spare=spare)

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
        """Make a card from its open boxes and totals.

        `upper` leaves out the bonus, `score` includes all bonuses, and `yahtzee` is what that box
        holds. `upper` and `yahtzee` are required only if they can change the advice. Without
        `score`, `total` is None and values are the points still to come.
        """
        rules = Rules.load(rules)
        column = given_cards.in_short(rules.model, open_boxes, upper, score, yahtzee)
        spare = given_cards.checked_spare(rules.model, column.state.filled, spare)
        return cls._of(rules, (column,), spare)

    @classmethod
    def parse(cls, rules: Rules | FilePath, text: str) -> Self:
        """Read "ones=3,chance=22", or in short "open=ss,y score=253 upper=61 yahtzee=0"."""
        if (short := given_cards.parse_short(text)) is None:
            return cls(rules, text)
        return cls.in_short(rules, short[0], **short[1])

    @property
    def filled(self) -> Mapping[str, int]:
        """These are the points in each filled box, as far as they are known."""
        return {
            cell.name: held
            for part in self.columns
            for cell, held in zip(part.column.cells, part.points, strict=True)
            if held is not None
        }

    @property
    def open_boxes(self) -> tuple[str, ...]:
        return _names(self.columns, lambda part: ~part.state.filled)

    @property
    def allowed_boxes(self) -> tuple[str, ...]:
        """These are the open boxes that the order of play allows now."""
        return _names(self.columns, lambda part: part.allowed)

    @property
    def open_count(self) -> int:
        count = len(self.rules.cells)
        for part in self.columns:
            count -= part.state.filled.bit_count()
        return count

    @property
    def filled_count(self) -> int:
        return len(self.rules.cells) - self.open_count

    @property
    def is_short(self) -> bool:
        """Say whether some filled boxes' points aren't known, as in a card that began in short."""
        return len(self.filled) < self.filled_count

    @property
    def is_full(self) -> bool:
        return not self.open_count

    @property
    def upper_total(self) -> int:
        """This leaves out the bonus.

        If a card in short didn't give it, it is the least that fits.
        """
        return sum([column.upper_total for column in self.columns])

    @property
    def upper_bonus(self) -> int:
        return sum([column.upper_bonus for column in self.columns])

    @property
    def knows_upper_bonus(self) -> bool:
        """This is False for a card in short that doesn't say whether the bonus is won."""
        return self.columns[0].knows_upper_bonus

    @property
    def yahtzee_bonus(self) -> int:
        return sum([column.yahtzee_bonus for column in self.columns])

    @property
    def total(self) -> int | None:
        """This is the score so far, with all bonuses. A card in short may have None."""
        if len(self.columns) == 1:
            return self.columns[0].total
        return sum([column.total or 0 for column in self.columns])

    @property
    def known_spare(self) -> int:
        """Give the spare rolls that are held. A card that doesn't say is refused."""
        if self.spare is None:
            raise InputError("The advice depends on how many spare rolls are held.", "spare")
        return self.spare

    @property
    def rolls(self) -> int:
        """Count the most rolls that the next turn can take, spare ones included."""
        return self.rules.rolls + self.known_spare

    def most_spare_left(self, roll: int = 1) -> int:
        """Count the most spare rolls that a turn can leave, once it has come to this roll."""
        return legal.spare_after(self.rules.model.params, self.known_spare, self.rolls - roll)

    def with_spare(self, spare: int) -> Self:
        held = given_cards.checked_spare(self.rules.model, self.columns[0].state.filled, spare)
        return self._of(self.rules, self.columns, held)

    def points(self, dice: DiceLike, roll: int | None = None) -> dict[str, int]:
        """Find what the dice pay in each box where they may go, with any joker applied.

        Only a `Position` knows whether a cell was announced, or a hand thrown.
        """
        hand = self.rules.parse_dice(dice)
        return {
            part.column.cells[box].name: paid
            for part in self.columns
            for box, paid in part.payout(hand, roll).points.items()
        }

    def bonus(self, box: str, dice: DiceLike) -> int:
        """Add up the upper and extra-Yahtzee bonuses that filling this box would earn."""
        after = self.fill(box, dice)
        return after.upper_bonus - self.upper_bonus + after.yahtzee_bonus - self.yahtzee_bonus

    def joker_note(self, dice: DiceLike) -> str | None:
        """Say in a sentence or two what an extra Yahtzee earns and where it may go."""
        hand = self.rules.parse_dice(dice)
        notes = [part.joker_note(hand) for part in self.columns]
        return " ".join(filter(None, notes)) or None

    def fill(self, box: str, dice: DiceLike, roll: int | None = None) -> Self:
        """Return the card after scoring these dice in this box."""
        hand = self.rules.parse_dice(dice)
        part, number = self._allowed_box(box)
        payout, spare = part.payout(hand, roll), self.spare
        if spare is not None:
            roll = self.rules.rolls if roll is None else roll
            spare = self.most_spare_left(whole_number(roll, "The roll", 1, self.rolls))
        if number not in payout.points:
            raise InputError(
                "{hand} can't go in {box}. {joker_note}",
                hand=spaced(hand),
                box=part.name_of(number),
                joker_note=part.joker_note(hand),
            )
        return self.with_column(
            part.after(number, payout.points[number], payout.yahtzee_bonus), spare
        )

    def write(
        self, box: str, points: int, extra_yahtzee: bool = False, *, spare: int | None = None
    ) -> Self:
        """Return the card after a turn whose dice aren't known.

        Say if they were an extra Yahtzee, and how many `spare` rolls are held afterwards.
        """
        part, number = self._allowed_box(box)
        unknown = None if self.rules.model.params.most_spare else 0
        after = self.with_column(part.written(number, points, extra_yahtzee), unknown)
        most = None if self.spare is None else self.most_spare_left()
        if spare is not None and most is not None and self.rules.spare_rolls:
            whole_number(spare, "The spare rolls left", 0, most)
        if spare is None and (most == 0 or after.is_full):
            spare = 0
        return after if spare in (None, after.spare) else after.with_spare(spare or 0)

    def possible_scores(self, box: str) -> list[tuple[int, int]]:
        """List all that `write` takes for an open box, as (points, extra-Yahtzee bonus)."""
        part, number = self._allowed_box(box)
        return part.possible_scores(number)

    def check_allowed(self, box: str, remedy: Message | None = None) -> None:
        """Refuse a box that is filled, or that the order of play doesn't allow yet."""
        self._allowed_box(box, remedy)

    def with_column(self, part: ColumnCard, spare: int | None) -> Self:
        """Replace one column, after a turn that leaves so many spare rolls."""
        number = part.column.number
        return self._of(
            self.rules, (*self.columns[:number], part, *self.columns[number + 1 :]), spare
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Scorecard):
            return NotImplemented
        return self._contents == other._contents and self.rules == other.rules

    def __hash__(self) -> int:
        return hash(self._contents)

    def __repr__(self) -> str:
        if self.is_short:
            return f"<Scorecard {self.rules.name}: open {', '.join(self.open_boxes)}>"
        parts = [f"{name}={points}" for name, points in self.filled.items()]
        for part in self.columns:
            if part.yahtzee_bonus:
                parts.append(f"yahtzee_bonus{part.column.suffix}={part.yahtzee_bonus}")
        parts += [f"spare={self.spare}"] if parts and self.spare else []
        return f"<Scorecard {self.rules.name}: {', '.join(parts) or 'empty'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.rules, *self._contents)

    @classmethod
    def _of(cls, rules: Rules, columns: tuple[ColumnCard, ...], spare: int | None) -> Self:
        card = cls.__new__(cls)
        vars(card).update(rules=rules, columns=columns, spare=spare)
        return card

    @property
    def _contents(self) -> tuple[Any, ...]:
        """This leaves out each column's models, which equal rules don't share."""
        return self.spare, *[structs.astuple(part)[2:] for part in self.columns]

    def _allowed_box(self, name: str, remedy: Message | None = None) -> tuple[ColumnCard, int]:
        column, box = divmod(self.rules.model.find_cell(name), len(self.rules.boxes))
        part = self.columns[column]
        if part.allowed >> box & 1:
            return part, box
        others = nearest_to(self.rules, part.name_of(box), self.allowed_boxes)
        if part.state.filled >> box & 1:
            if others and not remedy:
                remedy = Message("Open: {boxes}", boxes=all_of(map(Name, others)))
            raise InputError(
                "'{box}' is already filled. {remedy}.",
                box=part.name_of(box),
                remedy=remedy or way_on(others),
            )
        raise InputError(
            "'{box}' can't be filled yet: the order is {order}. {remedy}.",
            box=part.name_of(box),
            order=Message(ORDERS[part.column.order_name]),
            remedy=remedy or way_on(others),
        )


def _names(parts: Iterable[ColumnCard], mask_of: Callable[[ColumnCard], int]) -> tuple[str, ...]:
    masks = [(part.column.cells, mask_of(part)) for part in parts]
    return tuple(
        [cell.name for cells, mask in masks for n, cell in enumerate(cells) if mask >> n & 1]
    )


def _restore(rules: Rules, spare: int | None, *contents: tuple[Any, ...]) -> Scorecard:
    pairs = zip(rules.model.columns, contents, strict=True)
    columns = tuple(ColumnCard(rules.model, column, *fields) for column, fields in pairs)
    return Scorecard._of(rules, columns, spare)


TOTALS = ("score", "upper", "yahtzee", "spare")  # The keys of `totals_of`.


def totals_of(card: Scorecard) -> dict[str, int | None]:
    """Give what `Scorecard.in_short` needs to know about a card, besides its open boxes."""
    [part], box = card.columns, card.rules.model.yahtzee_box
    return {
        "score": card.total,
        "upper": card.upper_total if card.knows_upper_bonus else None,
        "yahtzee": None if box is None else part.points[box],
        "spare": card.spare if card.rules.spare_rolls else None,
    }


def numbers_of(card: Scorecard) -> list[int | None]:
    """List the points in each cell, each column's Yahtzee bonus, and the spare rolls.

    Addresses and stored puzzles hold a card in this form.
    """
    points = [held for part in card.columns for held in part.points]
    return [*points, *(part.yahtzee_bonus for part in card.columns), card.spare]


def card_of_numbers(rules: Rules, numbers: Sequence[int | None]) -> Scorecard:
    *points, spare = numbers
    bonuses = (given_cards.bonus_key(rules.model, n) for n in range(len(rules.columns)))
    keys = [*(cell.name for cell in rules.cells), *bonuses]
    return Scorecard(rules, zip(keys, points, strict=True), spare=spare)


def card_of_state(
    rules: Rules, filled: int, upper: int, armed: int, spare: int, score: int
) -> Scorecard:
    """Make a card in short from numbers that are known to be right, under rules of one column."""
    model, state = rules.model, ColumnState(filled, upper, bool(armed))
    part = ColumnCard(model, model.columns[0], state, (None,) * len(rules.boxes), score)
    return Scorecard._of(rules, (part,), spare)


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


def checked_card(card: Scorecard) -> Scorecard:
    return of_type(card, Scorecard, "a card", "Make one with Scorecard(rules, ...)")
