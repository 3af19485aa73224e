"""A player who gives away so many points a game, by the mistakes that people make.

It sees entries as `noise.py` says, and where there is a table, the first entry that seems nearly
best will do. All its faults grow with one number, the *carelessness*, which is found by playing
games.
"""

from math import log

import numpy as np
from msgspec import structs

from yacht_solver.analysis.objectives import InBulk, Objective, Valuation
from yacht_solver.chances.estimate import drawn
from yacht_solver.chances.evaluator import STATE
from yacht_solver.engine.cost import seconds_for
from yacht_solver.errors import InputError
from yacht_solver.language import said
from yacht_solver.reporter import Job
from yacht_solver.rules.links import ILLEGAL, Listed
from yacht_solver.rules.ties import TIE
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends, row_of
from yacht_solver.values.learned.features import noise_row_of
from yacht_solver.values.noise import NOISE_ROWS, PlayStyle, noise_for
from yacht_solver.values.solution import Solution
from yacht_solver.values.table import state_of

USUAL_LOSS = 0.1  # Of the optimal score.

_MOST_SLACK = 0.3  # Of a jackpot.
_TRIALS = (128, 64, 128, 512, 1536)  # The games of each.
_GAMES_AT_ONCE = 128
_CHANCES_A_TURN = 8  # The work of one, in the units of the cost model.


class Careless(Objective, frozen=True):
    """What entries seem to be worth."""

    best_score: float
    carelessness: float

    @staticmethod
    def giving_away(solution: Solution, loss: int | None) -> "Careless":
        """Tune a player to lose so much, or else the usual loss. That is done only once."""
        model = solution.model
        learned = None if solution.goes_by_table else solution.learning.value()
        best = learned.about.expected_score if learned else solution.optimal
        wanted = loss or max(round(USUAL_LOSS * best), 1)
        most_careless = Careless(solution, best, 1.0)
        if learned:
            levels, losses = np.array(learned.careless_losses).T
            # Near 0 the loss grows as the square, so its root is nearly straight.
            carelessness, most = float(np.interp(wanted**0.5, losses**0.5, levels)), losses[-1]
        else:
            carelessness, most = _found_once(most_careless, wanted)
        if loss and loss > most + 0.5:
            remedy = f"such as casual:{int(most)}" if most >= 1 else "or random"
            raise InputError(
                f"Under {model.title}, natural mistakes give away at most {int(most)} a game, "
                f"and not {loss}. Choose a stronger opponent, {remedy}."
            )
        return structs.replace(most_careless, carelessness=carelessness)

    @staticmethod
    def nearest_loss(solution: Solution, loss: int) -> int:
        """Find how much of this loss natural mistakes can give away, where there is a table."""
        _, most = _found_once(Careless(solution, solution.optimal, 1.0), loss)
        return loss if loss <= most + 0.5 else int(most)

    @property
    def style(self) -> PlayStyle:
        return PlayStyle.careless(
            self.carelessness, self.best_score, len(self.solution.model.cells)
        )

    def value(self, ends: Ends, later: Floats) -> Valuation:
        model, unbanked = self.solution.model, later - ends.to_come(np.zeros(len(later)))
        if self.solution.goes_by_table:
            state = np.array(state_of(ends.card))
            return Valuation(self._seen(state, ends.cells, ends.banked, unbanked))
        noise = noise_for(len(model.boxes))[noise_row_of(row_of(ends.card), len(model.columns))]
        return Valuation(self.style.seen(noise[ends.cells % len(noise)], ends.banked, unbanked))

    def in_bulk(self, players: int) -> InBulk:
        return InBulk(
            lambda listed, cards, player: self.seen_in(cards[player, :, STATE], listed)[0]
        )

    def seen_in(self, states: Ints, listed: Listed) -> tuple[Floats, Floats]:
        """Return [state, entry]: what it seems to be worth, or -inf; and its true worth, or 0."""
        is_legal = listed.children != ILLEGAL
        boxes = np.resize(self.solution.model.entries.box, listed.children.shape[1])
        later = np.zeros(is_legal.shape)
        later[is_legal] = self.solution.full_values().at(listed.children[is_legal])
        seen = self._seen(states[:, None], boxes, listed.gains, later)
        return np.where(is_legal, seen, -np.inf), (later + listed.gains) * is_legal

    def _seen(self, states: Ints, boxes: Ints, gains: Ints, later: Floats) -> Floats:
        noise, style = noise_for(len(self.solution.model.boxes)), self.style
        seen = style.seen(noise[states % NOISE_ROWS, boxes], gains, later)
        # In these units, all that is within the slack of the best is tied with it.
        slack = _MOST_SLACK * style.jackpot * self.carelessness**4
        return np.asarray(seen * TIE / max(slack, TIE))


def _found_once(careless: Careless, wanted: int) -> tuple[float, float]:
    solution, model = careless.solution, careless.solution.model
    seconds = seconds_for(model, _CHANCES_A_TURN * sum(_TRIALS) * len(model.boxes))
    job = Job(said("Tuning a robot"), "casual", (model.fingerprint, wanted), seconds)
    return solution.finding(
        "casual",
        wanted,
        tuple[float, float],
        lambda: solution.engine.expect(job),
        lambda: _tuned(careless, wanted, job),
    )


def _tuned(careless: Careless, wanted: int, job: Job) -> tuple[float, float]:
    """Find the carelessness that gives the wanted loss, and the most that can be lost."""
    model, values = careless.solution.model, careless.solution.full_values()
    random = np.random.default_rng(0)
    with careless.solution.engine.working(job, sum(_TRIALS)) as (form, workers):

        def mean_loss(carelessness: float, games: int) -> float:
            """A turn's mean loss is known exactly, so only the cards that it meets are luck."""
            trial = structs.replace(careless, carelessness=carelessness)
            states, lost = np.full(games, model.space.start), 0.0
            for _ in model.boxes:
                draws = (random.permutation(games) + 0.5) / games
                for first in range(0, games, _GAMES_AT_ONCE):
                    some = slice(first, first + _GAMES_AT_ONCE)
                    listed = form.list_entries(states[some])
                    seen, worth = trial.seen_in(states[some], listed)
                    chances = form.entry_chances(seen, listed.spares)
                    lost += float(values.at(states[some]).sum() - (chances * worth).sum())
                    states[some] = listed.children[
                        np.arange(len(seen)), drawn(chances, draws[some])
                    ]
            workers.advance(games)
            return max(lost / games, 1e-9)

        carelessness, power = 1.0, 2.0
        most = loss = mean_loss(carelessness, _TRIALS[0])
        for games in _TRIALS[1:]:
            # Near any one carelessness, the loss grows as some power of it.
            last, last_loss = carelessness, loss
            carelessness = min(last * (wanted / loss) ** (1 / power), 1.0)
            loss = mean_loss(carelessness, games)
            if abs(step := log(carelessness / last)) > 0.1:
                power = min(max(log(loss / last_loss) / step, 1), 4)
            most = loss if carelessness == 1.0 else max(most, loss)
    return min(carelessness * (wanted / loss) ** (1 / power), 1.0), most
