"""The saved games, and how each player is doing."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from statistics import fmean
from typing import Literal, NamedTuple, TypeVar

from msgspec import Struct

from yacht_solver.analysis.mistakes import Mistake
from yacht_solver.analysis.mistakes_in_words import TIPS
from yacht_solver.analysis.review import Review
from yacht_solver.errors import InputError, listed, quoted
from yacht_solver.figures import games_text
from yacht_solver.game.seating import name_key, same_name
from yacht_solver.game.settings import checked_date
from yacht_solver.game.strategy import AVERAGE
from yacht_solver.language import said
from yacht_solver.questions import Solvers
from yacht_solver.reporter import Reporter
from yacht_solver.rules.rules import Rules
from yacht_solver.scorekeeping.evenings import Evening, evenings_in, latest_evening, place_in_time
from yacht_solver.scorekeeping.game_index import GameIndex
from yacht_solver.scorekeeping.listing import GameEntry, Listing, listings
from yacht_solver.scorekeeping.spreadsheet import as_csv
from yacht_solver.scorekeeping.store import read_saved

JudgedOn = Literal["every-roll", "last-dice", "some"]

_NEARLY_ALL = 0.75  # Of a game's turns. A hint or two doesn't make it another kind of game.


class Performance(Struct, frozen=True, array_like=True):
    """One player's finished game. All but `luck` is over the decisions made with no hint."""

    luck: float | None
    decisions: int
    lost: float
    habits: dict[str, tuple[float, int]]  # The points lost, and the mistakes.
    judged_on: JudgedOn = "some"
    lost_on_boxes: float = 0.0
    hinted: int = 0  # The other decisions.
    exact: bool = True
    awaits_review: bool = False


class Summary(NamedTuple):
    entry: GameEntry
    performances: list[Performance]  # By seat; none until the game is over.


def _reviewed(
    games: dict[Path, Listing], solvers: Solvers | None, reporter: Reporter
) -> tuple[list[Summary], int]:
    """Review games, and count those left over. With no `solvers`, use only stored reviews."""

    def performances_in(path: Path) -> list[Performance]:
        assert solvers
        game = read_saved(path)
        # A goal matters only to what is judged, and may take a table of its own.
        is_judged = game.settings.hints != "always" or game.computers
        reviews = solvers.solver(game.rules).review(
            game, None if is_judged else AVERAGE, tips=False
        )
        return [_performance(each) for each in reviews if each.name in game.in_play]

    index = GameIndex("history-4", list[Performance])
    with_dice = {path for path, each in games.items() if each.finished and each.has_dice}
    if solvers and (new := [path for path in index.unknown if path in with_dice]):
        causes = Counter(map(str, index.work_out(performances_in, new, reporter)))
        for cause, count in causes.items():
            reporter.warn(
                said(
                    "Luck and mistakes are left out for {games}. {cause}",
                    games=games_text(count),
                    cause=cause,
                )
            )

    known, found = index.facts, []
    for path, each in games.items():
        blank = Performance(None, 0, 0.0, {}, awaits_review=path in with_dice)
        unjudged = [blank] * len(each.entry.scores) if each.entry.finished else []
        found.append(Summary(each.entry, known.get(path, unjudged)))
    return found, len(with_dice - known.keys())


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
    return Performance(
        luck if saw_rolls else None,
        len(unaided),
        lost,
        habits,
        _judged_on(review),
        sum((each.box_loss for each in unaided if each.kind), 0.0),
        len(review.decisions) - len(unaided),
        review.exact,
    )


def _judged_on(review: Review) -> JudgedOn:
    noted = {each.turn for each in review.decisions}
    unaided = noted - {each.turn for each in review.decisions if each.hinted}
    turns = len(noted) + review.left_out
    if len(unaided) - review.final_only >= _NEARLY_ALL * turns:
        return "every-roll"
    return "last-dice" if min(len(unaided), review.final_only) >= _NEARLY_ALL * turns else "some"


_HABITS_NAMED = 3
_LEAST_FOR_A_TREND = 4


class Habit(Struct, frozen=True):
    """A kind of mistake: the points that it costs in a game, how often it was made, and a tip."""

    kind: str
    loss: float
    mistakes: int
    tip: str


class HeadToHead(Struct, frozen=True):
    """How often a player finished above a rival, below them, or level."""

    rival: str
    won: int
    lost: int
    tied: int


class Change(Struct, frozen=True):
    """A mean over a player's earlier half of `games`, and over the later half."""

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

    `points` is their total. `wins` counts first places, shared or not, in the `contests` that had
    a rival. `mean_lost`, `lost_trend` and `weaknesses` rest on the `decisions` that were made with
    no hint on show; `hinted` counts the others, and `unreviewed` the games yet to be judged.
    Only like games are put together, of the kind with most decisions:
    those `judged_on` "every-roll", on their "last-dice", or on just "some" choices.
    `lost_on_boxes` is the part of `mean_lost` that filling a better box would have saved.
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
    judged_on: JudgedOn | None = None
    lost_on_boxes: float | None = None
    hinted: int = 0
    exact: bool = True
    points: int = 0
    unreviewed: int = 0


Choice = TypeVar("Choice")
_Merit = Callable[[PlayerHistory], float]

_MERITS: dict[str, _Merit] = {
    "wins": attrgetter("wins"),
    "points": attrgetter("points"),
    "mean": attrgetter("mean_score"),
}
_PERIODS = {"all": "", "evening": "", "month": "%Y-%m", "year": "%Y"}  # How their dates start.
_CSV_HEAD = "game date rules finished player seat score place computer evening".split()  # noqa: SIM905


class History(Struct, frozen=True):
    """`games` and `evenings` have the latest first. `players` is by rule set, the best first.

    `unread` games are left out, and `unreviewed` ones count for all but luck and mistakes.

    >>> saved = SavedGame(Game("yahtzee", ["Ann", "Bo"]).write("chance", 22))
    >>> [(game.finished, game.scores) for game in History.load().games]
    [(False, {'Ann': 22, 'Bo': 0})]
    """

    players: list[PlayerHistory]
    games: list[GameEntry]
    unread: int = 0
    unreviewed: int = 0
    evenings: list[Evening] = []

    @staticmethod
    def load(
        rules: Rules | None = None,
        player: str | None = None,
        *,
        solvers: Solvers | None = None,
        reporter: Reporter | None = None,
        at_once: bool = False,
        since: object = None,
        until: object = None,
        period: str | None = None,
        rank: str = "wins",
    ) -> "History":
        """Read the data folder, perhaps for just one rule set or one player.

        It may be narrowed to the days from `since` to `until`, or to the `period` of this "month",
        this "year" or the latest "evening". Players `rank` by "wins", "points" or "mean".
        `at_once` reviews no game, and reads only a few more than the last time.
        """
        reporter = reporter or Reporter()
        merit = _one_of(_MERITS, rank, "Players can't be ranked by")
        first, last = _days(since, until, period)
        index, unread = listings(reporter, at_once)
        games = index.facts
        entries = [each.entry for each in games.values()]
        if player is not None:
            entries = _games_of(player, entries)
        entries = [
            each
            for each in entries
            if first <= each.date <= last and (not rules or each.fingerprint == rules.fingerprint)
        ]
        wanted = {each.id for each in (latest_evening(entries) if period == "evening" else entries)}
        games = {path: each for path, each in games.items() if each.id in wanted}
        solvers = None if at_once else solvers or Solvers(reporter=reporter)
        found, unreviewed = _reviewed(games, solvers, reporter)
        found.sort(key=lambda each: place_in_time(each.entry), reverse=True)
        spellings, entries = _usual_spellings(found), [each.entry for each in found]
        players = [
            each
            for each in _players(found, spellings, merit)
            if player is None or same_name(each.name, player)
        ]
        return History(players, entries, unread, unreviewed, evenings_in(entries, spellings))

    def scores_of(self, player: PlayerHistory) -> dict[str, int]:
        """Give a player's score in each finished game, by its id, from the first on."""
        return {
            game.id: score
            for game in reversed(self.games)
            if game.finished and game.fingerprint == player.fingerprint
            for name, score in game.scores.items()
            if same_name(name, player.name) and (name in game.computers) == player.computer
        }

    def to_csv(self) -> bytes:
        """Write a line for each game and player, from the first game on."""
        rows: list[Sequence[object]] = [_CSV_HEAD]
        evening_of = {game: each.games[0] for each in self.evenings for game in each.games}
        for game in reversed(self.games):
            about = game.id, game.date, game.rules, str(game.finished).lower()
            for seat, (name, score) in enumerate(game.scores.items(), 1):
                place = 1 + sum(other > score for other in game.scores.values())
                own = name, seat, score, place if game.finished else ""
                rows.append(
                    (*about, *own, str(name in game.computers).lower(), evening_of.get(game.id, ""))
                )
        return as_csv(rows)

    def by_rules(self) -> list[list[PlayerHistory]]:
        groups = defaultdict(list)
        for player in self.players:
            groups[player.fingerprint].append(player)
        return list(groups.values())


class _Outing(NamedTuple):
    summary: Summary
    name: str
    performance: Performance


def _one_of(choices: Mapping[str, Choice], given: str, fault: str) -> Choice:
    if given not in choices:
        raise InputError(f"{fault} {quoted(given)}. Choose {listed(choices, 'or')}.")
    return choices[given]


def _days(since: object, until: object, period: str | None) -> tuple[str, str]:
    """Give the first day and the last, as text that compares with dates."""
    start = time.strftime(_one_of(_PERIODS, period or "all", "History can't be narrowed to"))
    first = max(start, checked_date(since) if since else "")
    last = min(f"{start}~", checked_date(until) if until else "~")
    if since and until and checked_date(since) > checked_date(until):
        raise InputError(
            "{since} is after {until}, so no day lies between. Swap the dates.",
            since=checked_date(since),
            until=checked_date(until),
        )
    return first, last


def _games_of(player: str, entries: list[GameEntry]) -> list[GameEntry]:
    own = [each for each in entries if any(same_name(name, player) for name in each.scores)]
    if entries and not own:
        names = list(dict.fromkeys(name for each in entries for name in each.scores))[:20]
        raise InputError(
            f"No saved game has a player called {quoted(player)}. "
            f"Choose {listed(map(quoted, names), 'or')}."
        )
    return own


def _players(
    latest_first: list[Summary], spellings: dict[str, str], merit: _Merit
) -> list[PlayerHistory]:
    outings = defaultdict(list)
    for summary in latest_first:
        for name, performance in zip(summary.entry.scores, summary.performances, strict=False):
            is_computer = name in summary.entry.computers
            key = summary.entry.fingerprint, name_key(name), is_computer
            outings[key].append(_Outing(summary, name, performance))
    played = Counter(summary.entry.fingerprint for summary in latest_first)
    return sorted(
        (_player(each[::-1], spellings) for each in outings.values()),
        key=lambda p: (-played[p.fingerprint], p.fingerprint, -merit(p), -p.wins, -p.mean_score),
    )


def _usual_spellings(latest_first: list[Summary]) -> dict[str, str]:
    """Pick each name's usual spelling. Of two as common, one with capitals is less hurried."""
    times = Counter(name for summary in latest_first for name in summary.entry.scores)
    in_order = sorted(times, key=lambda name: (-times[name], name.islower() or name.isupper()))
    return {name_key(name): name for name in reversed(in_order)}


def _alike(performances: list[Performance]) -> list[Performance]:
    by_kind = defaultdict(list)
    for each in performances:
        if each.decisions:
            by_kind[each.judged_on].append(each)
    return max(by_kind.values(), key=lambda some: sum(each.decisions for each in some), default=[])


def _player(outings: list[_Outing], spellings: dict[str, str]) -> PlayerHistory:
    latest, name, _ = outings[-1]
    scores = [each.summary.entry.scores[each.name] for each in outings]
    tables = [each.summary.entry.scores.values() for each in outings]
    contests = [
        score == max(table) for score, table in zip(scores, tables, strict=True) if len(table) > 1
    ]
    lucks = [each.performance.luck for each in outings if each.performance.luck is not None]
    judged = _alike([each.performance for each in outings])
    return PlayerHistory(
        name=spellings[name_key(name)],
        rules=latest.entry.rules,
        title=latest.entry.title,
        fingerprint=latest.entry.fingerprint,
        computer=name in latest.entry.computers,
        games=len(outings),
        contests=len(contests),
        wins=sum(contests),
        points=sum(scores),
        best=max(scores),
        mean_score=fmean(scores),
        mean_luck=fmean(lucks) if lucks else None,
        mean_lost=fmean(each.lost for each in judged) if judged else None,
        decisions=sum(each.decisions for each in judged),
        score_trend=Change.of(list(map(float, scores))),
        lost_trend=Change.of([each.lost for each in judged]),
        head_to_head=_head_to_head(outings, spellings),
        weaknesses=_weaknesses(judged),
        judged_on=judged[0].judged_on if judged else None,
        lost_on_boxes=fmean(each.lost_on_boxes for each in judged) if judged else None,
        hinted=sum(each.performance.hinted for each in outings),
        exact=all(each.performance.exact for each in outings),
        unreviewed=sum(each.performance.awaits_review for each in outings),
    )


def _head_to_head(outings: list[_Outing], spellings: dict[str, str]) -> list[HeadToHead]:
    margins = defaultdict(list)
    for summary, name, _ in outings:
        for rival, score in summary.entry.scores.items():
            if rival != name:
                margins[name_key(rival)].append(summary.entry.scores[name] - score)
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
    return [
        Habit(kind, lost[kind] / len(judged), made[kind], said(TIPS[Mistake(kind)]))
        for kind in costliest
    ]
