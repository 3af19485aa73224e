"""A position as the adviser's address holds it."""

from collections.abc import Sequence

from msgspec import Struct

from yacht_solver import InputError, Position, Rules, Scorecard
from yacht_solver.game.scorecard import card_of_numbers, numbers_of
from yacht_solver.game.strategy import Strategy
from yacht_solver.rules.dice import packed
from yacht_web.pages.rendering import address, labelled
from yacht_web.pages.rival import Rival, takes_rivals
from yacht_web.pages.solo import Solo
from yacht_web.routes import Fields, number_in
from yacht_web.site import Site, rules_text

MAX_RIVALS = 7
_MAX_STEPS = 1000


class AdviserState(Struct):
    """A card and dice to start from, the `steps` taken since, and what is played for."""

    card: Scorecard
    dice: str = ""  # Fewer than a whole roll are the kept ones.
    roll: int = 1
    announced: str = ""
    is_whole: bool = False
    steps: list[str] = []
    goal: str = "expected"
    target: int | None = None
    rivals: list[Rival] = []  # In the order that they play next.
    seat: int | None = None
    name: str = ""  # Whose position it is, if it came from a game.
    played_there: str = ""  # The box that they filled, or the dice that they kept.

    @staticmethod
    def read(site: Site, fields: Fields) -> "AdviserState":
        rules, dice = site.rules_in(fields), fields.get("dice", "")
        steps = [step for step in fields.get("steps", "").split(",") if step]
        if len(fields.getlist("rival")) > MAX_RIVALS or len(steps) > _MAX_STEPS:
            raise InputError("This address has too many cards or steps. Start again.")
        if len(dice) >= rules.dice or not set(dice) <= set("123456"):
            dice = packed(rules.parse_dice(dice))
        if (goal := fields.get("goal") or "expected") not in ("expected", "target", "win"):
            raise InputError("This address has no such goal. Use expected, target or win.")
        card = _card_in(rules, fields.get("card", ""))
        return AdviserState(
            card=card,
            dice=dice,
            roll=rules.parse_roll(fields.number("roll"), None, spare=card.spare or 0),
            announced=fields.get("announced", ""),
            is_whole="whole" in fields,
            steps=steps,
            goal=goal,
            target=fields.number("target"),
            rivals=list(map(Rival.read, fields.getlist("rival"))),
            seat=fields.number("seat"),
            name=fields.get("name", ""),
            played_there=fields.get("played", ""),
        )

    @staticmethod
    def of(
        name: str, cards: Sequence[Scorecard], seat: int, at: Position | None, goal: Strategy
    ) -> "AdviserState":
        """`cards` are everyone's, in seat order."""
        rivals = (*cards[seat + 1 :], *cards[:seat]) if takes_rivals(cards[0].rules) else ()
        by_itself = "target" if goal.kind == "target" else "expected"
        return AdviserState(
            card=at.card if at else cards[seat],
            dice=packed(at.dice) if at else "",
            roll=at.roll if at else 1,
            announced=(at and at.announced) or "",
            is_whole=bool(at and at.is_whole),
            goal="win" if goal.needs_rivals and rivals else by_itself,
            target=goal.target,
            rivals=list(map(Rival.of, rivals)),
            seat=seat if rivals else None,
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
            announced=self.announced,
            whole=1 if self.is_whole else None,
            card=_card_text(self.card),
            steps=",".join(self.steps),
            goal=None if self.goal == "expected" else self.goal,
            target=self.target,
            rival=[rival.text for rival in self.rivals],
            seat=self.seat,
            name=self.name,
            played=self.played_there,
        )

    def played(self) -> list[Solo]:
        """List the game at the start, and after each step."""
        games = [Solo.starting(self.card, self.dice, self.roll, self.announced, self.is_whole)]
        for step in self.steps:
            games.append(games[-1].after(step))
        return games


def _card_in(rules: Rules, text: str) -> Scorecard:
    """Read a card's numbers, between commas. Blanks at the end may be left out."""
    numbers, count = list(map(number_in, text.split(","))), len(rules.cells) + len(rules.columns)
    if len(numbers) > count + 1:
        raise InputError("This address has too many boxes. Check that it is whole.")
    *points, spare = numbers + [None] * (count + 1 - len(numbers))
    with labelled(rules):
        return card_of_numbers(
            rules, [*points, rules.model.start_spare if spare is None else spare]
        )


def _card_text(card: Scorecard) -> str:
    *numbers, spare = numbers_of(card)
    cells = len(card.rules.cells)
    numbers[cells:] = [bonus or None for bonus in numbers[cells:]]
    numbers.append(spare if card.rules.spare_rolls and card.filled else None)
    return ",".join("" if n is None else str(n) for n in numbers).rstrip(",")
