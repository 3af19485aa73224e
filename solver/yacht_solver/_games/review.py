"""Separating luck from skill in a recorded game."""

from msgspec import Struct

from yacht_solver._advice.advise import Adviser
from yacht_solver._advice.options import Option
from yacht_solver._games.game import Game
from yacht_solver._rules.dice import Dice
from yacht_solver._rules.scorecard import Scorecard
from yacht_solver._tables.tables import Tables


class Decision(Struct, frozen=True):
    """One choice, with the best one beside it. `turn` counts this player's turns from 1."""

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


def review_player(tables: Tables, game: Game, name: str) -> Review:
    card, value = game.starts[game.players.index(name)], tables.value
    start, expected = value(Scorecard(game.rules)), value(card)
    luck, unjudged, left_out = 0.0, expected - start, len(card.filled)
    decisions = []

    def judge(rolls: tuple[Dice, ...], choices: tuple[Dice | str, ...]) -> None:
        nonlocal luck, expected
        adviser = Adviser(tables, card)
        for roll, dice in enumerate(rolls, 1):
            advice = adviser.advise(dice, roll)
            luck += advice.best.value - expected
            expected = advice.best.value
            if roll <= len(choices) and (played := advice.find(choices[roll - 1])):
                decisions.append(Decision(len(card.filled) + 1, roll, dice, played, advice.best))
                expected = played.value

    for turn in game.turns:
        if turn.player != name:
            continue
        after = turn.applied_to(card)
        if turn.rolls:
            judge(turn.rolls, (*turn.keeps, turn.box))
        else:
            before, expected = expected, value(after)
            unjudged += expected - before
            left_out += 1
        card = after
    if game.rolls and game.player == name:
        judge(game.rolls, game.keeps)

    return Review(
        name=name,
        score=card.total or 0,
        finished=card.is_full,
        start=start,
        luck=luck + unjudged,
        lost=sum((decision.loss for decision in decisions), 0.0),
        left_out=left_out,
        unjudged=unjudged,
        decisions=tuple(decisions),
    )
