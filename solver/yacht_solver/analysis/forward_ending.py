"""Walking optimal play forwards through an exact ending, under any rules and in NumPy alone."""

from collections import defaultdict

import numpy as np

from yacht_solver.chances.contest import banked_on, final_scores
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.types import Floats
from yacht_solver.values.ending import ExactEnding
from yacht_solver.values.ends import Ends


def play_out_ending(ending: ExactEnding, card: Scorecard) -> tuple[Floats, Floats]:
    """Return what `forward.play_out` does, with cells for boxes."""
    ending.solve()
    [least], [most] = final_scores([card])
    # Each state has a card that stands for it, and its chance split by the points that are banked.
    # What a difference has banked may pass either bound on the way, and then wraps round and back.
    cards, scores = {ending.start: card}, most - least + 1
    layer = {ending.start: np.eye(1, scores, (banked_on(card) - least) % scores)[0]}
    means = np.zeros(2 * len(card.rules.cells) + 3)
    for _ in range(card.open_count):
        following: dict[int, Floats] = defaultdict(lambda: np.zeros(scores))
        for state, by_score in layer.items():
            ends, (spare, number) = Ends(cards[state]), divmod(state, ending.cards)
            chances = ending.turn(np.array([number]), spare).entry_chances()[ends.entries, 0]
            children = ending.listed(np.array([state])).children[0, ends.entries].tolist()
            cards |= dict(zip(children, ends.cards(), strict=True))
            for end in np.flatnonzero(chances).tolist():
                following[children[end]] += chances[end] * np.roll(by_score, ends.banked[end])
            means += by_score.sum() * chances @ _facts(ends)
        layer = following

    final = np.maximum(np.arange(least, most + 1), 0)
    distribution = np.bincount(final, np.sum(list(layer.values()), axis=0)).astype(float)
    return np.trim_zeros(distribution, "b"), means


def _facts(ends: Ends) -> Floats:
    """Return [end, fact]: what it adds to each of the means."""
    rules = ends.card.rules
    is_in, points = ends.cells[:, None] == np.arange(len(rules.cells)), ends.points[:, None]
    had_bonus = np.array([part.upper_bonus > 0 for part in ends.card.columns])
    wins_first = (ends.upper_bonus > 0) & ~had_bonus[ends.cells // len(rules.boxes)]
    return np.column_stack(
        [is_in * points, is_in & (points == 0), ends.upper_bonus, ends.yahtzee_bonus, wins_first]
    )
