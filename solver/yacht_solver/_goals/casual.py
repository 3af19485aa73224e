"""A player who gives away so many points a game, by the mistakes that people make.

What is left for later counts for too little. By the whim of the turn, some boxes seem more worth
chasing than they are, as jackpots always do. And the first move that seems nearly best will do. All
three faults grow with one number, the *carelessness*, which is found by playing games.
"""

from functools import cache
from math import log
from random import Random

import numpy as np

from yacht_solver._engine.cost import seconds_for
from yacht_solver._errors import InputError
from yacht_solver._goals.valuers import STATE, Valuation, Valuer, drawn
from yacht_solver._model.moves import ILLEGAL, Listed
from yacht_solver._model.ties import TIE
from yacht_solver._play.goal import Goal
from yacht_solver._play.seating import Seating
from yacht_solver._reporter import Job
from yacht_solver._tables.solution import Solution
from yacht_solver._types import Floats, Ints

USUAL_LOSS = 0.1  # Of the optimal score.

_WHIMS = 1021  # A state's are those of its number, modulo this.
_JACKPOT = 2  # Times the mean points in a box.
_MOST_BIAS = 0.9
_MOST_SLACK = 0.3  # Of a jackpot.
_TRIALS = (128, 64, 128, 512, 1536)  # The games of each.
_GAMES_AT_ONCE = 128
_CHANCES_A_TURN = 8  # The work of one, in the units of the cost model.


class CasualValuer(Valuer):
    def __init__(self, solution: Solution, goal: Goal) -> None:
        super().__init__(solution, goal)
        self._model, self._values = solution.model, solution.whole_values()
        self._jackpot = _JACKPOT * solution.optimal / len(self._model.boxes)
        self._loss = goal.loss or max(round(USUAL_LOSS * solution.optimal), 1)

        turns = sum(_TRIALS) * len(self._model.boxes)
        key = "casual", self._model.fingerprint, self._loss
        self._job = Job("Tuning a robot", key, seconds_for(self._model, _CHANCES_A_TURN * turns), 0)
        self._carelessness, most = solution.finding(
            "casual",
            self._loss,
            tuple[float, float],
            lambda: solution.engine.expect(self._job),
            self._tuned,
        )
        if goal.loss and goal.loss > most + 0.5:
            remedy = f"such as casual:{int(most)}" if most >= 1 else "or random"
            raise InputError(
                f"Under {self._model.title}, natural mistakes give away at most {int(most)} a "
                f"game, and not {goal.loss}. Choose a stronger opponent, {remedy}."
            )

    def value_moves(self, seating: Seating, children: Ints, gains: Ints) -> Valuation:
        [state] = seating.states
        listed = self._model.moves.from_state(state)[0]
        [moves] = (listed != ILLEGAL).nonzero()
        later = self._values.at(children)
        return Valuation(self._seen(self._carelessness, np.array(state), moves, gains, later))

    def value_batch(self, listed: Listed, cards: Ints, player: int) -> Floats:
        return self._seen_in(self._carelessness, cards[player, :, STATE], listed)[0]

    def _seen_in(self, carelessness: float, states: Ints, listed: Listed) -> tuple[Floats, Floats]:
        """[state, move]: what it seems to be worth, or -inf; and what it is worth, or 0."""
        is_legal, moves = listed.children != ILLEGAL, np.arange(listed.children.shape[1])
        later = np.zeros(is_legal.shape)
        later[is_legal] = self._values.at(listed.children[is_legal])
        seen = self._seen(carelessness, states[:, None], moves, listed.gains, later)
        return np.where(is_legal, seen, -np.inf), (later + listed.gains) * is_legal

    def _seen(
        self, carelessness: float, states: Ints, moves: Ints, gains: Ints, later: Floats
    ) -> Floats:
        boxes = self._model.moves.box[moves % len(self._model.moves)]
        whims = np.where(
            gains >= self._jackpot, 1, _whims(len(self._model.boxes))[states % _WHIMS, boxes]
        )
        bias = _MOST_BIAS * carelessness
        seen = gains * np.exp(bias * whims) + (1 - bias) * later
        # In these units, all that is within the slack of the best is tied with it.
        slack = _MOST_SLACK * self._jackpot * carelessness**4
        return np.asarray(seen * TIE / max(slack, TIE))

    def _tuned(self) -> tuple[float, float]:
        """The carelessness that gives the loss, and the most that can be lost."""
        engine, random = self.solution.engine, np.random.default_rng(0)
        with engine.working(self._job, sum(_TRIALS)) as (form, workers):

            def mean_loss(carelessness: float, games: int) -> float:
                """A turn's mean loss is known exactly, so only the cards that it meets are luck."""
                states, lost = np.full(games, self._model.space.start), 0.0
                for _ in self._model.boxes:
                    lots = (random.permutation(games) + 0.5) / games
                    for first in range(0, games, _GAMES_AT_ONCE):
                        some = slice(first, first + _GAMES_AT_ONCE)
                        listed = form.list_moves(states[some])
                        seen, worth = self._seen_in(carelessness, states[some], listed)
                        chances = form.move_chances(seen, listed.spares)
                        lost += float(self._values.at(states[some]).sum() - (chances * worth).sum())
                        states[some] = listed.children[
                            np.arange(len(seen)), drawn(chances, lots[some])
                        ]
                workers.advance(games)
                return max(lost / games, 1e-9)

            carelessness, power = 1.0, 2.0
            most = loss = mean_loss(carelessness, _TRIALS[0])
            for games in _TRIALS[1:]:
                # Near any one carelessness, the loss grows as some power of it.
                last, last_loss = carelessness, loss
                carelessness = min(last * (self._loss / loss) ** (1 / power), 1.0)
                loss = mean_loss(carelessness, games)
                if abs(step := log(carelessness / last)) > 0.1:
                    power = min(max(log(loss / last_loss) / step, 1), 4)
                most = loss if carelessness == 1.0 else max(most, loss)
        return min(carelessness * (self._loss / loss) ** (1 / power), 1.0), most


@cache
def _whims(boxes: int) -> Floats:
    """From 0 to 1."""
    random = Random(0)
    return np.array([random.random() for _ in range(_WHIMS * boxes)]).reshape(_WHIMS, boxes)
