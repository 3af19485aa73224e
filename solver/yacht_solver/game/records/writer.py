"""Writing game records. `reader.py` reads them; docs/records.md has the format."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial

from yacht_solver.game.game import Game
from yacht_solver.game.given_cards import bonus_key
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.seating import next_seat
from yacht_solver.game.turn import Turn, announcement_in
from yacht_solver.rules.dice import packed
from yacht_solver.rules.rules import Rules

FORMAT = 4
OUT_OF_TURN, UNSEEN, HINT = "(out of turn)", "...", "(hint)"  # What format 2 adds.
ANNOUNCE = "announce"  # Format 4 adds this, and cells.
KEYWORDS = ("keep", "hold", "bonus")
HEADINGS = ("rules", "players", "seed", "hints", "goal", "computer", "start")
KEEPING = "keeping"  # A heading from format 3 on. Before that, it can be a player's name.
DATE = "date"  # Likewise from format 4 on.


def write_record(game: Game) -> str:
    is_under_way = game.rolls or game.is_out_of_turn
    turns: list[Turn | Game] = [*game.turns, game] if is_under_way else [*game.turns]
    in_turn = _are_in_turn(game, turns)
    lines = [f"yacht record {FORMAT}", *_rules(game.rules)]
    lines.append(f"players: {', '.join(map(_name, game.players))}")
    keeping = None if game.keeping == "every-roll" else game.keeping
    settings = {
        DATE: game.date,
        "seed": game.seed,
        KEEPING: keeping,
        "hints": game.hints,
        "goal": game.goal,
    }
    lines += [f"{heading}: {value}" for heading, value in settings.items() if value is not None]
    lines += [f"computer: {_name(name)}: {kind}" for name, kind in game.computers.items()]
    for name, card in zip(game.players, game.starts, strict=True):
        if card != Scorecard(game.rules):
            lines.append(f"start: {_name(name)}: {', '.join(_entries(card))}")

    return "\n".join([*lines, "", *map(partial(_turn, game.rules), turns, in_turn)]) + "\n"


def _entries(card: Scorecard) -> Iterator[str]:
    for box, points in card.filled.items():
        yield f"{_in_quotes(box) if box == 'spare' else _box(box)}={points}"
    for number, part in enumerate(card.columns):
        if part.yahtzee_bonus:
            yield f"{_box(bonus_key(card.rules.model, number))}={part.yahtzee_bonus}"
    if card.rules.spare_rolls and card.spare is not None:
        yield f"spare={card.spare}"


def _are_in_turn(game: Game, turns: Sequence[Turn | Game]) -> Iterator[bool]:
    open_boxes = [card.open_count for card in game.starts]
    for turn in turns:
        seat = game.players.index(turn.player)
        yield seat == next_seat(open_boxes)
        open_boxes[seat] -= 1


def _rules(rules: Rules) -> list[str]:
    if rules.is_preset:
        return [f"rules: {rules.name}"]
    toml = rules.to_toml().removesuffix("\n").split("\n")
    return [f"rules: {rules.title}", *(f"| {line}".rstrip() for line in toml)]


def _turn(rules: Rules, turn: Turn | Game, in_turn: bool) -> str:
    """A game stands for its unfinished turn."""
    words = [f"{_name(turn.player)}:", "" if in_turn else OUT_OF_TURN, _rolls(rules, turn)]
    if isinstance(turn, Turn):
        words += [_box(turn.box), str(turn.points), f"bonus {turn.bonus}" if turn.bonus else ""]
        words.append(f"spare {turn.spare}" if rules.spare_rolls else "")
    elif turn.final_only and rules.spare_rolls:
        words.append(f"spare {turn.final_spare}")
    return " ".join(filter(None, words))


def _rolls(rules: Rules, turn: Turn | Game) -> str:
    steps = [packed(dice) for dice in turn.rolls]
    for roll in turn.hinted:
        steps[roll - 1] += f" {HINT}"
    if announced := announcement_in(turn, rules) if isinstance(turn, Turn) else turn.announced:
        steps[0] += f" {ANNOUNCE} {_box(announced)}"
    for number, keep in enumerate(turn.keeps):
        steps[number] += f" keep {packed(keep) or 'none'}"
    return " > ".join([UNSEEN] * turn.final_only + steps)


def _name(name: str) -> str:
    plain = name.isprintable() and name == name.strip() and not re.search('[,;:"#|]', name)
    return name if plain and name.casefold() not in (*HEADINGS, KEEPING, DATE) else _in_quotes(name)


def _box(name: str) -> str:
    plain = (
        re.fullmatch("[a-z][a-z0-9_]*(@[a-z0-9_]+)?", name)
        and name.partition("@")[0] not in KEYWORDS
    )
    return name if plain else _in_quotes(name)


def _in_quotes(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())
