"""Reading a game from its record."""

from __future__ import annotations

import json
import re
from collections import deque
from functools import lru_cache, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from yacht_solver.errors import InputError, Message, located, quoted
from yacht_solver.files import FilePath
from yacht_solver.game.given_cards import bonus_key, parse_entries
from yacht_solver.game.records.turns import QUOTED, read_turn, unquoted, without_quotes
from yacht_solver.game.records.writer import (
    DATE,
    FORMAT,
    HEADINGS,
    IN_SHORT,
    LATER_HEADINGS,
    ORDER,
    OUT_OF_TURN,
    SEAT_CHANGES,
)
from yacht_solver.game.scorecard import TOTALS, Scorecard
from yacht_solver.game.seating import SeatChange, checked_names, players_after
from yacht_solver.rules import rule_files
from yacht_solver.rules.rules import Rules

if TYPE_CHECKING:
    from yacht_solver.game.game import Game

Line = tuple[int, str]

_FIRST_LINE = re.compile(r"yacht\s+record\b\s*(.*)", re.IGNORECASE)
_SEAT_CHANGE = re.compile(rf"({QUOTED}|[^:]*+)\s*:\s*(\((?:joins|leaves)\))\s*(?:#.*)?", re.I)
_SETTING = re.compile(r"[\w-]+")


def needs_rule_file(record: str) -> bool:
    named = re.search(r"(?im)^\s*rules\s*:(.*)", record)
    if not named or re.search(r"(?m)^\s*\|", record):
        return re.search(r"(?m)^\s*\|\s*extends\b.*\.toml", record) is not None
    return rule_files.preset_name(named[1].strip()) is None


def read_record(
    kind: type[Game],
    text: str,
    rules: Rules | None = None,
    default_rules: Rules | FilePath = "yahtzee",
    folder: Path | None = Path(),
) -> Game:
    """Read a record. With no folder, it may name presets, but no rule file."""
    numbered = enumerate(map(str.strip, text.removeprefix("\ufeff").split("\n")), 1)
    lines = [(number, line) for number, line in numbered if line and not line.startswith("#")]
    header = _Header(_format_in(*(lines[0] if lines else (1, ""))))
    turns = header.read(lines[1:])
    game = header.game(kind, header.rules(rules, default_rules, folder))
    game = game.with_seat_changes(_seat_changes(game, turns))
    return _played(game, turns)


class _Replay(NamedTuple):
    start: Game
    lines: list[Line]
    after: Game


# A game is read again at every save, and has then mostly only grown by its last line.
_replays = deque[_Replay](maxlen=8)


def _played(start: Game, lines: list[Line]) -> Game:
    known = next(
        (
            each
            for each in _replays.copy()
            if each.lines == lines[: len(each.lines)] and _is_the_same(each.start, start)
        ),
        _Replay(start, [], start),
    )
    game = reduce(_after_line, lines[len(known.lines) : -1], known.after)
    if len(lines) - 1 > len(known.lines):
        _replays.appendleft(_Replay(start, lines[:-1], game))
    return reduce(_after_line, lines[max(len(known.lines), len(lines) - 1) :], game)


def _is_the_same(one: Game, other: Game) -> bool:
    """Equal rules may differ in their names and labels."""
    return type(one) is type(other) and one.rules is other.rules and one == other


def _after_line(game: Game, numbered: Line) -> Game:
    number, line = numbered
    with located(_line(number)):
        if game.rolls or game.is_out_of_turn:
            raise InputError("The turn before this one is unfinished. End it with its box.")
        if _SEAT_CHANGE.fullmatch(line):
            return game
        name, turn = _split_name(line)
        if turn.lower().startswith(OUT_OF_TURN):
            game, turn = game.out_of_turn(name, even_if_away=True), turn[len(OUT_OF_TURN) :]
            if not turn.partition("#")[0].strip():
                return game  # The turn is theirs, and they have yet to roll.
        if (player := game.find_player(name)) != game.player and not game.is_over:
            raise InputError(
                "It is the turn of {due}, not {player}. "
                "Check for a missing line, and the order of the players.",
                due=quoted(game.player),
                player=quoted(player),
            )
        return read_turn(game, turn)


def _seat_changes(game: Game, lines: list[Line]) -> list[SeatChange]:
    """They are read first, since whose turn it is depends on who has yet to join."""
    changes, actions = list[SeatChange](), {mark: action for action, mark in SEAT_CHANGES.items()}
    for place, (number, line) in enumerate(lines):
        if found := _SEAT_CHANGE.fullmatch(line):
            with located(_line(number)):
                player, action = game.find_player(_split_name(line)[0]), actions[found[2].lower()]
                earlier = [each.action for each in changes if each.player == player]
                if earlier[-1:] == [action]:
                    raise InputError(
                        "{player} has done that already. Check for a missing line.",
                        player=quoted(player),
                    )
            changes.append(SeatChange(place - len(changes), action, player))
    if not all(players_after(n, game.players, changes) for n in (0, *(c.turns for c in changes))):
        raise InputError("At some point nobody is in this game. Check who joins and who leaves.")
    return changes


def _format_in(number: int, line: str) -> int:
    found = _FIRST_LINE.fullmatch(line)
    if not found or not found[1].isdecimal():
        raise InputError(
            "line {number}: {line} should be 'yacht record 1'.", number=number, line=quoted(line)
        )
    if found[1] not in map(str, range(1, FORMAT + 1)):
        raise InputError(
            "line {number}: This record is in format {found}, and this version reads formats up "
            "to {format}. Upgrade yacht-solver.",
            number=number,
            found=quoted(found[1]),
            format=FORMAT,
        )
    return int(found[1])


def _split_name(line: str) -> tuple[str, str]:
    found = re.fullmatch(rf"({QUOTED}|[^:]*+)\s*:(.*)", line)
    if not found:
        raise InputError(
            "{line} has no name and colon. Write it like 'Ann: 12345 ls'.", line=quoted(line)
        )
    return unquoted(found[1].strip()), found[2].strip()


class _Header:
    def __init__(self, record_format: int) -> None:
        self._headings = HEADINGS + LATER_HEADINGS[: max(record_format - 2, 0)]
        self._values: dict[str, Line] = {}
        self._each_player: list[tuple[str, int, str]] = []
        self._toml: dict[int, str] = {}
        self._players: tuple[str, ...] = ()

    def read(self, lines: list[Line]) -> list[Line]:
        """Take in the header, and return the lines after it."""
        for place, (number, line) in enumerate(lines):
            heading, colon, value = (part.strip() for part in line.partition(":"))
            is_player = self._is_a_turn(heading, value)
            heading = heading.casefold()
            with located(_line(number)):
                if line.startswith("|"):
                    self._toml[number] = line[1:]
                elif not colon or heading not in self._headings or is_player:
                    if not self._players:
                        raise InputError(
                            "Expected a line like 'players: Ann, Bo' before {line}.",
                            line=quoted(line),
                        )
                    if heading == DATE and not is_player:
                        raise InputError(
                            "A date needs format 4. Make the first line 'yacht record 4'."
                        )
                    return lines[place:]
                elif heading in ("computer", "start"):
                    self._each_player.append((heading, number, value))
                elif self._values.setdefault(heading, (number, value))[0] != number:
                    raise InputError("'{heading}:' is given twice. Keep one.", heading=heading)
                elif heading == "players":
                    names = re.findall(rf"\s*({QUOTED}|[^,]+)", value)
                    self._players = checked_names(unquoted(n.strip()) for n in names if n.strip())
        if not self._players:
            raise InputError("The players are missing. Add a line like 'players: Ann, Bo'.")
        return []

    def _is_a_turn(self, heading: str, value: str) -> bool:
        """A player may be called Seed. `play` puts such a name in quotes; a person may not."""
        is_setting = ":" in value or (heading.islower() and _SETTING.fullmatch(value) is not None)
        return heading.casefold() in map(str.casefold, self._players) and not is_setting

    def rules(self, asked: Rules | None, default: Rules | FilePath, folder: Path | None) -> Rules:
        if "rules" not in self._values and not self._toml:
            return asked or Rules.load(default)
        number, name = self._values.get("rules") or (min(self._toml), "")
        with located(_line(number)):
            if self._toml:
                # Blank lines keep TOML's line numbers those of the record.
                lines = [self._toml.get(n, "") for n in range(1, max(self._toml) + 1)]
                own = _written_rules("\n".join(lines), files=folder is not None, is_stored=True)
            else:
                preset = rule_files.preset_name(name)
                own = _preset(preset) if preset else Rules.load(rule_files.find(name, folder))
            if asked and asked.fingerprint != own.fingerprint:
                raise InputError(
                    "This game's rules are {own}, which differ from the rules given, {asked}. "
                    "Leave those out.",
                    own=quoted(own.name),
                    asked=quoted(asked.name),
                )
        return own

    def game(self, kind: type[Game], rules: Rules) -> Game:
        """Settings are added one at a time, so that a bad one is reported with its line."""
        game = kind(rules, self._players)
        settings: dict[str, Any] = {"computers": {}, "starts": {}}
        keys = set(self._headings) - {"rules", "players", DATE, ORDER}
        single = [(key, *line) for key, line in self._values.items() if key in keys]
        for heading, number, value in single + self._each_player:
            with located(_line(number)):
                if heading in ("computer", "start"):
                    name, value = _split_name(value)
                    given, player = settings[f"{heading}s"], game.find_player(name)
                    if player in given:
                        raise InputError(
                            "{name} has two '{heading}:' lines. Keep one.",
                            name=quoted(name),
                            heading=heading,
                        )
                    given[player] = value if heading == "computer" else _start(rules, value)
                elif heading == "seed":
                    settings[heading] = int(value) if re.fullmatch("[0-9]{1,30}", value) else value
                else:
                    settings[heading] = value.lower()
                game = kind(rules, self._players, **settings)
        number, order = self._values.get(ORDER, (0, ""))
        with located(_line(number)):
            seats = tuple(int(seat) - 1 for seat in re.findall("[0-9]{1,9}", order))
            game = game.with_settings(order=seats)
        number, date = self._values.get(DATE, (0, None))
        with located(_line(number)):
            return game.with_settings(date=date)


# A folder of games has the same rules again and again.
_preset = lru_cache(16)(Rules.load)
_written_rules = lru_cache(8)(Rules.from_toml)


def _start(rules: Rules, text: str) -> Scorecard:
    """A box may be called `spare` or `yahtzee_bonus`, so the counts are known by coming last."""
    if text.startswith(IN_SHORT):
        given, _, boxes = text.removeprefix(IN_SHORT).partition("; open:")
        totals = dict(parse_entries(given))
        wanted = {name: totals.get(name) for name in TOTALS}
        names = map(unquoted, re.findall(rf"{QUOTED}|[^,\s]+", boxes))
        return Scorecard.in_short(rules, list(names), **wanted)
    pairs = parse_entries(without_quotes(rules, text))
    spare = pairs.pop()[1] if rules.spare_rolls and pairs and pairs[-1][0] == "spare" else None
    keys = [name for name, _ in pairs]
    if keys[-1:] == ["yahtzee_bonus"] and "yahtzee_bonus" in keys[:-1]:
        pairs[-1] = bonus_key(rules.model), pairs[-1][1]
    in_quotes = {without_quotes(rules, json.dumps(cell.name)): cell.name for cell in rules.cells}
    return Scorecard(
        rules, [(in_quotes.get(name, name), held) for name, held in pairs], spare=spare
    )


def _line(number: int) -> Message:
    return Message("line {number}", number=number)
