"""Playing many games by a policy, with every option priced: to grade it, or for a data set."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from yacht_solver.analysis.batch import Batch, Observations, play_through
from yacht_solver.analysis.grade import Grade, checked_games, graded, weakness_kind
from yacht_solver.errors import InputError, quoted, whole_number
from yacht_solver.game.seating import checked_seed
from yacht_solver.types import Floats, Ints
from yacht_solver.values.solution import Solution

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
        loss, best = played.batch.judged(played.values, played.actions)
        scores[played.games] += played.gains
        losses[played.games] += loss

        rows = np.flatnonzero(loss)
        shape = len(deeds), len(deeds), int(played.seen["roll"].max()) + 1
        facts = deed_of[played.actions[rows]], deed_of[best[rows]], played.seen["roll"][rows]
        kinds = np.ravel_multi_index(facts, shape)
        counts, sums = np.bincount(kinds), np.bincount(kinds, loss[rows])
        for kind in np.flatnonzero(counts).tolist():
            did, better, roll = map(int, np.unravel_index(kind, shape))
            words = weakness_kind(deeds[did], deeds[better], roll)
            lost[words] += float(sums[kind])
            times[words] += int(counts[kind])
    return graded(scores.tolist(), losses.tolist(), lost, times)


MAX_GAMES = 10**9

_TYPES = {
    "game": np.int32,
    "filled": np.int32,
    "dice": np.int8,
    "armed": np.int8,
    "reward": np.int32,
    "values": float,
}


def sample_moves(
    solution: Solution, games: int, seed: int, random_share: float
) -> Iterator[Observations]:
    games, seed = whole_number(games, "games", 1, MAX_GAMES), checked_seed(seed)
    if not (isinstance(random_share, int | float) and 0 <= random_share <= 1):
        raise InputError(f"The share of random moves can't be {quoted(random_share)}. Give 0 to 1.")
    random = np.random.default_rng([seed, 1])

    def choose(batch: Batch, values: Floats) -> Ints:
        actions, rows = batch.best_actions(values), random.random(len(batch)) < random_share
        draws = np.where(np.isnan(values[rows]), -1, random.random(values[rows].shape))
        actions[rows] = draws.argmax(axis=1)
        return actions

    def pieces() -> Iterator[Observations]:
        for played in play_through(solution, choose, games, seed):
            chosen = {"action": played.actions, "best": played.batch.best_actions(played.values)}
            columns = {"game": played.games, **played.seen, **chosen, "values": played.values}
            columns["reward"] = played.gains
            yield {name: each.astype(_TYPES.get(name, np.int16)) for name, each in columns.items()}

    return pieces()
