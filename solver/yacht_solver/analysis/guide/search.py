"""Finding a guide.

A strategy's loss is the sum of its decisions' regrets along its own games. So each round plays the
guide so far, and works on those positions. Nothing depends on the machine or the threads.

1. The usual scores are fitted, one box at a time.
2. For each pattern, one pass adds up the regret that it would save, by the line that decides now
   and by every two facts about the card. That prices all places and all conditions at once.
3. The best lines are added, until there are a few too many.
4. Each line is taken out, and the best of it and a few like it is put back.
5. The lines that are worth least are cut.

Each condition counts as a small loss, and so do two lines that are out of a reader's order.
"""

from collections.abc import Sequence
from math import ceil, sqrt
from random import Random

import numpy as np
from msgspec import structs

from yacht_solver.analysis.batch import Batch, play_through
from yacht_solver.analysis.guide.drafts import Draft, Sample
from yacht_solver.analysis.guide.lists import Found, Lists, Showing, by_usual, first_best, leads
from yacht_solver.analysis.guide.patterns import AnyPattern, keeping_patterns, writing_patterns
from yacht_solver.analysis.guide.view import View
from yacht_solver.engine.workers import Workers
from yacht_solver.game.strategy import GUIDE_LINES
from yacht_solver.types import Floats, Ints
from yacht_solver.values.solution import Solution

_ROUNDS = [1500] * 8 + [3000] * 6 + [6000] * 3 + [12_000]  # The games of each.
_GAMES_TO_SCORE = 2**15
_MOST_POSITIONS = 600_000  # Of one round, which bounds the memory.
_SPARE_LINES, _RELATIVES_TRIED = 6, 5

_FUSS = 6e-5  # Of the optimal score: what a condition must save.


def search(solution: Solution, most_lines: int, task: str) -> Found:
    with solution.engine.workers(task, sum(_ROUNDS) + _GAMES_TO_SCORE // 8) as workers:
        searcher = _Searcher(solution, most_lines, workers)
        for number, games in enumerate(_ROUNDS):
            searcher.go_round(number, games)
            workers.advance(games)
        return searcher.finish()


class _Searcher:
    def __init__(self, solution: Solution, most_lines: int, workers: Workers) -> None:
        self._solution, self._model, self._workers = solution, solution.model, workers
        model = self._model
        self._optimal = solution.optimal
        # Whoever asks for a long guide would rather have points than plain lines.
        self._fuss = _FUSS * self._optimal * min(GUIDE_LINES / most_lines, 1) ** 3
        self._has_rerolls = model.rolls + model.params.most_spare > 1
        self._room = most_lines - 1 - self._has_rerolls  # The last lines count too.
        self._patterns = keeping_patterns(model) * self._has_rerolls, writing_patterns(model)
        self._lists: Lists | None = None
        self._drafts: list[Draft] = []
        self._random, self._games = Random(0), 0

    def go_round(self, number: int, games: int) -> None:
        self._games = min(games, _MOST_POSITIONS // (len(self._model.boxes) * self._model.rolls))
        self._drafts.clear()
        usual = self._start_drafts(*self._positions(seed=number))
        room = min(self._room, ceil(self._room * (number + 1) / 4))
        self._grow(room + _SPARE_LINES * (room > 0))
        self._cut(room + _SPARE_LINES // 2)
        for side in range(2):
            self._better(side)
        self._cut(room)
        self._lists = Lists(self._drafts[0].lines, self._drafts[1].lines, usual)

    def finish(self) -> Found:
        assert self._lists
        showings = [each for side in range(2) for each in self._showings(side)]
        self._drafts.clear()

        losses = np.zeros(_GAMES_TO_SCORE)
        for played in play_through(self._solution, self._choose, len(losses), len(_ROUNDS)):
            losses[played.games] += played.batch.judged(played.values, played.actions)[0]
        error = float(losses.std(ddof=1)) / sqrt(len(losses))
        return Found(self._lists, showings, self._optimal, float(losses.mean()), error)

    def _choose(self, batch: Batch, values: Floats) -> Ints:
        if self._lists is None:
            return batch.best_actions(values)
        return self._lists.follow(self._model, View.of_batch(batch)).actions

    def _positions(self, seed: int) -> tuple[View, Floats]:
        views, losses = [], []

        def choose(batch: Batch, values: Floats) -> Ints:
            views.append(View.of_batch(batch))
            losses.append((np.fmax.reduce(values, axis=1)[:, None] - values).astype(np.float32))
            return self._choose(batch, values)

        for _ in play_through(self._solution, choose, self._games, seed):
            pass
        view = View._make(np.concatenate(each, axis=-1) for each in zip(*views, strict=True))
        return view, np.concatenate(losses)

    def _start_drafts(self, view: View, losses: Floats) -> tuple[int, ...]:
        """Start both drafts, and return the usual scores, fitted to what the other lines leave."""
        model, first_box = self._model, 2**self._model.dice
        fuss, lists = self._fuss * self._games, self._lists
        rolling, last = np.flatnonzero(view.rerolls), np.flatnonzero(view.rerolls == 0)
        keeping = Sample(model, view.only(rolling), losses[rolling], fuss)
        writing = Sample(model, view.only(last), losses[last], fuss)

        points, by_box = writing.view.points, writing.regrets[:, first_box:].T
        lists = lists or Lists((), (), _first_usual(points, by_box))
        left = lists.write(model, writing.view).lines == len(lists.writing)
        usual = _fitted_usual(points[:, left], by_box[:, left], lists.usual)
        otherwise = by_box[by_usual(points, usual), np.arange(len(last))]

        stopping = Lists((), lists.writing, usual).write(model, keeping.view).actions
        keeping.regrets[:, first_box - 1] = keeping.regrets[np.arange(len(rolling)), stopping]
        seen = [(keeping, line) for line in lists.keeping] + [
            (writing, line) for line in lists.writing
        ]
        list(self._workers.map(lambda each: each[0].reach(each[1].pattern), seen))  # On all cores.
        self._drafts += [
            Draft.of(keeping, lists.keeping, keeping.regrets[:, 0].copy()),
            Draft.of(writing, lists.writing, otherwise),
        ]
        return tuple(score - min(usual) for score in usual)  # Only their differences matter.

    def _grow(self, room: int) -> None:
        """An offer seldom gets better as lines are added, so only the best is looked at again."""
        wanted = [(side, pattern) for side in range(2) for pattern in self._patterns[side]]
        offers = self._workers.map(lambda each: self._drafts[each[0]].offer(each[1]).gain, wanted)
        gains = np.array(list(offers))
        while self._size < room and gains.max() > self._drafts[1].sample.fuss:
            side, pattern = wanted[best := int(gains.argmax())]
            offer = self._drafts[side].offer(pattern)
            gains[best] = offer.gain
            if gains.argmax() == best and offer.gain > 0:
                self._drafts[side] = self._drafts[side].with_line(offer.line, offer.place)

    def _better(self, side: int) -> None:
        """Take out each line in turn, and put back the best of it and a few of its relatives."""
        draft = self._drafts[side]
        for line in draft.lines:
            rest = draft.without(draft.lines.index(line))
            relatives = [p for p in self._patterns[side] if _are_relatives(p, line.pattern)]
            tried = self._random.sample(relatives, min(len(relatives), _RELATIVES_TRIED))
            offers = self._workers.map(rest.offer, [line.pattern, *tried])
            best = max(offers, key=lambda offer: offer.gain)
            draft = min(draft, rest.with_line(best.line, best.place), key=lambda each: each.cost)
        self._drafts[side] = draft

    def _cut(self, room: int) -> None:
        """Cut lines down to size, and go on while any line is not worth its fuss."""

        def nets_of(side: int) -> list[tuple[float, int, int]]:
            draft = self._drafts[side]
            worths = enumerate(self._workers.map(draft.worth, range(len(draft.lines))))
            return [(each - draft.fuss(n) - draft.sample.fuss, side, n) for n, each in worths]

        nets = [nets_of(0), nets_of(1)]
        while self._size:
            net, side, place = min(nets[0] + nets[1])
            if self._size <= room and net > 0:
                return
            self._drafts[side] = self._drafts[side].without(place)
            nets[side] = nets_of(side)

    @property
    def _size(self) -> int:
        return sum(len(draft.lines) for draft in self._drafts)

    def _showings(self, side: int) -> list[Showing]:
        """Find each line's worth, and the hand for which it is most often right."""
        assert self._lists
        draft, showings = self._drafts[side], []
        view = draft.sample.view
        for place in range(len(draft.losses)):
            is_last = place == len(draft.lines)
            rows = np.flatnonzero(draft.places == place)
            if not len(rows):
                showings.append(Showing(None, None, 0))
                continue
            weights = 1e-3 + (draft.now[rows] == 0) * (
                1 if is_last else draft.without(place).now[rows]
            )
            # Five alike fits so much that it shows nothing, so it is a last resort.
            weights[np.isin(view.hand[rows], self._model.scoring.alike_hands)] *= 1e-6
            hand = int(np.bincount(view.hand[rows], weights).argmax())
            example = view.only(rows[[np.where(view.hand[rows] == hand, weights, 0).argmax()]])
            action = 0 if side == 0 else self._lists.write(self._model, example).actions[0]
            if not is_last:
                action = draft.lines[place].actions(self._model, example)[0]
            worth = None if is_last else draft.worth(place) / self._games
            showings.append(Showing(worth, self._model.lattice.hands[hand], int(action)))
        return showings


def _are_relatives(first: AnyPattern, second: AnyPattern) -> bool:
    """Say whether two patterns are of one kind, and differ in just one thing."""
    if type(first) is not type(second):
        return False
    fields = zip(structs.astuple(first), structs.astuple(second), strict=True)
    return sum(ours != theirs for ours, theirs in fields) == 1


def _first_usual(points: Ints, losses: Floats) -> tuple[int, ...]:
    """Find the points that each box would have needed, on average, to equal the best."""
    needed = np.where(points >= 0, points + losses, 0).sum(axis=1)
    return tuple(np.rint(needed / (points >= 0).sum(axis=1).clip(1)).astype(int).tolist())


def _fitted_usual(points: Ints, losses: Floats, start: Sequence[int]) -> tuple[int, ...]:
    """Fit one box at a time, going a step up or down while that loses less."""
    positions, usual = np.arange(points.shape[1]), list(start)
    others = leads(points, usual)
    for box in [*range(len(usual))] * 2:
        others[box] = others.min(initial=0) - 1
        rival, lead = first_best(others)
        # The box is chosen while its usual score is at most this. A tie goes to the first box.
        highest = points[box] - lead - (rival < box)
        rows = np.flatnonzero((points[box] >= 0) & (points[rival, positions] >= 0) & (rival != box))
        savings = losses[rival[rows], rows] - losses[box, rows]
        scores = [usual[box] + step for step in (0, -1, 1, -2, 2, -4, 4)]
        highest = highest.take(rows)
        usual[box] = max(scores, key=lambda n: savings[highest >= n].sum(dtype=float))
        others[box] = leads(points[box : box + 1], usual[box : box + 1])
    return tuple(usual)
