"""Grading a policy that takes arrays."""

from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from yacht_solver._analysis.grade import Grade, checked_games, graded, mistake_kind
from yacht_solver._array_types import Floats
from yacht_solver._learning.batch import Batch, Observations, regrets
from yacht_solver._learning.play_through import play_through
from yacht_solver._play.players import checked_seed
from yacht_solver._tables.solution import Solution

Policy = Callable[[Observations], ArrayLike]


def grade_batch(solution: Solution, policy: Policy, games: int, seed: int) -> Grade:
    games, rules = checked_games(policy, games), solution.rules
    scores, losses = np.zeros((2, games))
    lost, times = defaultdict[str, float](float), Counter[str]()
    # What an action does: keep so many dice, or fill a box.
    deeds: list[int | str] = [*range(rules.dice + 1), *(box.name for box in rules.boxes)]
    deed_of = np.append(
        np.bitwise_count(np.arange(2**rules.dice)), range(rules.dice + 1, len(deeds))
    )

    def choose(batch: Batch, _: Floats) -> ArrayLike:
        return policy(batch.observations() | {"action_mask": batch.legal()})

    for played in play_through(solution, choose, games, checked_seed(seed)):
        loss = regrets(played.values, played.actions)
        scores[played.games] += played.gains
        losses[played.games] += loss

        rows = np.flatnonzero(loss)
        best = played.batch.best_actions(played.values[rows])
        shape = len(deeds), len(deeds), int(played.seen["roll"].max()) + 1
        facts = deed_of[played.actions[rows]], deed_of[best], played.seen["roll"][rows]
        kinds = np.ravel_multi_index(facts, shape)
        counts, sums = np.bincount(kinds), np.bincount(kinds, loss[rows])
        for kind in np.flatnonzero(counts).tolist():
            did, better, roll = map(int, np.unravel_index(kind, shape))
            words = mistake_kind(deeds[did], deeds[better], roll)
            lost[words] += float(sums[kind])
            times[words] += int(counts[kind])
    return graded(scores.tolist(), losses.tolist(), lost, times)
