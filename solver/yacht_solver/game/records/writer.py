"""Writing game records. `reader.py` reads them; docs/records.md has the format."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from yacht_solver.game.given_cards import bonus_key
from yacht_solver.game.scorecard import Scorecard, totals_of
from yacht_solver.game.turn import TurnSoFar
from yacht_solver.rules.dice import packed
from yacht_solver.rules.rules import Rules

if TYPE_CHECKING:
    from yacht_solver.game.game import Game

FORMAT = 5
OUT_OF_TURN, UNSEEN, HINT = "(out of turn)", "...", "(hint)"  # What format 2 adds.
ANNOUNCE = "announce"  # Format 4 adds this, and cells.
KEYWORDS = ("keep", "hold", "bonus")
HEADINGS = ("rules", "players", "seed", "hints", "goal", "computer", "start")
KEEPING = "keeping"  # A heading from format 3 on. Before that, it can be a player's name.
DATE = "date"  # Likewise from format 4 on.
ORDER = "order"  # Format 5 adds this heading, the next two, and unseen rolls before seen ones.
SEAT_CHANGES = {"join": "(joins)", "leave": "(leaves)"}
IN_SHORT = "(in short)"
LATER_HEADINGS = (KEEPING, DATE, ORDER)


def write_record(game: Game) -> str:
    lines = [f"yacht record {FORMAT}", *_rules(game.rules)]
    lines.append(f"players: {', '.join(map(_name, game.players))}")
    keeping = None if game.settings.keeping == "every-roll" else game.settings.keeping
    settings = {
        DATE: game.settings.date,
        "seed": game.seed,
        KEEPING: keeping,
        "hints": game.settings.hints,
        "goal": game.settings.goal,
        ORDER: ", ".join(str(seat + 1) for seat in game.settings.order) or None,
    }
    lines += [f"{heading}: {value}" for heading, value in settings.items() if value is not None]
    lines += [f"computer: {_name(name)}: {kind}" for name, kind in game.computers.items()]
    for name, card in zip(game.players, game.starts, strict=True):
        if card.is_short:
            lines.append(f"start: {_name(name)}: {_in_short(card)}")
        elif card != Scorecard(game.rules):
            lines.append(f"start: {_name(name)}: {', '.join(_entries(card))}")

    return "\n".join([*lines, "", *_turns(game)]) + "\n"


def _entries(card: Scorecard) -> Iterator[str]:
    for box, points in card.filled.items():
        yield f"{_in_quotes(box) if box == 'spare' else _box(box)}={points}"
    for number, part in enumerate(card.columns):
        if part.yahtzee_bonus:
            yield f"{_box(bonus_key(card.rules.model, number))}={part.yahtzee_bonus}"
    if card.rules.spare_rolls and card.spare is not None:
        yield f"spare={card.spare}"


def _in_short(card: Scorecard) -> str:
    totals = [f"{name}={total}" for name, total in totals_of(card).items() if total is not None]
    return f"{IN_SHORT} {', '.join(totals)}; open: {', '.join(map(_box, card.open_boxes))}".strip()


def _rules(rules: Rules) -> list[str]:
    if rules.is_preset:
        return [f"rules: {rules.name}"]
    toml = rules.to_toml().removesuffix("\n").split("\n")
    return [f"rules: {rules.title}", *(f"| {line}".rstrip() for line in toml)]


def _turns(game: Game) -> Iterator[str]:
    rules, open_boxes = game.rules, [card.open_count for card in game.starts]
    at_first = sum(open_boxes)

    def seat_changes(turns: int) -> Iterator[str]:
        for each in (each for each in game.seat_changes if each.turns == turns):
            yield f"{_name(each.player)}: {SEAT_CHANGES[each.action]}"

    def line(player: str, so_far: TurnSoFar, ending: list[str], spare: int | None) -> str:
        seat = game.players.index(player)
        is_in_turn = seat == game.next_seat_at(at_first - sum(open_boxes), open_boxes)
        mark = "" if is_in_turn else OUT_OF_TURN
        open_boxes[seat] -= 1
        left = f"spare {spare}" if rules.spare_rolls and spare is not None else ""
        return " ".join(filter(None, [f"{_name(player)}:", mark, _rolls(so_far), *ending, left]))

    for number, turn in enumerate(game.turns):
        yield from seat_changes(number)
        ending = [_box(turn.box), str(turn.points), f"bonus {turn.bonus}" if turn.bonus else ""]
        yield line(turn.player, TurnSoFar.of(turn, rules), ending, turn.spare)
    yield from seat_changes(len(game.turns))
    if game.rolls or game.is_out_of_turn:
        so_far = game.so_far
        yield line(game.player, so_far, [], so_far.final_spare if so_far.final_only else None)


def _rolls(turn: TurnSoFar) -> str:
    steps = [UNSEEN] * turn.unseen + [packed(dice) for dice in turn.rolls[turn.unseen :]]
    for roll in turn.hinted:
        steps[roll - 1] += f" {HINT}"
    if turn.announced:
        steps[0] += f" {ANNOUNCE} {_box(turn.announced)}"
    for number, keep in enumerate(turn.keeps):
        steps[number] += f" keep {packed(keep) or 'none'}"
    return " > ".join([UNSEEN] * turn.final_only + steps)


def _name(name: str) -> str:
    is_safe = name.isprintable() and name == name.strip() and not re.search('[,;:"#|]', name)
    return (
        name if is_safe and name.casefold() not in HEADINGS + LATER_HEADINGS else _in_quotes(name)
    )


def _box(name: str) -> str:
    is_safe = (
        re.fullmatch("[a-z][a-z0-9_]*(@[a-z0-9_]+)?", name)
        and name.partition("@")[0] not in KEYWORDS
    )
    return name if is_safe else _in_quotes(name)


def _in_quotes(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())
