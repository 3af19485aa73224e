"""Reading a game: from a record, or from a file that may be a score sheet instead."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from yacht_solver._errors import InputError, located, quoted
from yacht_solver._files import FilePath, decode
from yacht_solver._play.entries import bonus_key, parse_entries
from yacht_solver._play.game import AnyGame
from yacht_solver._play.scorecard import Scorecard
from yacht_solver._play.seating import checked_names
from yacht_solver._records.turns import QUOTED, read_turn, unquoted
from yacht_solver._records.writer import FORMAT, HEADINGS, KEEPING, OUT_OF_TURN
from yacht_solver._reporter import Reporter
from yacht_solver._rules import rule_files
from yacht_solver._rules.names import fold
from yacht_solver._rules.rules import Rules, model_of

Line = tuple[int, str]

_FIRST_LINE = re.compile(r"yacht\s+record\b\s*(.*)", re.IGNORECASE)
_SETTING = re.compile(r"[\w-]+")


def is_record(text: str) -> bool:
    """Also true of a record that lacks its first line, so that the error can say so."""
    start = r"^\s*(yacht\s+record\b|\S.*:.*\d\s+keep\s)"
    return re.search(start, text[:4000], re.IGNORECASE | re.MULTILINE) is not None


def read_record(
    kind: type[AnyGame],
    text: str,
    rules: Rules | None = None,
    default_rules: Rules | FilePath = "yahtzee",
    folder: Path | None = Path(),
) -> AnyGame:
    """With no folder, the record may name presets, but no rule file."""
    numbered = enumerate(map(str.strip, text.removeprefix("\ufeff").split("\n")), 1)
    lines = [(number, line) for number, line in numbered if line and not line.startswith("#")]
    header = _Header(_format_in(*(lines[0] if lines else (1, ""))))
    turns = header.read(lines[1:])
    game = header.game(kind, header.rules(rules, default_rules, folder))
    for number, line in turns:
        with located(f"line {number}"):
            if game.rolls or game.is_out_of_turn:
                raise InputError("The turn before this one is unfinished. End it with its box.")
            name, turn = _split_name(line)
            if turn.lower().startswith(OUT_OF_TURN):
                game, turn = game.out_of_turn(name), turn[len(OUT_OF_TURN) :]
                if not turn.partition("#")[0].strip():
                    continue  # The turn is theirs, and they have yet to roll.
            if (player := game.find_player(name)) != game.player and not game.is_over:
                raise InputError(
                    f"It is the turn of {quoted(game.player)}, not {quoted(player)}. "
                    "Check for a missing line, and the order of the players."
                )
            game = read_turn(game, turn)
    return game


def _format_in(number: int, line: str) -> int:
    found = _FIRST_LINE.fullmatch(line)
    if not found or not found[1].isdecimal():
        raise InputError(f"line {number}: {quoted(line)} should be 'yacht record 1'.")
    if found[1] not in map(str, range(1, FORMAT + 1)):
        raise InputError(
            f"line {number}: This record is in format {quoted(found[1])}, and this version reads "
            f"formats up to {FORMAT}. Upgrade yacht-solver."
        )
    return int(found[1])


def _split_name(line: str) -> tuple[str, str]:
    found = re.fullmatch(rf"({QUOTED}|[^:]*+)\s*:(.*)", line)
    if not found:
        raise InputError(f"{quoted(line)} has no name and colon. Write it like 'Ann: 12345 ls'.")
    return unquoted(found[1].strip()), found[2].strip()


class _Header:
    def __init__(self, record_format: int) -> None:
        self._headings = (*HEADINGS, KEEPING) if record_format >= 3 else HEADINGS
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
            with located(f"line {number}"):
                if line.startswith("|"):
                    self._toml[number] = line[1:]
                elif not colon or heading not in self._headings or is_player:
                    if not self._players:
                        raise InputError(
                            f"Expected a line like 'players: Ann, Bo' before {quoted(line)}."
                        )
                    return lines[place:]
                elif heading in ("computer", "start"):
                    self._each_player.append((heading, number, value))
                elif self._values.setdefault(heading, (number, value))[0] != number:
                    raise InputError(f"'{heading}:' is given twice. Keep one.")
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
        with located(f"line {number}"):
            if self._toml:
                # Blank lines keep TOML's line numbers those of the record.
                lines = [self._toml.get(n, "") for n in range(1, max(self._toml) + 1)]
                own = _written_rules("\n".join(lines), files=folder is not None)
            else:
                preset = rule_files.preset_name(name)
                own = _preset(preset) if preset else Rules.load(rule_files.find(name, folder))
            if asked and asked.fingerprint != own.fingerprint:
                raise InputError(
                    f"This game's rules are {quoted(own.name)}, which differ from the rules "
                    f"given, {quoted(asked.name)}. Leave those out."
                )
        return own

    def game(self, kind: type[AnyGame], rules: Rules) -> AnyGame:
        """Settings are added one at a time, so that a bad one is reported with its line."""
        game = kind(rules, self._players)
        settings: dict[str, Any] = {"computers": {}, "starts": {}}
        single = [(key, *line) for key, line in self._values.items() if key in self._headings[2:]]
        for heading, number, value in single + self._each_player:
            with located(f"line {number}"):
                if heading in ("computer", "start"):
                    name, value = _split_name(value)
                    given, player = settings[f"{heading}s"], game.find_player(name)
                    if player in given:
                        raise InputError(f"{quoted(name)} has two '{heading}:' lines. Keep one.")
                    given[player] = value if heading == "computer" else _start(rules, value)
                elif heading == "seed":
                    settings[heading] = int(value) if re.fullmatch("[0-9]{1,30}", value) else value
                else:
                    settings[heading] = value.lower()
                game = kind(rules, self._players, **settings)
        return game


# A folder of games has the same rules again and again.
_preset = lru_cache(16)(Rules.load)
_written_rules = lru_cache(8)(Rules.from_toml)


def _start(rules: Rules, text: str) -> Scorecard:
    """A box may be called `spare` or `yahtzee_bonus`, so the counts are known by coming last."""
    pairs = parse_entries(re.sub(QUOTED, lambda name: f"_{fold(unquoted(name[0]))}_", text))
    spare = pairs.pop()[1] if rules.spare_rolls and pairs and pairs[-1][0] == "spare" else None
    names = [name for name, _ in pairs]
    if names[-1:] == ["yahtzee_bonus"] and "yahtzee_bonus" in names[:-1]:
        pairs[-1] = bonus_key(model_of(rules)), pairs[-1][1]
    in_quotes = {f"_{fold(box.name)}_": box.name for box in rules.boxes}
    return Scorecard(
        rules, [(in_quotes.get(name, name), held) for name, held in pairs], spare=spare
    )


_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_game(
    kind: type[AnyGame],
    data: bytes,
    path: Path | None,
    rules: Rules | FilePath | None,
    default_rules: Rules | FilePath,
    reporter: Reporter,
    labels: Mapping[str, str | None] | None = None,
) -> AnyGame:
    """`path` is where the data came from. With none, no other file is opened for it."""
    asked = None if rules is None else Rules.load(rules)
    place = "The file" if path is None else str(path)
    with located(place):
        if not data.startswith(b"yacht record"):
            from yacht_solver._sheets.other_files import refuse_other_files

            refuse_other_files(data)
        text = None if data.startswith(_WORKBOOKS) else decode(data)
        if text is not None and is_record(text):
            return read_record(kind, text, asked, default_rules, path and path.parent)

    from yacht_solver._sheets.sheet import read_sheet

    asked = asked or Rules.load(default_rules)
    with located(place):
        cards = read_sheet(data if text is None else text, asked, reporter, labels or {})
        return kind(asked, [name for name, _ in cards], starts=dict(cards))
