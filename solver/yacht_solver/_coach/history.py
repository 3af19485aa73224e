"""The saved games, and how each player is doing."""

from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct

from yacht_solver._analysis.review import Review
from yacht_solver._errors import InputError, listed, located, quoted
from yacht_solver._json.questions import Solvers
from yacht_solver._phrases.mistakes import TIPS
from yacht_solver._play.goal import AVERAGE
from yacht_solver._play.seating import plain_name, same_name
from yacht_solver._reporter import Reporter
from yacht_solver._rules.rules import Rules
from yacht_solver._saving.data_folder import GameIndex
from yacht_solver._saving.listing import GameEntry, entry_of, read_saved


class Performance(Struct, frozen=True, array_like=True):
    """One player's finished game. All but `luck` is over the decisions made with no hint."""

    luck: float | None
    decisions: int
    lost: float
    habits: dict[str, tuple[float, int]]  # The points lost, and the mistakes.


class Summary(Struct, frozen=True, array_like=True):
    entry: GameEntry
    title: str
    performances: list[Performance]  # By seat; none until the game is over.


def summaries(solvers: Solvers, reporter: Reporter) -> list[Summary]:
    def summary_of(path: Path) -> Summary:
        game, reviews = read_saved(path), []
        if game.is_over:
            # A goal matters only to what is judged, and may take a table of its own.
            is_judged = not game.shows_every_hint or game.computers
            with located(str(path)):
                reviews = solvers.solver(game.rules).review(
                    game, None if is_judged else AVERAGE, tips=False
                )
        return Summary(entry_of(path, game), game.rules.title, list(map(_performance, reviews)))

    return list(GameIndex("history-1", Summary, summary_of).facts(reporter).values())


def _performance(review: Review) -> Performance:
    """A sound gamble loses no points here."""
    unaided = [decision for decision in review.decisions if not decision.hinted]
    habits: dict[str, tuple[float, int]] = {}
    for decision in unaided:
        if decision.kind:
            lost, count = habits.get(decision.kind, (0.0, 0))
            habits[decision.kind] = lost + decision.loss, count + 1
    luck = review.luck - review.unjudged
    saw_rolls = len(review.decisions) > review.final_only
    lost = sum((points for points, _ in habits.values()), 0.0)
    return Performance(luck if saw_rolls else None, len(unaided), lost, habits)


_HABITS_NAMED = 3
_LEAST_FOR_A_TREND = 4


class Habit(Struct, frozen=True):
    """A kind of mistake: the points that it costs in a game, how often it was made, and a tip.

    >>> Habit("Stopping too early", 2.5, 4, "Use your rerolls.").loss
    2.5
    """

    kind: str
    loss: float
    mistakes: int
    tip: str


class HeadToHead(Struct, frozen=True):
    """How often a player finished above a rival, below them, or level.

    >>> HeadToHead("Bo", won=3, lost=1, tied=0).won
    3
    """

    rival: str
    won: int
    lost: int
    tied: int


class Change(Struct, frozen=True):
    """A mean over a player's earlier half of `games`, and over the later half.

    >>> Change.of([10, 12, 6, 8])
    Change(games=2, earlier=11.0, later=7.0)
    """

    games: int
    earlier: float
    later: float

    @staticmethod
    def of(figures: list[float]) -> "Change | None":
        if len(figures) < _LEAST_FOR_A_TREND:
            return None
        half = len(figures) // 2
        return Change(half, fmean(figures[:half]), fmean(figures[-half:]))


class PlayerHistory(Struct, frozen=True, kw_only=True):
    """One player's finished games under one rule set.

    `wins` counts first places, shared or not, in the `contests` that had a rival. `mean_lost`,
    `lost_trend` and `weaknesses` rest on the `decisions` that were made with no hint on show.

    >>> game = Game("yahtzee", ["Ann"], seed=1, hints="ask")
    >>> while not game.is_over:
    ...     game = game.play_turn(lambda game: game.legal_actions()[0])
    >>> saved = SavedGame(game)
    >>> [ann] = History.load().players
    >>> ann.games, ann.decisions, ann.weaknesses[0].kind
    (1, 13, 'Stopping too early')
    """

    name: str
    rules: str
    title: str
    fingerprint: str
    computer: bool
    games: int
    contests: int
    wins: int
    best: int
    mean_score: float
    mean_luck: float | None
    mean_lost: float | None
    decisions: int
    score_trend: Change | None
    lost_trend: Change | None
    head_to_head: list[HeadToHead]
    weaknesses: list[Habit]


class History(Struct, frozen=True):
    """`games` has the latest first. `players` is grouped by rule set, with the most wins first.

    >>> saved = SavedGame(Game("yahtzee", ["Ann", "Bo"]).write("chance", 22))
    >>> [(game.finished, game.scores) for game in History.load().games]
    [(False, {'Ann': 22, 'Bo': 0})]
    """

    players: list[PlayerHistory]
    games: list[GameEntry]

    @staticmethod
    def load(
        rules: Rules | None = None,
        player: str | None = None,
        *,
        solvers: Solvers | None = None,
        reporter: Reporter | None = None,
    ) -> "History":
        """From the data folder, perhaps for just one rule set or one player."""
        reporter = reporter or Reporter()
        found = summaries(solvers or Solvers(reporter=reporter), reporter)
        found = [
            each for each in found if rules is None or each.entry.fingerprint == rules.fingerprint
        ]
        found.sort(key=lambda each: (each.entry.date, each.entry.id), reverse=True)
        if player is not None:
            found = _games_of(player, found)
        players = [
            each for each in _players(found) if player is None or same_name(each.name, player)
        ]
        return History(players, [each.entry for each in found])

    def by_rules(self) -> list[list[PlayerHistory]]:
        groups = defaultdict(list)
        for player in self.players:
            groups[player.fingerprint].append(player)
        return list(groups.values())


class _Outing(NamedTuple):
    summary: Summary
    name: str
    performance: Performance


def _games_of(player: str, found: list[Summary]) -> list[Summary]:
    own = [each for each in found if any(same_name(name, player) for name in each.entry.scores)]
    if found and not own:
        names = list(dict.fromkeys(name for each in found for name in each.entry.scores))[:20]
        raise InputError(
            f"No saved game has a player called {quoted(player)}. "
            f"Choose {listed(map(quoted, names), 'or')}."
        )
    return own


def _players(latest_first: list[Summary]) -> list[PlayerHistory]:
    outings = defaultdict(list)
    for summary in latest_first:
        for name, performance in zip(summary.entry.scores, summary.performances, strict=False):
            is_computer = name in summary.entry.computers
            key = summary.entry.fingerprint, plain_name(name), is_computer
            outings[key].append(_Outing(summary, name, performance))
    played = Counter(summary.entry.fingerprint for summary in latest_first)
    return sorted(
        (_player(each[::-1]) for each in outings.values()),
        key=lambda p: (-played[p.fingerprint], p.fingerprint, -p.wins, -p.mean_score),
    )


def _player(outings: list[_Outing]) -> PlayerHistory:
    latest, name, _ = outings[-1]
    scores = [each.summary.entry.scores[each.name] for each in outings]
    tables = [each.summary.entry.scores.values() for each in outings]
    contests = [
        score == max(table) for score, table in zip(scores, tables, strict=True) if len(table) > 1
    ]
    lucks = [each.performance.luck for each in outings if each.performance.luck is not None]
    judged = [each.performance for each in outings if each.performance.decisions]
    return PlayerHistory(
        name=name,
        rules=latest.entry.rules,
        title=latest.title,
        fingerprint=latest.entry.fingerprint,
        computer=name in latest.entry.computers,
        games=len(outings),
        contests=len(contests),
        wins=sum(contests),
        best=max(scores),
        mean_score=fmean(scores),
        mean_luck=fmean(lucks) if lucks else None,
        mean_lost=fmean(each.lost for each in judged) if judged else None,
        decisions=sum(each.decisions for each in judged),
        score_trend=Change.of(list(map(float, scores))),
        lost_trend=Change.of([each.lost for each in judged]),
        head_to_head=_head_to_head(outings),
        weaknesses=_weaknesses(judged),
    )


def _head_to_head(outings: list[_Outing]) -> list[HeadToHead]:
    margins, spellings = defaultdict(list), {}
    for summary, name, _ in outings:
        for rival, score in summary.entry.scores.items():
            if rival != name:
                spellings[plain_name(rival)] = rival
                margins[plain_name(rival)].append(summary.entry.scores[name] - score)
    most_met = sorted(margins.items(), key=lambda item: -len(item[1]))
    return [
        HeadToHead(spellings[key], sum(n > 0 for n in by), sum(n < 0 for n in by), by.count(0))
        for key, by in most_met
    ]


def _weaknesses(judged: list[Performance]) -> list[Habit]:
    lost, made = defaultdict[str, float](float), Counter[str]()
    for performance in judged:
        for kind, (points, mistakes) in performance.habits.items():
            lost[kind] += points
            made[kind] += mistakes
    costliest = sorted(lost, key=lambda kind: -lost[kind])[:_HABITS_NAMED]
    return [Habit(kind, lost[kind] / len(judged), made[kind], TIPS[kind]) for kind in costliest]
