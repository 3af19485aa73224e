"""Positions to practise, and what to say about an answer."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from random import Random

from msgspec import Struct

from yacht_solver.analysis.advice import Advice
from yacht_solver.analysis.advice_in_words import price, prospects
from yacht_solver.analysis.mistakes import kind_named
from yacht_solver.analysis.tips import mistake_kind, tip
from yacht_solver.chances.contest import Contest
from yacht_solver.errors import InputError, quoted
from yacht_solver.figures import day_text
from yacht_solver.game.game import Game
from yacht_solver.game.move import Move, MoveLike, Option
from yacht_solver.game.move_words import move_text
from yacht_solver.game.position import Position
from yacht_solver.game.scorecard import Scorecard, numbers_of
from yacht_solver.game.seating import checked_seed, same_name
from yacht_solver.game.strategy import AVERAGE, Strategy
from yacht_solver.language import said
from yacht_solver.questions import Solvers
from yacht_solver.reporter import Reporter
from yacht_solver.rules.rules import Rules
from yacht_solver.scorekeeping.game_index import GameIndex
from yacht_solver.scorekeeping.listing import entry_of
from yacht_solver.scorekeeping.store import read_saved, saved_files
from yacht_solver.solver import Solver

_WORTH_ASKING = 0.004  # Of the expected score: about a point in Yahtzee.
_PATIENCE = 40  # Games to play for one position, before taking a smaller mistake or giving up.
_RUNNERS_UP = 4  # Options so near the best can tempt anyone.
_FROM_ONE_GAME = 3
_TRIED_FIRST = 25  # Games.


class Verdict(Struct, frozen=True):
    """An answer's price, and in `lessons` a sentence or two on each move's prospects.

    `tip` says why the best move beats the answer, or else the tempting move.
    """

    advice: Advice
    played: Option
    right: bool
    points_lost: float
    summary: str
    lessons: tuple[str, ...]
    tip: str | None = None


class Exercise(Struct, frozen=True):
    """A position to think about. `tempting` is the natural move, or the one that was played.

    >>> solver = Solver.load("yahtzee")
    >>> exercise = next(Exercise.from_play(solver, seed=1))
    >>> exercise.judge(solver, exercise.tempting).right
    False
    """

    position: Position
    tempting: Move | None = None
    goal: Strategy = AVERAGE
    opponents: tuple[Scorecard, ...] = ()
    seat: int | None = None
    source: str | None = None
    kind: str | None = None  # Of the tempting mistake.

    @property
    def name(self) -> str:
        """This is a digest of the question."""
        at = self.position
        question = repr(
            (
                numbers_of(at.card),
                at.dice,
                at.roll,
                str(self.goal),
                [*map(numbers_of, self.opponents)],
                *filter(None, (at.announced, at.is_whole)),
            )
        )
        return hashlib.sha256(question.encode()).hexdigest()[:16]

    @staticmethod
    def from_play(solver: Solver, seed: int, kind: str | None = None) -> Iterator["Exercise"]:
        """Yield endless positions that tempt a mistake, or one of this `kind`, one to a game."""
        random, kind = Random(checked_seed(seed)), None if kind is None else kind_named(kind)
        while True:
            yield _next_from_play(solver, random, kind)

    @staticmethod
    def from_mistakes(
        solvers: Solvers,
        player: str | None = None,
        rules: Rules | None = None,
        *,
        seed: int | None = None,
        reporter: Reporter | None = None,
        kind: str | None = None,
    ) -> Iterator["Exercise"]:
        """Yield people's mistakes in saved games: the latest games' worst first, or shuffled."""
        paths, lesser = list(saved_files()), list[Exercise]()
        if seed is not None:
            Random(checked_seed(seed)).shuffle(paths)
        reporter, kind = reporter or Reporter(), None if kind is None else kind_named(kind)
        for path in _worth_reading(paths, solvers, player, rules, reporter):
            try:
                game = read_saved(path)
                if rules is None or rules.fingerprint == game.rules.fingerprint:
                    exercises = _mistakes_in(solvers, game, entry_of(path, game).date, player)
                    exercises = [each for each in exercises if kind in (None, each.kind)]
                    yield from exercises[:_FROM_ONE_GAME]
                    lesser += exercises[_FROM_ONE_GAME:] if len(lesser) < 1000 else []
            except InputError as error:
                reporter.warn(said("Skipping {fault}", fault=error))
        yield from lesser

    def judge(self, solver: Solver, choice: MoveLike) -> Verdict:
        at, rules = self.position, self.position.card.rules
        action = at.action(choice)
        advice = solver.advise(
            at.dice,
            at.roll,
            card=at.card,
            goal=self.goal,
            opponents=self.opponents,
            seat=self.seat,
            explain=len(at.legal_actions()),
            announced=at.announced,
            whole=at.is_whole,
        )
        outlooks = {outlook.option.choice: outlook for outlook in advice.outlooks}
        played, best = outlooks[action.choice].option, advice.best
        right = not advice.shortfall(played)
        if not right:
            compared = [best, played]
            summary = said(
                "That loses {price}. Best: {move}.",
                price=price(advice, played),
                move=move_text(rules, best),
            )
        elif self.tempting and advice.shortfall(other := outlooks[self.tempting.choice].option):
            compared = [played, other]
            tempting = move_text(rules, other)
            summary = said(
                "Right! It beats {move} by {price}.", move=tempting, price=price(advice, other)
            )
        else:
            compared, summary = [played], said("Right!")
        lessons = tuple(prospects(at.card, outlooks[each.choice], advice) for each in compared)
        lost = 0.0 if right else max(best.expected_score - played.expected_score, 0.0)
        reason = tip(solver.cache, at, advice, compared[1]) if compared[1:] else None
        return Verdict(advice, played, right, lost, summary, lessons, reason)


def _next_from_play(solver: Solver, random: Random, kind: str | None) -> Exercise:
    found: list[tuple[float, Exercise]] = []
    enough = _WORTH_ASKING * solver.expected_score

    def choose(game: Game) -> Move:
        advice, at = solver.hint(game), game.position
        if len(game.turns) >= first_turn:
            moves = _natural_moves(solver, game)
            if kind:
                moves += [*advice.options[1:_RUNNERS_UP], *_richest_box(at)]
                moves = [each for each in moves if mistake_kind(solver.cache, at, each) == kind]
            if moves and (loss := advice.shortfall(tempting := min(moves, key=advice.shortfall))):
                found.append(
                    (loss, Exercise(at, tempting, kind=mistake_kind(solver.cache, at, tempting)))
                )
        return advice.best

    for _ in range(_PATIENCE):
        game = Game(solver.rules, ["Player"], seed=random.randrange(2**32))
        first_turn = random.randrange(len(solver.rules.cells))
        while not game.is_over:
            game = game.play_turn(choose)
            if worth_asking := [exercise for loss, exercise in found if loss >= enough]:
                return random.choice(worth_asking)
    if kind and not found:
        raise InputError(
            'Under {title} no position seems to tempt "{kind}". Choose another kind.',
            title=quoted(solver.rules.title),
            kind=said(kind),
        )
    if not found:
        raise InputError(
            "Under {title} the natural move seems always to be right, so there is nothing to "
            "practise. Choose other rules.",
            title=quoted(solver.rules.title),
        )
    return max(found, key=lambda each: each[0])[1]


def _richest_box(at: Position) -> list[Move]:
    """List the box that pays most, unless the dice can't go anywhere yet."""
    points = at.points
    return [at.action(max(points, key=points.__getitem__))] if points else []


def _natural_moves(solver: Solver, game: Game) -> list[Move]:
    """List the greedy move, and keeping the commonest face if its box is open."""
    at = game.position
    moves: list[Move] = [solver.hint(game, "greedy").best]
    face = max(at.dice, key=lambda face: (at.dice.count(face), face))
    is_wanted = any(at.card.rules.box(name).face == face for name in at.card.open_boxes)
    keep = Move("keep", (face,) * at.dice.count(face))
    if is_wanted and len(keep.dice) > 1 and keep in at.legal_actions():
        moves.append(keep)
    return moves


def _worth_reading(
    paths: list[Path], solvers: Solvers, player: str | None, rules: Rules | None, reporter: Reporter
) -> Iterator[Path]:
    """The first few are tried. If those aren't enough, an index says who erred in the rest."""
    yield from paths[:_TRIED_FIRST]
    if not paths[_TRIED_FIRST:]:
        return

    def erring(path: Path) -> tuple[str, list[str]]:
        game = read_saved(path)
        reviews = (
            solvers.solver(game.rules).review(game, tips=False)
            if any(t.rolls for t in game.turns) or game.keeps
            else []
        )
        return game.rules.fingerprint, [each.name for each in reviews if each.mistakes]

    index = GameIndex("mistakes-1", tuple[str, list[str]])
    for fault in index.work_out(erring, index.unknown, reporter):
        reporter.warn(f"Skipping {fault}")
    who_erred = index.facts
    for path in paths[_TRIED_FIRST:]:
        fingerprint, names = who_erred.get(path, ("", []))
        is_wanted = any(player is None or same_name(name, player) for name in names)
        if is_wanted and (rules is None or rules.fingerprint == fingerprint):
            yield path


def _mistakes_in(solvers: Solvers, game: Game, date: str, player: str | None) -> list[Exercise]:
    people = [name for name in game.players if name not in game.computers]
    people = [name for name in people if player is None or same_name(name, player)]
    reviews = solvers.solver(game.rules).review(game, tips=False) if people else []
    mistakes = [
        (each, review)
        for review in reviews
        for each in review.mistakes
        # With just the last dice, how the turn went is not known.
        if review.name in people
        and not (each.position.is_final or each.position.is_unseen)
        and not any(card.is_short for card in each.cards)
    ]
    mistakes.sort(key=lambda pair: -pair[0].goal_loss)
    return [
        Exercise(
            mistake.position,
            mistake.played,
            review.goal,
            tuple(Contest(mistake.cards, mistake.seat).rivals) if review.goal.needs_rivals else (),
            mistake.seat if review.goal.needs_rivals else None,
            said(
                "{player}, turn {turn} of a game on {date}",
                player=review.name,
                turn=mistake.turn,
                date=day_text(date),
            ),
            mistake.kind,
        )
        for mistake, review in mistakes
    ]
