"""The dice on the felt, as the adviser, the table and practice all show them."""

from collections import Counter
from collections.abc import Callable

from msgspec import Struct

from yacht_solver import (
    Advice,
    Game,
    InputError,
    KeepAction,
    Position,
    Rules,
    Score,
    ScoreAction,
)
from yacht_web.errors import PendingError, StatusError

EXPLAINED = 3  # How many of the best moves say why.


class Board(Struct):
    """With a `position` there is a decision to make; without, the dice not `kept` are awaited."""

    rules: Rules
    position: Position | None = None
    kept: tuple[int, ...] = ()
    rolls_left: int = 0
    is_final: bool = False  # Only the dice that the turn ends with are noted.
    advice: Advice | None = None
    pending: PendingError | None = None
    problem: str | None = None

    @staticmethod
    def of(game: Game) -> "Board":
        if game.is_over or game.needs_nobody or game.card().spare is None:
            return Board(game.rules)
        begins_final = not game.rolls and game.keeping == "last-dice" and game.seed is None
        return Board(
            game.rules,
            position=game.position if game.dice else None,
            kept=game.keeps[-1] if game.keeps else (),
            rolls_left=0 if game.final_only else game.card().rolls - len(game.rolls),
            is_final=game.final_only or begins_final,
        )

    def ask(self, question: Callable[[], Advice | None]) -> None:
        """Advice that is slow, or can't be had, is no reason to hold up the game."""
        try:
            self.advice = question()
        except PendingError as pending:
            self.pending = pending
        except (InputError, StatusError) as error:
            self.problem = str(error)

    @property
    def dice(self) -> tuple[int, ...]:
        return self.position.dice if self.position else ()

    @property
    def new_dice(self) -> list[int]:
        return list((Counter(self.dice) - Counter(self.kept)).elements())

    @property
    def best_keep(self) -> tuple[int, ...] | None:
        best = self.advice and self.advice.best
        return best.dice if isinstance(best, KeepAction) else None

    @property
    def best_box(self) -> Score | None:
        return self.advice.best if self.advice and isinstance(self.advice.best, Score) else None

    @property
    def offers(self) -> dict[str, ScoreAction]:
        actions = self.position.legal_actions() if self.position else []
        return {each.box: each for each in actions if isinstance(each, ScoreAction)}

    @property
    def if_served(self) -> dict[str, int]:
        """Where final dice would pay more if they had been the first roll, and how much."""
        if not (self.is_final and self.position):
            return {}
        card, dice = self.position.card, self.position.dice
        plain = card.points(dice, self.position.roll)
        return {box: paid for box, paid in card.points(dice, 1).items() if paid != plain.get(box)}
