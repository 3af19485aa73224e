"""Writing game records. `record_reader.py` reads them; docs/records.md has the format."""

import json
import re
from functools import cache

from yacht_solver._model.rules import Rules
from yacht_solver._play.game import BaseGame
from yacht_solver._play.turn import Turn
from yacht_solver._rules.dice import Dice, packed
from yacht_solver._rules.rule_files import preset_name

FORMAT = 1
HEADINGS = ("rules", "players", "seed", "hints", "goal", "computer", "start")


def write_record(game: BaseGame) -> str:
    lines = [f"yacht record {FORMAT}", *_rules(game.rules)]
    lines.append(f"players: {', '.join(map(_name, game.players))}")
    for heading, value in (("seed", game.seed), ("hints", game.hints), ("goal", game.goal)):
        if value is not None:
            lines.append(f"{heading}: {value}")
    lines += [f"computer: {_name(name)}: {kind}" for name, kind in game.computers.items()]
    for name, card in zip(game.players, game.starts, strict=True):
        entries = [f"{_box(box)}={points}" for box, points in card.filled.items()]
        entries += [f"yahtzee_bonus={card.yahtzee_bonus}"] if card.yahtzee_bonus else []
        if entries:
            lines.append(f"start: {_name(name)}: {', '.join(entries)}")

    lines += ["", *map(_turn, game.turns)]
    if game.rolls:
        lines.append(f"{_name(game.player)}: {_rolls(game.rolls, game.keeps)}")
    return "\n".join(lines) + "\n"


def _rules(rules: Rules) -> list[str]:
    toml = rules.to_toml()
    if toml == _preset_toml(rules.name):
        return [f"rules: {rules.name}"]
    return [f"rules: {rules.title}", *(f"| {line}".rstrip() for line in toml[:-1].split("\n"))]


@cache
def _preset_toml(name: str) -> str | None:
    return Rules.load(name).to_toml() if preset_name(name) == name else None


def _turn(turn: Turn) -> str:
    words = [f"{_name(turn.player)}:", _rolls(turn.rolls, turn.keeps), _box(turn.box)]
    words += [str(turn.points), f"bonus {turn.bonus}" if turn.bonus else ""]
    return " ".join(filter(None, words))


def _rolls(rolls: tuple[Dice, ...], keeps: tuple[Dice, ...]) -> str:
    steps = [packed(dice) for dice in rolls]
    for number, keep in enumerate(keeps):
        steps[number] += f" keep {packed(keep) or 'none'}"
    return " > ".join(steps)


def _name(name: str) -> str:
    plain = name.isprintable() and name == name.strip() and not re.search('[,;:"#|]', name)
    return name if plain and name.casefold() not in HEADINGS else _in_quotes(name)


def _box(name: str) -> str:
    plain = re.fullmatch("[a-z][a-z0-9_]*", name) and name not in ("keep", "hold", "bonus")
    return name if plain else _in_quotes(name)


def _in_quotes(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())
