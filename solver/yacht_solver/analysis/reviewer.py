"""Going through a game again, to separate luck from skill."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from msgspec import structs

from yacht_solver.analysis.adviser import AdviceCache
from yacht_solver.analysis.explain import outlooks
from yacht_solver.analysis.mistakes import kind_of
from yacht_solver.analysis.opponents import opponents
from yacht_solver.analysis.players import player_for
from yacht_solver.analysis.review import Decision, Review, TurningPoint
from yacht_solver.analysis.tips import tip
from yacht_solver.errors import InputError
from yacht_solver.game.game import Game
from yacht_solver.game.move import Move
from yacht_solver.game.position import Position
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.strategy import AVERAGE, Strategy
from yacht_solver.game.turn import Turn, TurnSoFar
from yacht_solver.rules.dice import Dice

_LEAST_SWING = 0.1


def review_goals(game: Game, goal: Strategy | str | None) -> list[Strategy]:
    """Give each seat's goal. Greedy play is no aim to hold anyone to, so it gets the average."""
    played_for = [
        game.computers.get(name) or game.settings.goal or "expected" for name in game.players
    ]
    goals = [Strategy.parse(own if goal is None else goal) for own in played_for]
    if len(goals) == 1 and goals[0].needs_rivals:
        if goal is not None:
            raise InputError(
                "A solo game has nobody to beat. Review it by the average, or a target."
            )
        return [AVERAGE]
    return [each if each.is_chance else AVERAGE for each in goals]


def review_game(
    cache: AdviceCache, game: Game, goal: Strategy | str | None, tips: bool
) -> list[Review]:
    goals = review_goals(game, goal)
    for each in set(goals):
        player_for(each, cache).objective.prepare(game.starts)
    for start in game.starts:  # This may solve the whole game, and then it does so first.
        cache.worth(start)
    accounts = {
        name: _Account(cache, start, own, tips)
        for name, start, own in zip(game.players, game.starts, goals, strict=True)
    }
    replay = game.restarted()
    moments = [replay]
    for turn in game.turns:
        at_start = replay.out_of_turn(turn.player, even_if_away=True)
        replay = accounts[turn.player].go_through(at_start, turn)
        moments.append(replay)
    if game.rolls and not game.so_far.unseen:
        accounts[game.player].go_through(replay.out_of_turn(game.player), game.so_far)

    is_for_the_win = any(each.needs_rivals for each in goals)
    standings = [cache.odds.in_game(each) for each in moments if is_for_the_win]
    are_exact = all(each.exact for each in standings)
    return [
        account.review(name, moments, tuple(each.chances[seat] for each in standings), are_exact)
        for seat, (name, account) in enumerate(accounts.items())
    ]


class _Account:
    """What has moved one player's expected score so far."""

    def __init__(self, cache: AdviceCache, start: Scorecard, goal: Strategy, tips: bool) -> None:
        self._cache, self._goal, self._gives_tips = cache, goal, tips
        self._ideal = player_for(goal, cache)
        self._start = self._expected = cache.worth(start)
        self._is_exact = cache.evaluator.is_exact(start)
        self._knows_the_empty_card = not start.filled_count or cache.evaluator.is_cheap()
        if self._knows_the_empty_card:  # Else it isn't worth a long solve for this figure alone.
            self._start = cache.worth(empty := Scorecard(start.rules))
            self._is_exact = cache.evaluator.is_exact(empty)
        self._luck, self._unjudged = 0.0, self._expected - self._start
        self._lost = self._error = 0.0
        self._are_chances_exact = True
        self._left_out, self._final_only = start.filled_count, 0
        self._decisions: list[Decision] = []

    def go_through(self, game: Game, turn: Turn | TurnSoFar) -> Game:
        """Play a recorded turn again, or one that is under way."""
        if isinstance(turn, Turn) and not turn.rolls:
            game = game.with_turn(turn)
            before, self._expected = self._expected, self._value(game, turn.player)
            self._unjudged += self._expected - before
            self._left_out += 1
            return game

        so_far = TurnSoFar.of(turn, game.rules) if isinstance(turn, Turn) else turn
        rolls, box = iter(turn.rolls), [turn.box] if isinstance(turn, Turn) else []
        choices: Iterator[Dice | str] = iter([*filter(None, [so_far.announced]), *turn.keeps, *box])
        if turn.final_only:
            game = game.roll(next(rolls), final=True, spare=so_far.final_spare)
        was_served = isinstance(turn, Turn) and game.was_marked_served(turn)
        if is_final_only := turn.final_only or was_served:
            self._final_only += 1

        def choose(game: Game) -> Move:
            position = _as_it_ended(game, turn, was_served)
            adviser = self._cache.by_average(position.card)
            advice = adviser.advise(position)
            if not (self._is_exact or is_final_only or game.keeps or game.announced):
                # The turn's own value is a better guess at the card. No die has had a say in that.
                before_rolling = float(adviser.by_score.before_rolling())
                self._error += before_rolling - self._expected
                self._expected = before_rolling
            if is_final_only:
                self._unjudged += advice.best.value - self._expected
            else:
                self._luck += advice.best.value - self._expected
            self._expected = advice.best.value

            played, by_goal = advice.find(next(choices)), advice
            has_no_rival = self._goal.needs_rivals and not game.opponents()
            if self._goal.is_chance and not has_no_rival:
                adviser = self._ideal.adviser_in(game)
                by_goal = self._cache.advice(adviser, position, only_the_best=True)
                self._are_chances_exact &= by_goal.exact
            assert played, "A game holds only legal moves."
            self._expected = played.value
            if advice.exact or advice.shortfall(played):
                self._lost += played.loss
            else:
                self._error -= played.loss
            is_shown = game.settings.hints == "always" or len(game.rolls) in turn.hinted
            loss, kind, words = 0.0 if has_no_rival else by_goal.shortfall(played), None, None
            if loss and (priced := by_goal.find(played.choice)):
                kind = kind_of(adviser, position, priced, by_goal.best).value
                if self._gives_tips:
                    both = outlooks(adviser, position, (by_goal.best, priced))
                    explained = structs.replace(by_goal, outlooks=both)
                    words = tip(self._cache, position, explained, played)
            decision = Decision(
                turn=position.card.filled_count + 1,
                position=position,
                played=played,
                best=advice.best,
                better=by_goal.best,
                goal_loss=loss,
                hinted=is_shown and game.player not in game.computers,
                cards=_round_the_table(game),
                seat=game.seat_in_play,
                kind=kind,
                tip=words,
                box_loss=in_a_box.loss
                if (in_a_box := advice.among_boxes().find(played.choice))
                else 0.0,
            )
            self._decisions.append(decision)
            return played

        at_start = game
        with suppress(StopIteration):  # An unfinished turn runs out of rolls or of choices.
            game = game.play_turn(choose, lambda _: next(rolls))
        return at_start.with_turn(turn) if isinstance(turn, Turn) and turn.final_roll else game

    def review(
        self, name: str, moments: list[Game], chances: tuple[float, ...], are_exact: bool
    ) -> Review:
        card = moments[-1].card(name)
        return Review(
            name=name,
            score=card.total or 0,
            finished=card.is_full and name in moments[-1].in_play,
            start=self._start,
            luck=self._luck + self._unjudged,
            lost=self._lost,
            left_out=self._left_out,
            unjudged=self._unjudged,
            decisions=tuple(self._decisions),
            goal=self._goal,
            final_only=self._final_only,
            expected_scores=tuple(self._value(game, name) for game in moments),
            win_chances=chances,
            turning_points=_turning_points(name, moments, chances),
            most_like=self._most_like(card.filled_count - self._left_out - self._final_only),
            exact=self._is_exact,
            error=self._error,
            chances_exact=are_exact and self._are_chances_exact,
        )

    def _most_like(self, turns_judged: int) -> str | None:
        boxes = len(self._cache.solution.rules.cells)
        if 2 * turns_judged < boxes or not self._knows_the_empty_card:
            return None
        mistakes = [each for each in self._decisions if each.goal_loss]
        lost = sum(each.loss for each in mistakes) * boxes / turns_judged
        # What the guide loses is known only once it is stored, and a review must not rest on that.
        known = [each for each in opponents(self._cache) if each.strategy != "guide"]
        return min(known, key=lambda each: abs((each.loss or 0) - lost)).name

    def _value(self, game: Game, name: str) -> float:
        return self._cache.worth(game.card(name))


def _round_the_table(game: Game) -> tuple[Scorecard, ...]:
    return tuple(game.card(n) for n in game.players if n in game.in_play or n == game.player)


def _as_it_ended(game: Game, turn: Turn | TurnSoFar, was_served: bool) -> Position:
    """Where only the last dice are known, the box that they went in may tell more."""
    position = game.position
    if isinstance(turn, Turn) and (was_served or turn.final_only):
        if was_served or turn.final_roll:
            position = structs.replace(position, roll=turn.final_roll or 1, is_final=True)
        if turn.box not in position.points:
            position = structs.replace(position, announced=turn.box)
    return position


def _turning_points(
    name: str, moments: list[Game], chances: tuple[float, ...]
) -> tuple[TurningPoint, ...]:
    """List the player's own turns that swung their chance most, the greatest first."""
    points = []
    for game, (before, after) in zip(moments[1:], pairwise(chances), strict=False):
        turn = game.turns[-1]
        if turn.player == name and abs(after - before) >= _LEAST_SWING:
            number = game.card(name).filled_count
            points.append(
                TurningPoint(name, number, turn.box, turn.points, before, after, turn.bonus)
            )
    return tuple(sorted(points, key=lambda point: -abs(point.swing)))
