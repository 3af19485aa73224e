"""Laying out a review's graph and History's chart, in percentages that fit any width."""

import math
from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

from yacht_solver import Decision, Game, History, Review
from yacht_solver.figures import percent
from yacht_solver.scorekeeping.history import PlayerHistory

_NUMBERS_ALONG = 8  # So many turns can be numbered on the smallest phone.
_MARKED = 5  # Mistakes for each player.
_PLAYERS_CHARTED, _PLACES_IN_A_CHART = 8, 40
_ROOM = (9.0, 14.0)  # What a finger needs on a phone, across and down.


class Mark(NamedTuple):
    x: float
    y: float
    mistake: Decision


class Line(NamedTuple):
    review: Review
    points: str
    marks: list[Mark]


class Graph(NamedTuple):
    is_chance: bool
    lines: list[Line]
    levels: list[tuple[float, str]]
    rounds: list[tuple[float, int]]


def graph_of(game: Game, reviews: list[Review]) -> Graph:
    is_chance = bool(reviews[0].win_chances)
    series = [
        [100 * chance for chance in each.win_chances] if is_chance else list(each.expected_scores)
        for each in reviews
    ]
    levels = [0, 25, 50, 75, 100] if is_chance else _round_levels([n for s in series for n in s])
    turns = max(len(game.turns), 1)

    def across(turn: int) -> float:
        return round(100 * turn / turns, 2)

    def down(value: float) -> float:
        return _down(value, levels)

    lines = []
    for review, values in zip(reviews, series, strict=True):
        own_turns = [n for n, turn in enumerate(game.turns, 1) if turn.player == review.name]
        already_filled = game.starts[game.players.index(review.name)].filled_count
        ends = dict(enumerate(own_turns, already_filled + 1))
        marks = []
        for mistake in review.mistakes[:_MARKED]:
            end = ends.get(mistake.turn, len(game.turns))
            marks.append(Mark(across(end), down(values[end]), mistake))
        points = " ".join(f"{across(turn)},{down(value)}" for turn, value in enumerate(values))
        lines.append(Line(review, points, marks))

    shown = _spaced_out([mark for line in lines for mark in line.marks])
    lines = [line._replace(marks=[m for m in line.marks if m in shown]) for line in lines]
    players = len(game.players)
    every = next(n for n in (1, 2, 5, 10, 20, 50) if turns <= _NUMBERS_ALONG * n * players)
    rounds = [(across(n * players), n) for n in range(every, turns // players + 1, every)]
    labels = [(down(n), percent(n / 100, 0) if is_chance else str(n)) for n in levels]
    return Graph(is_chance, lines, labels, rounds)


class Chart(NamedTuple):
    lines: list[tuple[str, list[tuple[float, float]]]]  # Each player's name and points.
    levels: list[tuple[float, str]]
    days: tuple[str, str]  # The first and the last.


def chart_of(history: History, players: list[PlayerHistory]) -> Chart:
    """The games are evenly spaced. Where there are many, a point is the mean of several."""
    fingerprint = players[0].fingerprint
    games = [
        each for each in history.games[::-1] if each.finished and each.fingerprint == fingerprint
    ]
    places = min(len(games), _PLACES_IN_A_CHART)
    place_of = {game.id: number * places // len(games) for number, game in enumerate(games)}
    series = []
    for player in players[:_PLAYERS_CHARTED]:
        by_place = defaultdict(list)
        for game_id, score in history.scores_of(player).items():
            by_place[place_of[game_id]].append(score)
        series.append((player.name, {place: fmean(scores) for place, scores in by_place.items()}))
    levels = _round_levels([mean for _, means in series for mean in means.values()])
    across = 100 / max(places - 1, 1)
    lines = [
        (name, [(round(place * across, 2), _down(mean, levels)) for place, mean in means.items()])
        for name, means in series
    ]
    labels = [(_down(level, levels), str(level)) for level in levels]
    return Chart(lines if places > 1 else [], labels, (games[0].date, games[-1].date))


def _down(value: float, levels: list[int]) -> float:
    return round(100 * (levels[-1] - value) / (levels[-1] - levels[0]), 2)


def _spaced_out(marks: list[Mark]) -> list[Mark]:
    """Of marks too close to be tapped apart, the costliest stays. The lists have the others."""
    shown = list[Mark]()
    for mark in sorted(marks, key=lambda mark: -mark.mistake.goal_loss):
        gaps = [((mark.x - each.x) / _ROOM[0], (mark.y - each.y) / _ROOM[1]) for each in shown]
        if all(math.hypot(*gap) >= 1 for gap in gaps):
            shown.append(mark)
    return shown


def _round_levels(values: list[float]) -> list[int]:
    low, high = min(values), max(values)
    steps = (digit * 10**power for power in range(7) for digit in (1, 2, 5))
    step = next(step for step in steps if high - low <= 5 * step)
    return [step * n for n in range(math.floor(low / step), math.floor(high / step) + 2)]
