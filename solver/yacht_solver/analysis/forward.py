"""Walking optimal play forwards, a turn at a time, with exact probabilities."""

from functools import partial
from typing import NamedTuple

import numpy as np

from yacht_solver.engine.curves import FIRST, LENGTH, START
from yacht_solver.engine.engine import Engine
from yacht_solver.engine.kernels.jit import kernel
from yacht_solver.engine.workers import Workers
from yacht_solver.language import said
from yacht_solver.rules.states import decode
from yacht_solver.types import Floats, Ints
from yacht_solver.values.table import Values


class Edges(NamedTuple):
    """The entries that optimal play makes from one layer of states to the next."""

    source: Ints
    target: Ints
    gain: Ints
    chance: Floats


@kernel
def reach_targets(
    edges: Edges, windows: Ints, before: Floats, first: Ints, end: Ints, after: Floats
) -> None:
    """For each target, find the range of the scores that come to it, and its chance."""
    for n in range(len(edges.target)):
        source, target = np.uint32(edges.source[n]), np.uint32(edges.target[n])
        least = windows[source, FIRST] + edges.gain[n]
        first[target] = min(first[target], least)
        end[target] = max(end[target], least + windows[source, LENGTH])
        after[target] += before[source] * edges.chance[n]


@kernel
def spread_scores(
    edges: Edges, first: int, end: int, before: tuple[Ints, Floats], after: tuple[Ints, Floats]
) -> None:
    """Add each source's distribution of points so far into its targets from `first` to `end`."""
    for n in range(len(edges.target)):
        if first <= edges.target[n] < end:
            source, target = before[0][edges.source[n]], after[0][edges.target[n]]
            start = target[START] + source[FIRST] + edges.gain[n] - target[FIRST]
            old = before[1][source[START] : source[START] + source[LENGTH]]
            new, chance = after[1][start:], edges.chance[n]
            for place in range(len(old)):
                new[place] += chance * old[place]


_CHUNK = 1024


class _Layer(NamedTuple):
    """The states reached, the chance of each, and that chance split by the score so far."""

    states: Ints
    reach: Floats
    windows: Ints  # As for curves.
    chances: Floats


def play_out(engine: Engine, to_come: Values, start: int, total: int) -> tuple[Floats, Floats]:
    """Find the chance of each final score, and some means.

    Those are of the points to come in each box, of getting a 0 in each, of the points to come in
    the two bonuses, and of winning the first tier.
    """
    layer = _Layer(np.array([start]), np.ones(1), np.array([[0, total, 1]]), np.ones(1))
    means = np.zeros(2 * len(engine.model.boxes) + 3)
    ahead = engine.model.space.ahead(start)
    with engine.workers(said("Adding up every game"), 2 * ahead.size) as workers:
        for _ in range(ahead.open_boxes):
            layer = _next_layer(engine, to_come, workers, layer, means)

    distribution = np.zeros((layer.windows[:, FIRST] + layer.windows[:, LENGTH]).max())
    for place, first, length in layer.windows.tolist():
        distribution[first : first + length] += layer.chances[place : place + length]
    return distribution, means


def _next_layer(
    engine: Engine, to_come: Values, workers: Workers, layer: _Layer, means: Floats
) -> _Layer:
    space, most = engine.model.space, _CHUNK // (engine.model.params.most_spare + 1) + 1
    pieces = workers.over(partial(_edges, engine, to_come, layer), len(layer.states), most)
    edge_pieces, mean_pieces = zip(*pieces, strict=True)
    means += sum(mean_pieces)
    edges = Edges(*map(np.concatenate, zip(*edge_pieces, strict=True)))
    states = space.distinct(edges.target)
    edges = edges._replace(target=space.finder(states)(edges.target).astype(np.int32, copy=False))

    first, end = np.full(len(states), 2**30), np.zeros(len(states), int)
    reach = np.zeros(len(states))
    reach_targets(edges, layer.windows, layer.reach, first, end, reach)
    windows = np.zeros((len(states), 3), int)
    windows[:, FIRST], windows[:, LENGTH] = first, end - first
    windows[1:, START] = windows[:-1, LENGTH].cumsum()
    before, after = (layer.windows, layer.chances), (windows, np.zeros(windows[:, LENGTH].sum()))

    def spread(chunk: slice) -> None:
        spread_scores(edges, chunk.start, chunk.stop, before, after)

    workers.over(spread, len(states), 32 * _CHUNK)
    return _Layer(states, reach, *after)


def _edges(engine: Engine, to_come: Values, layer: _Layer, chunk: slice) -> tuple[Edges, Floats]:
    """Find the entries made from some states, and what they add to each mean."""
    entries = engine.model.entries
    states, reach = layer.states[chunk], layer.reach[chunk]
    children, gains, spares = listed = engine.compiled.list_entries(states)
    chances = engine.compiled.entry_chances(to_come.of_entries(listed), spares)

    made = np.flatnonzero(chances != 0).astype(np.int32)
    row, entry = made // gains.shape[1], made % len(entries)
    gain, chance = gains.take(made), chances.take(made)
    weight = reach.take(row) * chance

    # Few entries can hold a bonus, so only those are looked into.
    [odd] = ((gain != entries.points[0].take(entry)) | (entry >= entries.usual_entries)).nonzero()
    bonuses = np.array(engine.model.links.bonuses(states[row[odd]], entry[odd]))
    box, points, boxes = entries.box.take(entry), gain.copy(), len(engine.model.boxes)
    points[odd] -= bonuses.sum(axis=0)
    [zeros] = (points == 0).nonzero()
    by_box = np.bincount(box, weight * points, boxes), np.bincount(box[zeros], weight[zeros], boxes)
    _, upper_total, _, _ = decode(engine.model.space.arrays, states[row[odd]])
    wins_first = (bonuses[0] > 0) & (upper_total < engine.model.bonus.first.threshold)
    edges = Edges(chunk.start + row, children.take(made), gain, chance)
    return edges, np.hstack(
        [*by_box, (weight[odd] * bonuses).sum(axis=1), weight[odd[wins_first]].sum()]
    )
