"""Positions to practise, and what to say about an answer."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from msgspec import Struct

from yacht_solver._analysis.advice import Advice
from yacht_solver._errors import InputError, quoted
from yacht_solver._json.questions import Solvers
from yacht_solver._phrases.moves_in_words import move_text, price, prospects
from yacht_solver._play.actions import Action, Option
from yacht_solver._play.game import Game
from yacht_solver._play.goal import AVERAGE, WIN, Goal
from yacht_solver._play.position import Position
from yacht_solver._play.scorecard import Scorecard
from yacht_solver._play.seating import Seating, checked_seed, same_name
from yacht_solver._reporter import Reporter
from yacht_solver._rules.dice import DiceLike
from yacht_solver._rules.rules import Rules
from yacht_solver._saving.data_folder import GameIndex, saved_files
from yacht_solver._saving.listing import entry_of, read_saved
from yacht_solver._solver import Solver

_WORTH_ASKING = 0.004  # Of the expected score: about a point in Yahtzee.
_PATIENCE = 40  # Games to play for one position, before taking a smaller mistake or giving up.
_FROM_ONE_GAME = 3
_TRIED_FIRST = 25  # Games.


class Verdict(Struct, frozen=True):
    """An answer's price, and in `lessons` a sentence or two on each move's prospects.

    >>> exercise = Exercise(Position(Scorecard("yahtzee"), (1, 1, 6, 6, 6), 1))
    >>> verdict = exercise.judge(Solver.load("yahtzee"), "full house")
    >>> verdict.summary
    'That loses 11.20 points. Best: keep 6 6 6.'
    """

    advice: Advice
    played: Option
    right: bool
    points_lost: float
    summary: str
    lessons: tuple[str, ...]


class Exercise(Struct, frozen=True):
    """A position to think about. `tempting` is the natural move, or the one that was played.

    >>> solver = Solver.load("yahtzee")
    >>> exercise = next(Exercise.from_play(solver, seed=1))
    >>> exercise.judge(solver, exercise.tempting).right
    False
    """

    position: Position
    tempting: Action | None = None
    goal: Goal = AVERAGE
    opponents: tuple[Scorecard, ...] = ()
    seat: int | None = None
    source: str | None = None

    @staticmethod
    def from_play(solver: Solver, seed: int) -> Iterator["Exercise"]:
        """Endless positions in which a natural move is wrong, each from a game of its own."""
        random = Random(checked_seed(seed))
        while True:
            yield _next_from_play(solver, random)

    @staticmethod
    def from_mistakes(
        solvers: Solvers,
        player: str | None = None,
        rules: Rules | None = None,
        *,
        seed: int | None = None,
        reporter: Reporter | None = None,
    ) -> Iterator["Exercise"]:
        """People's mistakes in the saved games: the latest games' worst first, unless shuffled."""
        paths, lesser = list(saved_files()), list[Exercise]()
        if seed is not None:
            Random(checked_seed(seed)).shuffle(paths)
        reporter = reporter or Reporter()
        for path in _worth_reading(paths, solvers, player, rules, reporter):
            try:
                game = read_saved(path)
                if rules is None or rules.fingerprint == game.rules.fingerprint:
                    exercises = _mistakes_in(solvers, game, entry_of(path, game).date, player)
                    yield from exercises[:_FROM_ONE_GAME]
                    lesser += exercises[_FROM_ONE_GAME:] if len(lesser) < 1000 else []
            except InputError as error:
                reporter.warn(f"Skipping {error}")
        yield from lesser

    def judge(self, solver: Solver, choice: Action | DiceLike) -> Verdict:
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
        )
        outlooks = {outlook.option.choice: outlook for outlook in advice.outlooks}
        played, best = outlooks[action.choice].option, advice.best
        right = not advice.shortfall(played)
        if not right:
            compared = [best, played]
            summary = f"That loses {price(advice, played)}. Best: {move_text(rules, best)}."
        elif self.tempting and advice.shortfall(other := outlooks[self.tempting.choice].option):
            compared = [played, other]
            tempting = move_text(rules, other)
            summary = f"Right! It beats {tempting} by {price(advice, other)}."
        else:
            compared, summary = [played], "Right!"
        lessons = tuple(prospects(at.card, outlooks[each.choice]) for each in compared)
        lost = 0.0 if right else max(best.expected_score - played.expected_score, 0.0)
        return Verdict(advice, played, right, lost, summary, lessons)


def _next_from_play(solver: Solver, random: Random) -> Exercise:
    found: list[tuple[float, Exercise]] = []
    enough = _WORTH_ASKING * solver.expected_score

    def choose(game: Game) -> Action:
        advice = solver.hint(game)
        if len(game.turns) >= first_turn:
            tempting = min(_natural_moves(solver, game), key=advice.shortfall)
            found.append((advice.shortfall(tempting), Exercise(game.position, tempting)))
        return advice.best

    for _ in range(_PATIENCE):
        game = Game(solver.rules, ["Player"], seed=random.randrange(2**32))
        first_turn = random.randrange(len(solver.rules.boxes))
        while not game.is_over:
            game = game.play_turn(choose)
            if worth_asking := [exercise for loss, exercise in found if loss >= enough]:
                return random.choice(worth_asking)
    loss, exercise = max(found, key=lambda each: each[0])
    if not loss:
        raise InputError(
            f"Under {quoted(solver.rules.title)} the natural move seems always to be right, so "
            "there is nothing to practise. Choose other rules."
        )
    return exercise


def _natural_moves(solver: Solver, game: Game) -> list[Action]:
    """Going for the most points this turn; and keeping the commonest face, if its box is open."""
    at = game.position
    moves: list[Action] = [solver.hint(game, "greedy").best]
    face = max(at.dice, key=lambda face: (at.dice.count(face), face))
    is_wanted = any(at.card.rules.box(name).face == face for name in at.card.open_boxes)
    if at.rerolls and is_wanted and 1 < at.dice.count(face) < len(at.dice):
        moves.append(at.action([face] * at.dice.count(face)))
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
            solvers.solver(game.rules).review(game)
            if any(t.rolls for t in game.turns) or game.keeps
            else []
        )
        return game.rules.fingerprint, [each.name for each in reviews if each.mistakes]

    index = GameIndex("mistakes-1", tuple[str, list[str]], erring).facts(reporter)
    for path in paths[_TRIED_FIRST:]:
        fingerprint, names = index.get(path, ("", []))
        is_wanted = any(player is None or same_name(name, player) for name in names)
        if is_wanted and (rules is None or rules.fingerprint == fingerprint):
            yield path


def _mistakes_in(solvers: Solvers, game: Game, date: str, player: str | None) -> list[Exercise]:
    people = [name for name in game.players if name not in game.computers]
    people = [name for name in people if player is None or same_name(name, player)]
    reviews = solvers.solver(game.rules).review(game) if people else []
    mistakes = [
        (each, review)
        for review in reviews
        for each in review.mistakes
        if review.name in people and not each.position.is_final  # Its rolls left are not known.
    ]
    mistakes.sort(key=lambda pair: -pair[0].goal_loss)
    return [
        Exercise(
            mistake.position,
            mistake.played,
            review.goal,
            tuple(Seating(mistake.cards, mistake.seat).rivals) if review.goal == WIN else (),
            mistake.seat if review.goal == WIN else None,
            f"{review.name}, turn {mistake.turn} of a game on {date}",
        )
        for mistake, review in mistakes
    ]
