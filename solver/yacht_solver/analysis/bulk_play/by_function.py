"""Simulated games of a strategy that is written in Python."""

import numpy as np

from yacht_solver.analysis.bots import Bot, cards_of_a_game, move_of
from yacht_solver.analysis.bulk_play.cards import cards_of
from yacht_solver.analysis.bulk_play.ways import DiceStream, Way
from yacht_solver.chances.contest import banked_on
from yacht_solver.engine.workers import Workers
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.rules.rules import Rules
from yacht_solver.types import Ints
from yacht_solver.values.ends import rows_of


class ByFunction(Way):
    """The function sees one whole game after another, and only its own card."""

    games_at_once, is_python = 2**10, True

    def __init__(self, rules: Rules, bot: Bot) -> None:
        super().__init__(rules)
        self._bot, self._start = bot, Scorecard(rules)

    def play(self, dice: DiceStream, games: range, workers: Workers) -> Ints:
        turns, params = np.arange(len(self.model.cells)), self.model.params
        rolls = np.arange(1, params.rolls + params.most_spare + 1)
        rows, totals = [], []
        for game in games:
            cards = self._game(dice.faces(game, turns[:, None], rolls, self.model.dice).tolist())
            rows.append(rows_of(cards))
            totals.append(list(map(banked_on, cards)))
            workers.advance(1)
        return cards_of(self.model, np.stack(rows, axis=1), np.array(totals).T)

    def _game(self, faces: list[list[list[int]]]) -> list[Scorecard]:
        """`faces[turn][roll - 1]` are the dice that are dealt."""
        return cards_of_a_game(
            self._start,
            lambda position: move_of(self._bot, position),
            lambda turn, roll, count: faces[turn][roll - 1][:count],
        )
