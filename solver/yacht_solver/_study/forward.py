"""Walking optimal play forwards, a turn at a time, with exact probabilities."""

from functools import partial
from typing import NamedTuple

import numpy as np

from yacht_solver._arrays.curves import FIRST, LENGTH, START
from yacht_solver._arrays.layout import Layout
from yacht_solver._arrays.states import rows_by_state, state_count, state_of
from yacht_solver._kernels.moves import expected_values, moves_from
from yacht_solver._kernels.odds import Edges, move_chances, spread_scores
from yacht_solver._kernels.policy import scratch
from yacht_solver._rules.lattice import Floats, Ints
from yacht_solver._rules.scorecard import Scorecard
from yacht_solver._tables.tables import Tables
from yacht_solver._tables.workers import Workers

_CHUNK = 1024


class _Layer(NamedTuple):
    """The states reached, the chance of each, and that chance split by the score so far."""

    states: Ints
    reach: Floats
    windows: Ints  # As for curves.
    chances: Floats


def play_out(tables: Tables, card: Scorecard) -> tuple[Floats, Floats]:
    """The chance of each final score; and the mean to come in each box, then in the two bonuses."""
    start = state_of(card)
    layer = _Layer(np.array([start]), np.ones(1), np.array([[0, card.total or 0, 1]]), np.ones(1))
    means = np.zeros(len(tables.rules.boxes) + 2)
    size = tables.layout.moves.ahead(start).size
    with Workers(tables.threads, tables.reporter, "Adding up every game", 2 * size) as workers:
        for _ in card.open_boxes:
            layer = _next_layer(tables, workers, layer, means)

    distribution = np.zeros((layer.windows[:, FIRST] + layer.windows[:, LENGTH]).max())
    for place, first, length in layer.windows.tolist():
        distribution[first : first + length] += layer.chances[place : place + length]
    return distribution, means


def _next_layer(tables: Tables, workers: Workers, layer: _Layer, means: Floats) -> _Layer:
    edges_of = partial(_edges, tables.layout, tables.to_come(), layer)
    pieces = workers.over(edges_of, len(layer.states), _CHUNK)
    means += sum(piece for _, piece in pieces)
    edges = Edges(*map(np.concatenate, zip(*(piece for piece, _ in pieces), strict=True)))
    reached = np.zeros(state_count(tables.rules), bool)
    reached[edges.target] = True
    states = np.flatnonzero(reached)
    edges = edges._replace(target=rows_by_state(tables.rules, states)[edges.target].astype(int))

    first, end = np.full(len(states), 2**30), np.zeros(len(states), int)
    firsts = layer.windows[:, FIRST][edges.source] + edges.gain
    np.minimum.at(first, edges.target, firsts)
    np.maximum.at(end, edges.target, firsts + layer.windows[:, LENGTH][edges.source])
    windows = np.zeros((len(states), 3), int)
    windows[:, FIRST], windows[:, LENGTH] = first, end - first
    windows[1:, START] = windows[:-1, LENGTH].cumsum()
    before, after = (layer.windows, layer.chances), (windows, np.zeros(windows[:, LENGTH].sum()))

    def spread(chunk: slice) -> None:
        spread_scores(edges, chunk.start, chunk.stop, before, after)

    workers.over(spread, len(states), 8 * _CHUNK)
    reach = np.bincount(edges.target, layer.reach[edges.source] * edges.chance).astype(float)
    return _Layer(states, reach, *after)


def _edges(layout: Layout, to_come: Floats, layer: _Layer, chunk: slice) -> tuple[Edges, Floats]:
    """The moves made from some states, and what they add to the mean of each box and bonus."""
    rules, moves = layout.rules, layout.moves
    states, reach = layer.states[chunk], layer.reach[chunk]
    children, gains = moves_from(moves, states)
    values, chances = expected_values(children, gains, to_come), np.zeros(gains.shape)
    mass = np.zeros(layout.plan.first_move)
    move_chances(layout.plan, layout.choices, values, chances, mass, scratch(layout.plan))

    made = np.flatnonzero(chances != 0)
    row, move = np.divmod(made, len(moves))
    gain, chance = gains.take(made), chances.take(made)
    lower, upper = np.divmod(states, len(rules._upper))
    upper_bonus = moves.arrays.exit_bonus[upper[row], moves.exit[move]]
    armed = lower >= rules._lower.first_armed
    yahtzee_bonus = (armed[row] & (move >= moves.plain_moves)) * rules._extra_bonus
    weight = reach[row] * chance
    points = weight * (gain - upper_bonus - yahtzee_bonus)
    means = np.bincount(moves.box[move], points, len(rules.boxes))
    bonuses = [(weight * upper_bonus).sum(), (weight * yahtzee_bonus).sum()]
    return Edges(chunk.start + row, children.take(made), gain, chance), np.append(means, bonuses)
