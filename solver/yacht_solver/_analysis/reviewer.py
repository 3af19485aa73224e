"""Going through a game again, to separate luck from skill."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise

from yacht_solver._analysis.advice import Advice
from yacht_solver._analysis.adviser import Adviser, Advisers, valuer_for
from yacht_solver._analysis.asking import expected_score, seating_of
from yacht_solver._analysis.opponents import opponents
from yacht_solver._analysis.review import Decision, Review, TurningPoint
from yacht_solver._analysis.standings import decided, win_chances
from yacht_solver._errors import InputError
from yacht_solver._play.actions import Action
from yacht_solver._play.game import Game
from yacht_solver._play.goal import AVERAGE, WIN, Goal
from yacht_solver._play.position import Position
from yacht_solver._play.scorecard import Scorecard
from yacht_solver._play.seating import Seating
from yacht_solver._play.turn import Turn
from yacht_solver._rules.dice import Dice
from yacht_solver._tables.solution import Solution

# From a position, its advice and a mistake in it, to the mistake's kind and tip.
Coach = Callable[[Adviser, Position, Advice, Action], tuple[str, str | None]]

_LEAST_SWING = 0.1


def review_goals(game: Game, goal: Goal | str | None) -> list[Goal]:
    """By seat. Greedy play is no aim to hold anyone to, so it is judged by the average."""
    played_for = [game.computers.get(name) or game.goal or "expected" for name in game.players]
    goals = [Goal.parse(own if goal is None else goal) for own in played_for]
    if WIN in goals and len(goals) == 1:
        if goal is not None:
            raise InputError(
                "A solo game has nobody to beat. Review it by the average, or a target."
            )
        return [AVERAGE]
    return [each if each.is_chance else AVERAGE for each in goals]


def review_game(
    solution: Solution, advisers: Advisers, game: Game, goal: Goal | str | None, coach: Coach
) -> list[Review]:
    goals = review_goals(game, goal)
    for each in set(goals):
        valuer_for(each, solution).prepare_tables(Seating(game.starts))
    for start in game.starts:  # This may solve the whole game, and then it does so first.
        expected_score(solution, start)
    accounts = {
        name: _Account(solution, advisers, start, own, coach)
        for name, start, own in zip(game.players, game.starts, goals, strict=True)
    }
    replay = game.restarted()
    moments = [replay]
    for turn in game.turns:
        replay = accounts[turn.player].go_through(replay.out_of_turn(turn.player), turn)
        moments.append(replay)
    if game.rolls:
        accounts[game.player].go_through(replay.out_of_turn(game.player), game)

    chances = [
        win_chances(solution, advisers, each.cards, each.players.index(each.player))
        for each in moments
        if WIN in goals
    ]
    return [
        account.review(name, moments, tuple(each[seat] for each in chances))
        for seat, (name, account) in enumerate(accounts.items())
    ]


class _Account:
    """What has moved one player's expected score so far."""

    def __init__(
        self, solution: Solution, advisers: Advisers, start: Scorecard, goal: Goal, coach: Coach
    ) -> None:
        self._solution, self._advisers, self._goal = solution, advisers, goal
        self._coach = coach
        self._start = self._expected = expected_score(solution, start)
        if solution.has_whole_values:  # It isn't worth solving for this figure alone.
            self._start = expected_score(solution, Scorecard(start.rules))
        self._luck, self._unjudged = 0.0, self._expected - self._start
        self._left_out, self._final_only = len(start.filled), 0
        self._decisions: list[Decision] = []

    def go_through(self, game: Game, turn: Turn | Game) -> Game:
        """Play a recorded turn again, or the unfinished one of a game."""
        if isinstance(turn, Turn) and not turn.rolls:
            game = game.with_turn(turn)
            before, self._expected = self._expected, self._value(game, turn.player)
            self._unjudged += self._expected - before
            self._left_out += 1
            return game

        rolls = iter(turn.rolls)
        box = [turn.box] if isinstance(turn, Turn) else []
        choices: Iterator[Dice | str] = iter([*turn.keeps, *box])
        if turn.final_only:
            spare = turn.spare if isinstance(turn, Turn) else turn.final_spare
            game = game.roll(next(rolls), final=True, spare=spare)
            self._final_only += 1

        def choose(game: Game) -> Action:
            position, seat = game.position, game.players.index(game.player)
            adviser = self._advisers(Seating((position.card,)), AVERAGE)
            advice = adviser.advise(position)
            if turn.final_only:
                self._unjudged += advice.best.value - self._expected
            else:
                self._luck += advice.best.value - self._expected
            self._expected = advice.best.value

            played, by_goal = advice.find(next(choices)), advice
            if self._goal.is_chance:
                seating = seating_of(position.card, game.opponents(), seat, self._goal)
                by_goal = decided(self._solution, self._advisers, seating, self._goal, position)
                adviser = self._advisers(seating, self._goal)
            assert played, "A game holds only legal moves."
            self._expected = played.value
            is_shown = game.shows_every_hint or len(game.rolls) in turn.hinted
            loss = by_goal.shortfall(played)
            kind, tip = self._coach(adviser, position, by_goal, played) if loss else (None, None)
            decision = Decision(
                turn=len(position.card.filled) + 1,
                roll=position.roll,
                dice=position.dice,
                played=played,
                best=advice.best,
                goal_best=by_goal.best,
                goal_loss=loss,
                hinted=is_shown and game.player not in game.computers,
                cards=game.cards,
                seat=seat,
                is_final=position.is_final,
                kind=kind,
                tip=tip,
            )
            self._decisions.append(decision)
            return played

        with suppress(StopIteration):  # An unfinished turn runs out of rolls or of choices.
            game = game.play_turn(choose, lambda _: next(rolls))
        return game

    def review(self, name: str, moments: list[Game], chances: tuple[float, ...]) -> Review:
        card = moments[-1].card(name)
        return Review(
            name=name,
            score=card.total or 0,
            finished=card.is_full,
            start=self._start,
            luck=self._luck + self._unjudged,
            lost=sum((decision.loss for decision in self._decisions), 0.0),
            left_out=self._left_out,
            unjudged=self._unjudged,
            decisions=tuple(self._decisions),
            goal=self._goal,
            final_only=self._final_only,
            expected_scores=tuple(self._value(game, name) for game in moments),
            win_chances=chances,
            turning_points=_turning_points(name, moments, chances),
            most_like=self._most_like(len(card.filled) - self._left_out - self._final_only),
        )

    def _most_like(self, turns_judged: int) -> str | None:
        boxes = len(self._solution.model.boxes)
        if 2 * turns_judged < boxes or not self._solution.has_whole_values:
            return None
        mistakes = [each for each in self._decisions if each.goal_loss]
        lost = sum(each.loss for each in mistakes) * boxes / turns_judged
        known = [each for each in opponents(self._solution) if each.loss is not None]
        return min(known, key=lambda each: abs((each.loss or 0) - lost)).name

    def _value(self, game: Game, name: str) -> float:
        return expected_score(self._solution, game.cards[game.players.index(name)])


def _turning_points(
    name: str, moments: list[Game], chances: tuple[float, ...]
) -> tuple[TurningPoint, ...]:
    """The player's own turns that swung their chance most, the greatest first."""
    points = []
    for game, (before, after) in zip(moments[1:], pairwise(chances), strict=False):
        turn = game.turns[-1]
        if turn.player == name and abs(after - before) >= _LEAST_SWING:
            number = len(game.card(name).filled)
            points.append(
                TurningPoint(name, number, turn.box, turn.points, before, after, turn.bonus)
            )
    return tuple(sorted(points, key=lambda point: -abs(point.swing)))
