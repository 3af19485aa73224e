"""Separating luck from skill in a recorded game."""

from contextlib import suppress

from msgspec import Struct

from yacht_solver._analysis.adviser import Advisers
from yacht_solver._analysis.asking import expected_score
from yacht_solver._play.actions import Action, Option
from yacht_solver._play.game import BaseGame
from yacht_solver._play.goal import AVERAGE
from yacht_solver._play.scorecard import Scorecard
from yacht_solver._play.seating import Seating
from yacht_solver._rules.dice import Dice
from yacht_solver._tables.solution import Solution


class Decision(Struct, frozen=True):
    """One choice, with the best one beside it. `turn` counts this player's turns from 1.

    >>> game = Game("yahtzee", ["Ann"]).roll("11666").fill("full_house")
    >>> [decision] = Solver.load("yahtzee").review(game)[0].decisions
    >>> print(decision.played, "|", decision.best, "|", round(decision.loss, 2))
    score 25 in full_house | keep 6 6 6 | 11.2
    """

    turn: int
    roll: int
    dice: Dice
    played: Option
    best: Option

    @property
    def loss(self) -> float:
        return self.played.loss


class Review(Struct, frozen=True):
    """One player's game. `expected = start + luck - lost`, and at the end that is the score.

    `left_out` counts the turns that have no dice. Their decisions can't be judged, so all that
    they did to the expected score, `unjudged`, is counted within `luck`.

    >>> game = Game("yahtzee", ["Ann"]).roll("11666").fill("full_house")
    >>> [review] = Solver.load("yahtzee").review(game)
    >>> round(review.luck, 2), round(review.lost, 2), str(review.mistakes[0].best)
    (10.53, 11.2, 'keep 6 6 6')
    """

    name: str
    score: int
    finished: bool
    start: float
    luck: float
    lost: float
    left_out: int
    unjudged: float
    decisions: tuple[Decision, ...]

    @property
    def expected(self) -> float:
        return self.start + self.luck - self.lost

    @property
    def mistakes(self) -> list[Decision]:
        """The decisions that lost points, costliest first."""
        return sorted((each for each in self.decisions if each.loss), key=lambda each: -each.loss)


def review_game(solution: Solution, advisers: Advisers, game: BaseGame) -> list[Review]:
    accounts = {
        name: _Account(solution, advisers, card)
        for name, card in zip(game.players, game.starts, strict=True)
    }
    replay = game.restarted()
    for turn in game.turns:
        account = accounts[turn.player]
        if turn.rolls:
            replay = account.judge(replay, turn.rolls, (*turn.keeps, turn.box))
        else:
            replay = replay.write(turn.box, turn.points, turn.extra_yahtzee)
            account.leave_out(replay.card(turn.player))
    if game.rolls:
        with suppress(StopIteration):  # The record stops in the middle of this turn.
            accounts[game.player].judge(replay, game.rolls, game.keeps)
    return [account.review(name, game.card(name)) for name, account in accounts.items()]


class _Account:
    """What has moved one player's expected score so far."""

    def __init__(self, solution: Solution, advisers: Advisers, start: Scorecard) -> None:
        self._solution, self._advisers = solution, advisers
        self._start = expected_score(solution, Scorecard(start.rules))
        self._expected = expected_score(solution, start)
        self._luck, self._unjudged = 0.0, self._expected - self._start
        self._left_out = len(start.filled)
        self._decisions: list[Decision] = []

    def judge(
        self, game: BaseGame, rolls: tuple[Dice, ...], choices: tuple[Dice | str, ...]
    ) -> BaseGame:
        card, rolled, chosen = game.card(), iter(rolls), iter(choices)
        adviser = self._advisers(Seating((card,)), AVERAGE)

        def choose(game: BaseGame) -> Action:
            advice = adviser.advise(game.position)
            self._luck += advice.best.value - self._expected
            self._expected = advice.best.value
            played = advice.find(next(chosen))
            assert played, "A game holds only legal moves."
            turn = len(card.filled) + 1
            self._decisions.append(Decision(turn, advice.roll, advice.dice, played, advice.best))
            self._expected = played.value
            return played

        return game.play_turn(choose, lambda _: next(rolled))

    def leave_out(self, after: Scorecard) -> None:
        before, self._expected = self._expected, expected_score(self._solution, after)
        self._unjudged += self._expected - before
        self._left_out += 1

    def review(self, name: str, card: Scorecard) -> Review:
        return Review(
            name=name,
            score=card.total or 0,
            finished=card.is_full,
            start=self._start,
            luck=self._luck + self._unjudged,
            lost=sum((decision.loss for decision in self._decisions), 0.0),
            left_out=self._left_out,
            unjudged=self._unjudged,
            decisions=tuple(self._decisions),
        )
