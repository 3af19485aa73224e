"""A position as the adviser's address holds it."""

from collections.abc import Sequence

from msgspec import Struct

from yacht_solver import Goal, InputError, Position, Rules, Scorecard
from yacht_web.pages.rendering import address
from yacht_web.routes import Fields, number_in
from yacht_web.site import Site, rules_text

MAX_CARDS = 8
MAX_SPARE = 500  # The card has the last word.

Entries = list[int | None]  # The points in each box, then the Yahtzee bonus and the spare rolls.


class Spot(Struct):
    """The cards are held as they were tapped in, so that a slip can be shown and mended."""

    rules: Rules
    cards: list[Entries]  # The asker's, and then the rivals' in the order that they play.
    dice: str = ""  # Fewer than a whole roll are the kept ones.
    roll: int = 1
    goal: str = "expected"
    target: int | None = None
    seat: int | None = None

    @staticmethod
    def read(site: Site, fields: Fields) -> "Spot":
        """A card is one field. The form adds one for each box, like `card0.3`, to overrule it."""
        rules, texts = (
            site.rules(fields.get("rules")),
            [c.split(",") for c in fields.getlist("card")],
        )
        size, dice = len(rules.boxes) + 2, fields.get("dice", "")
        if len(texts) > MAX_CARDS or any(len(card) > size for card in texts):
            raise InputError("This address has too many cards or boxes. Check that it is whole.")
        if len(dice) >= rules.dice or not set(dice) <= set("123456"):
            dice = "".join(map(str, rules.parse_dice(dice)))
        goal = fields.get("goal") or "expected"
        if goal not in ("expected", "target", "win"):
            raise InputError("This address has no such goal. Use expected, target or win.")
        cards = [[*map(number_in, card), *[None] * (size - len(card))] for card in texts or [[]]]
        if goal == "win" and len(cards) == 1:
            cards.append([None] * size)
        for number, card in enumerate(cards):
            for box in range(size):
                if (picked := fields.get(f"card{number}.{box}")) is not None:
                    card[box] = number_in(picked)
        roll = rules.parse_roll(
            fields.number("roll"), None, spare=MAX_SPARE if rules.spare_rolls else 0
        )
        return Spot(rules, cards, dice, roll, goal, fields.number("target"), fields.number("seat"))

    @staticmethod
    def of(position: Position, goal: Goal, cards: Sequence[Scorecard], seat: int) -> "Spot":
        """`cards` are everyone's, in seat order."""
        is_win = goal.kind == "win"
        in_order = [*cards[seat:], *cards[:seat]] if is_win else [position.card]
        return Spot(
            rules=position.card.rules,
            cards=list(map(entries_of, in_order)),
            dice="".join(map(str, position.dice)),
            roll=position.roll,
            goal=goal.kind if goal.is_chance else "expected",
            target=goal.target,
            seat=seat if is_win else None,
        )

    @property
    def card_texts(self) -> list[str]:
        texts = [",".join("" if n is None else str(n) for n in card) for card in self.cards]
        return [text.rstrip(",") for text in texts]

    @property
    def address(self) -> str:
        return address(
            "/",
            rules=rules_text(self.rules),
            dice=self.dice,
            roll=self.roll if self.roll > 1 else None,
            card=None if self.card_texts == [""] else self.card_texts,
            goal=None if self.goal == "expected" else self.goal,
            target=self.target,
            seat=self.seat,
        )

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(sorted(map(int, self.dice)))

    def filled(self, number: int) -> dict[str, int]:
        pairs = zip(self.rules.boxes, self.cards[number], strict=False)
        return {box.name: points for box, points in pairs if points is not None}

    def card(self, number: int = 0) -> Scorecard:
        """Until a number is picked, its spare rolls are those that a game starts with."""
        *_, bonus, spare = self.cards[number]
        filled = self.filled(number) | ({"yahtzee_bonus": bonus} if bonus else {})
        return Scorecard(
            self.rules, filled, spare=Scorecard(self.rules).spare if spare is None else spare
        )


def entries_of(card: Scorecard) -> Entries:
    points = [card.filled.get(box.name) for box in card.rules.boxes]
    return [*points, card.yahtzee_bonus or None, card.spare if card.rules.spare_rolls else None]
