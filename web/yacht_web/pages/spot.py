"""A position as the adviser's address holds it."""

from collections.abc import Sequence

from msgspec import Struct

from yacht_solver import Goal, InputError, Position, Rules, Scorecard
from yacht_web.pages.rendering import address
from yacht_web.pages.rival import Rival
from yacht_web.pages.solo import Solo
from yacht_web.routes import Fields, number_in
from yacht_web.site import Site, rules_text

MAX_RIVALS = 7
_MAX_STEPS = 1000


class Spot(Struct):
    """A card and dice to start from, the `steps` taken since, and what is played for."""

    card: Scorecard
    dice: str = ""  # Fewer than a whole roll are the kept ones.
    roll: int = 1
    steps: list[str] = []
    goal: str = "expected"
    target: int | None = None
    rivals: list[Rival] = []  # In the order that they play next.
    seat: int | None = None
    name: str = ""  # Whose position it is, if it came from a game.

    @staticmethod
    def read(site: Site, fields: Fields) -> "Spot":
        """Any `card` after the first is a rival's."""
        rules, dice = site.rules(fields.get("rules")), fields.get("dice", "")
        steps = [step for step in fields.get("steps", "").split(",") if step]
        own, *others = fields.getlist("card") or [""]
        if len(others) + len(fields.getlist("rival")) > MAX_RIVALS or len(steps) > _MAX_STEPS:
            raise InputError("This address has too many cards or steps. Start again.")
        if len(dice) >= rules.dice or not set(dice) <= set("123456"):
            dice = "".join(map(str, rules.parse_dice(dice)))
        if (goal := fields.get("goal") or "expected") not in ("expected", "target", "win"):
            raise InputError("This address has no such goal. Use expected, target or win.")
        card = _card_in(rules, own)
        return Spot(
            card=card,
            dice=dice,
            roll=rules.parse_roll(fields.number("roll"), None, spare=card.spare or 0),
            steps=steps,
            goal=goal,
            target=fields.number("target"),
            rivals=[
                *(Rival.of(_card_in(rules, text)) for text in others),
                *map(Rival.read, fields.getlist("rival")),
            ],
            seat=fields.number("seat"),
            name=fields.get("name", ""),
        )

    @staticmethod
    def of(
        name: str, cards: Sequence[Scorecard], seat: int, at: Position | None, goal: Goal
    ) -> "Spot":
        """`cards` are everyone's, in seat order."""
        return Spot(
            card=at.card if at else cards[seat],
            dice="".join(map(str, at.dice)) if at else "",
            roll=at.roll if at else 1,
            goal=goal.kind if goal.is_chance else "expected",
            target=goal.target,
            rivals=[Rival.of(card) for card in (*cards[seat + 1 :], *cards[:seat])],
            seat=seat if len(cards) > 1 else None,
            name=name,
        )

    @property
    def rules(self) -> Rules:
        return self.card.rules

    @property
    def address(self) -> str:
        return address(
            "/",
            rules=rules_text(self.rules),
            dice=self.dice,
            roll=self.roll if self.roll > 1 else None,
            card=_card_text(self.card),
            steps=",".join(self.steps),
            goal=None if self.goal == "expected" else self.goal,
            target=self.target,
            rival=[rival.text for rival in self.rivals],
            seat=self.seat,
            name=self.name,
        )

    def played(self) -> list[Solo]:
        """The game at the start, and after each step."""
        games = [Solo.starting(self.card, self.dice, self.roll)]
        for step in self.steps:
            games.append(games[-1].after(step))
        return games


def _card_in(rules: Rules, text: str) -> Scorecard:
    """The points in each box, then the Yahtzee bonus and the spare rolls, with commas between."""
    numbers, size = [number_in(each) for each in text.split(",")], len(rules.boxes) + 2
    if len(numbers) > size:
        raise InputError("This address has too many boxes. Check that it is whole.")
    numbers += [None] * (size - len(numbers))
    *points, bonus, spare = numbers
    filled = {box.name: n for box, n in zip(rules.boxes, points, strict=True) if n is not None}
    spare = Scorecard(rules).spare if spare is None else spare
    return Scorecard(rules, filled | ({"yahtzee_bonus": bonus} if bonus else {}), spare=spare)


def _card_text(card: Scorecard) -> str:
    points = [card.filled.get(box.name) for box in card.rules.boxes]
    spare = card.spare if card.rules.spare_rolls and card.filled else None
    numbers = [*points, card.yahtzee_bonus or None, spare]
    return ",".join("" if n is None else str(n) for n in numbers).rstrip(",")
