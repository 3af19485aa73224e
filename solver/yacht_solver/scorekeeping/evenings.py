"""Evenings. They are not stored, but worked out from the saved games."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime, timedelta

from msgspec import Struct, structs

from yacht_solver.game.seating import name_key
from yacht_solver.game.settings import is_to_come
from yacht_solver.scorekeeping.listing import GameEntry, entry_of
from yacht_solver.scorekeeping.overview import FEW, Overview, entries_of
from yacht_solver.scorekeeping.saved import SavedGame
from yacht_solver.scorekeeping.store import game_id_of

_LONGEST_BREAK = timedelta(hours=6)
_STAMP = "%Y-%m-%d-%H%M%S"


class Evening(Struct, frozen=True):
    """A run of games under the same rules, each begun within six hours of the last.

    They need share only one player, and each player's totals are of the games that they played.
    `games` has the ids of those that were finished, in order, and only those count. `points` has
    the leader first. `wins` are first places, shared or not. `date` is that of the first game.

    >>> rules = Rules({"dice": 1, "boxes": {"chance": {"points": "sum"}}})
    >>> first = SavedGame(Game(rules, ["Ann", "Bo"]).write("chance", 5).write("chance", 2))
    >>> second = SavedGame(first.game.again().write("chance", 4))
    >>> evening = Evening.up_to(second)
    >>> evening.points, evening.wins
    ({'Bo': 6, 'Ann': 5}, {'Bo': 0, 'Ann': 1})
    """

    games: list[str]
    points: dict[str, int]
    wins: dict[str, int]
    date: str
    rules: str
    fingerprint: str

    @staticmethod
    def up_to(saved: SavedGame) -> "Evening | None":
        """Sum up the evening with this game's points so far. The first game has None."""
        if game_id_of(saved.path) is None:
            return None
        own = entry_of(saved.path, saved.game)
        others = [each for each in _begun_near(own) if each.id != own.id]
        run = next(run for run in _runs([*others, own]) if own in run)
        earlier = run[: run.index(own)]
        if not any(each.finished for each in earlier):
            return None
        spellings = {name_key(name): name for each in [*earlier, own] for name in each.scores}
        return _evening([*earlier, own], spellings, under_way=own)


def games_after(saved: SavedGame) -> list[GameEntry]:
    """List the later games under way that may be the next at its table, the latest first.

    They share a person with it, and were begun soon after it or just now.
    """
    own, now = entry_of(saved.path, saved.game), datetime.now()
    # This game may be days old, though it was finished a moment ago.
    as_if_new = structs.replace(own, id=f"{now:{_STAMP}}~", date=now.date().isoformat())
    near = [*_begun_near(own, _LONGEST_BREAK), *_begun_near(as_if_new)]
    people = own.names - set(map(name_key, own.computers)) or own.names
    later = {
        each.id: each
        for each in near
        if not each.finished
        and people & each.names
        and (own.is_solo or not each.is_solo)
        and place_in_time(each)[1:] > place_in_time(own)[1:]
        and (_is_soon_after(own, each) or _is_soon_after(each, as_if_new))
    }
    return sorted(later.values(), key=place_in_time, reverse=True)


def evenings_in(entries: Iterable[GameEntry], spellings: Mapping[str, str]) -> list[Evening]:
    """List the evenings, the latest first. `spellings` are keyed by `name_key`."""
    runs = [run for run in _runs(entries) if any(each.finished for each in run)]
    runs.sort(key=lambda run: place_in_time(run[-1]), reverse=True)
    return [_evening(run, spellings) for run in runs]


def latest_evening(entries: Iterable[GameEntry]) -> list[GameEntry]:
    """List the latest evening's games. A date still to come is a slip, and doesn't count."""
    played = [each for each in entries if not is_to_come(each.date)]
    runs = [run for run in _runs(played) if any(each.finished for each in run)]
    return max(runs, key=lambda run: place_in_time(run[-1]), default=[])


def place_in_time(entry: GameEntry) -> tuple[str, str, int, str]:
    """Of games begun in one second, the tenth comes after the ninth."""
    return entry.date, entry.id[:17], len(entry.id), entry.id


def _is_soon_after(earlier: GameEntry, later: GameEntry) -> bool:
    first, second = _begun(earlier), _begun(later)
    return bool(first and second and second - first <= _LONGEST_BREAK)


def _begun(entry: GameEntry) -> datetime | None:
    """Find when a game began. It is None if only its day is known."""
    with suppress(ValueError):
        if entry.id.startswith(entry.date) and re.match(r"\d{4}-\d\d-\d\d-\d{6}", entry.id):
            return datetime.fromisoformat(f"{entry.date}T{entry.id[11:17]}")
    return None


class _Run(Struct):
    games: list[GameEntry] = []
    names: set[str] = set()
    last: datetime = datetime.min  # When its last game began.


def _runs(entries: Iterable[GameEntry]) -> list[list[GameEntry]]:
    """A game of which only the day is known joins the last evening that began on that day."""
    by_rules = defaultdict(list)
    for entry in sorted(entries, key=place_in_time):
        by_rules[entry.fingerprint].append((entry, _begun(entry)))
    found = list[list[GameEntry]]()
    for games in by_rules.values():
        lately: list[_Run] = []  # The one that went on last is last.
        by_day = defaultdict[str, list[_Run]](list)
        for entry, begun in sorted(games, key=lambda each: each[1] is None):
            if begun:
                lately = [run for run in lately if begun - run.last <= _LONGEST_BREAK]
            names, near = entry.names, lately if begun else by_day[entry.date]
            if (run := next((each for each in near[::-1] if each.names & names), None)) is None:
                by_day[entry.date].append(run := _Run())
                found.append(run.games)
            run.games.append(entry)
            run.names |= names
            if begun:
                run.last, lately = begun, [*(each for each in lately if each is not run), run]
    return found


def _evening(
    run: list[GameEntry], spellings: Mapping[str, str], under_way: GameEntry | None = None
) -> Evening:
    points, wins = Counter[str](), Counter[str]()
    for entry in (each for each in run if each.finished or each is under_way):
        for name, score in entry.scores.items():
            points[player := spellings[name_key(name)]] += score
            is_contest = entry.finished and len(entry.scores) > 1
            wins[player] += is_contest and score == max(entry.scores.values())
    leaders = sorted(points, key=lambda name: (-points[name], -wins[name]))
    return Evening(
        games=[each.id for each in run if each.finished],
        points={name: points[name] for name in leaders},
        wins={name: wins[name] for name in leaders},
        date=run[0].date,
        rules=run[-1].rules,
        fingerprint=run[-1].fingerprint,
    )


def _begun_near(own: GameEntry, ahead: timedelta = timedelta(seconds=1)) -> list[GameEntry]:
    """List all that may be of its evening. Their names mostly tell, so no tap reads many files."""
    games = Overview.now()
    if (begun := _begun(own)) is None:
        return _around(games, own.date)
    end, reach, ids = bisect_left(games.file_names, (begun + ahead).strftime(_STAMP)), begun, []
    for name in (games.file_names[place] for place in reversed(range(end))):
        if name < (reach - _LONGEST_BREAK).strftime(_STAMP):
            break
        if name.endswith(".txt"):
            ids.append(name.removesuffix(".txt"))
            reach = min(reach, _begun(structs.replace(own, id=name, date=name[:10])) or reach)
        if len(ids) > FEW:
            return _around(games, own.date)
    return entries_of(each for each in ids if each != own.id)


def _around(games: Overview, date: str) -> list[GameEntry]:
    """List a day's games, and those of the days before and after while play went on overnight."""
    found = own_day = games.on_day(date)
    for step in (timedelta(days=-1), timedelta(days=1)):
        with suppress(ValueError, OverflowError):  # A file's name may begin with no true date.
            day, last = datetime.fromisoformat(date), own_day
            while _is_one_night(last, following := games.on_day(str((day := day + step).date()))):
                found, last = found + following, following
    return found


def _is_one_night(one_day: list[GameEntry], another: list[GameEntry]) -> bool:
    first, second = sorted(sorted(filter(None, map(_begun, day))) for day in (one_day, another))
    return bool(first and second and second[0] - first[-1] <= _LONGEST_BREAK)
