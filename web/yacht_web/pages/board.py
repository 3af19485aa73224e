"""The dice in the tray, as the adviser, the table and practice all show them."""

from collections.abc import Callable

from msgspec import Struct

from yacht_solver import Advice, Game, InputError, Move, Option, Position, Rules, Sitting
from yacht_solver.errors import PendingError
from yacht_web.errors import StatusError

EXPLAINED = 3  # How many of the best moves say why.


class Board(Struct):
    """With a `position` there is a decision to make; without, the dice not `kept` are awaited."""

    rules: Rules
    position: Position | None = None
    kept: tuple[int, ...] = ()
    rolls_left: int = 0
    is_final: bool = False  # Only the dice that the turn ends with are noted.
    announced: str | None = None
    advice: Advice | None = None
    pending: PendingError | None = None
    stands_in: bool = False  # Until that is done, the figures are a learned value's.
    problem: str | None = None

    @staticmethod
    def of(game: Game) -> "Board":
        if game.is_over or game.needs_nobody or game.card().spare is None:
            return Board(game.rules)
        begins_final = not game.rolls and game.settings.keeping == "last-dice" and game.seed is None
        return Board(
            game.rules,
            position=game.position if game.dice else None,
            kept=game.kept,
            rolls_left=0 if game.so_far.final_only else game.card().rolls - len(game.rolls),
            is_final=game.so_far.final_only or begins_final,
            announced=game.announced,
        )

    def ask(
        self, sitting: Sitting, game: Game, question: Callable[[Sitting], Advice | None]
    ) -> None:
        """Advice that is slow, or can't be had, is no reason to hold up the game."""
        try:
            self.advice, self.pending, self.stands_in = sitting.at_once(game, question)
        except (InputError, StatusError) as error:
            self.problem = str(error)

    @property
    def dice(self) -> tuple[int, ...]:
        return self.position.dice if self.position else ()

    @property
    def best_keep(self) -> tuple[int, ...] | None:
        return self.advice.best.dice if self.advice and not self.best_box else None

    @property
    def best_box(self) -> Option | None:
        return self.advice.best if self.advice and self.advice.best.box else None

    @property
    def offers(self) -> dict[str, Move]:
        if (at := self.position) and at.is_unseen:  # Only the player knows how the turn went.
            points = at.card.points(at.dice, at.roll).items()
            return {
                box: Move("score", box=box, points=n, bonus=at.card.bonus(box, at.dice))
                for box, n in points
            }
        actions = at.legal_actions() if at else []
        return {each.named_box: each for each in actions if each.action == "score"}

    @property
    def announcements(self) -> dict[str, int]:
        """List the cells that can be announced, with what the dice would pay there already."""
        actions = at.legal_actions() if (at := self.position) else []
        cells = [each.named_box for each in actions if each.action == "announce"]
        points = at.card.points(at.dice, at.roll) if at and cells else {}
        return {cell: points[cell] for cell in cells}

    @property
    def must_announce(self) -> bool:
        actions = (
            at.legal_actions() if (at := self.position) and not at.card.rules.model.is_plain else []
        )
        return {each.action for each in actions} == {"announce"}

    @property
    def if_served(self) -> dict[str, str]:
        """Where final dice would pay more on an earlier roll, give their pay by roll: "25 20"."""
        if not (self.is_final and (at := self.position)):
            return {}
        by_roll = [at.card.points(at.dice, roll) for roll in range(1, at.roll + 1)]
        pay = {box: dict.fromkeys(str(each[box]) for each in by_roll) for box in by_roll[0]}
        return {box: " ".join(amounts) for box, amounts in pay.items() if len(amounts) > 1}
