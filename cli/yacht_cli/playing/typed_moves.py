"""What a typed line does to a game."""

import re

from yacht_cli.playing.prompts import without_verb
from yacht_solver import AnnounceAction, Cell, Game, InputError, Rules
from yacht_solver.figures import counted, shown
from yacht_solver.rules.dice import spaced

_FINAL = re.compile(r"(?:final|last|\.{3}|…)(?![a-z]) ?>? ?(.*)", re.IGNORECASE)
_KEEP = re.compile(r"(?:keep|hold|k)(?![a-zà-ÿ]) ?.+|none|nothing|reroll all", re.IGNORECASE)
_ANNOUNCE = re.compile(
    r"(?:announce|call|najava) (?P<cell>.+?)(?: (?P<keep>(?:keep|hold|k) .+))?", re.IGNORECASE
)


def steps_of(game: Game, line: str) -> list[Game]:
    """The game after each step on a line, which may hold a name, a roll and a choice."""
    name, colon, rest = line.partition(": ")
    if colon and any(name.casefold() == player.casefold() for player in game.players):
        game, line = game.out_of_turn(name), rest
    is_a_roll = not game.dice and (not any(map(str.isalpha, line)) or _starts_with_dice(game, line))
    final = _FINAL.fullmatch(line)
    if final or (is_a_roll and not game.keeps and game.keeping == "last-dice"):
        line, spare = _without_spare(final[1] if final else line)
        dice, line = game.rules.split_dice(line)
        game = game.roll(dice or game.dice or "", final=True, spare=_spare_left(game, spare))
    elif is_a_roll:
        dice, line = _split_roll(game, line)
        game = game.roll(dice)
    else:
        return [_choice(game, line)]
    return [game, _choice(game, line)] if line else [game]


def _starts_with_dice(game: Game, line: str) -> bool:
    """Boxes may start with a digit too, as in "3 of a kind 20"."""
    try:
        parse_entry(game.rules, _without_spare(line)[0])
    except InputError:
        return not line[0].isalpha()
    return False


def _split_roll(game: Game, line: str) -> tuple[str, str]:
    if not any(map(str.isalpha, line)):
        return line, ""
    return game.rules.split_dice(line, len(game.keeps[-1]) if game.keeps else 0)


def _choice(game: Game, line: str) -> Game:
    if _KEEP.fullmatch(line) or not any(map(str.isalpha, line)):
        return game.keep(without_verb(line))
    if _may_announce(game) and (found := _ANNOUNCE.fullmatch(line)):
        game = game.announce(_in_announced_column(game, found["cell"]))
        return game.keep(without_verb(found["keep"])) if found["keep"] else game
    line, spare = _without_spare(line)
    box, points, extra = parse_entry(game.rules, without_verb(line))
    box = game.position.cell_named(box) if game.dice else _cell_allowed(game, box)
    if game.dice is None:
        if points is None:
            raise InputError(f'Type the roll first, or add the points, like "{box} 0".')
        return game.write(box, points, extra, spare=_spare_left(game, spare))
    if AnnounceAction(box) in game.legal_actions():
        game = game.announce(box)
        if points is None:
            return game
    after = game.fill(box, points)
    if points not in (None, paid := after.turns[-1].points):
        raise InputError(f"{spaced(game.position.dice)} pays {paid} in {box}.")
    return after


def _may_announce(game: Game) -> bool:
    return any(column.announce for column in game.rules.columns)


def _in_announced_column(game: Game, text: str) -> str:
    """With just one such column, the box will do."""
    box, columns = game.rules.box(text), [each for each in game.rules.columns if each.announce]
    is_bare = game.rules.columns[1:] and not isinstance(box, Cell)
    return f"{box.name}@{columns[0].name}" if is_bare and not columns[1:] else box.name


def _cell_allowed(game: Game, name: str) -> str:
    """The column may be left out where the box can go in only one."""
    allowed = map(game.rules.box, game.card().allowed_boxes)
    cells = [cell.name for cell in allowed if isinstance(cell, Cell) and cell.box == name]
    return cells[0] if len(cells) == 1 else game.rules.cell(name).name


def _spare_left(game: Game, typed: int | None) -> int | None:
    """Unsaid, they stay as they were. Where rolls are saved, most turns change them, so it asks."""
    rule = game.rules.spare_rolls
    return game.most_spare_left() if typed is None and rule and not rule.save else typed


def _without_spare(line: str) -> tuple[str, int | None]:
    found = re.fullmatch(r"(.*\S) +spare *([0-9]{1,3})", line, re.IGNORECASE)
    return (found[1], int(found[2])) if found else (line, None)


def parse_entry(rules: Rules, text: str) -> tuple[str, int | None, bool]:
    """A box, its points if given, and whether an extra Yahtzee is claimed."""
    found = re.fullmatch(r"(.+?)(?:[ =:]+(\d{1,9}|-|x))?( bonus)?", text[:300], re.IGNORECASE)
    box, points, bonus = found.groups() if found else (text, None, None)
    number = None if points is None else int(points) if points.isdecimal() else 0
    if number and not bonus and rules.has_box(text):  # As in "Les 1".
        return rules.box(text).name, None, False
    return rules.box(box).name, number, bool(bonus)


def fixed(game: Game, text: str) -> tuple[Game, str]:
    """Apply what follows "fix", and say what was done."""
    name, entry = _split_player(game, text)
    if game.rules.spare_rolls and (spare := re.fullmatch(r"(?i)spare *([0-9]{1,3})", entry)):
        people = [turn.player for turn in game.turns if turn.player not in game.computers]
        name = name or (people[-1] if people else game.player)
        held = counted(int(spare[1]), "spare roll")
        return game.correct_spare(name, int(spare[1])), f"{shown(name)} now holds {held}."
    entry, is_plain = re.subn(r"(?i) no bonus$", "", entry)
    old, _, new = entry.rpartition(" to ")
    box, points, extra = parse_entry(game.rules, new) if new else ("", None, False)
    if points is None and not old:
        raise InputError('Say what is right, like "fix fours 8" or "fix threes to 3k".')
    old = game.rules.cell(old or box).name
    name = name or _holder(game, old, f"fix {{}}: {entry}")
    box = game.rules.cell(box).name
    game = game.correct(
        name, old, points, new_box=box, extra_yahtzee=False if is_plain else extra or None
    )
    has_bonus = any((t.player, t.box, t.extra_yahtzee) == (name, box, True) for t in game.turns)
    entry = f"{game.card(name).filled[box]} in {game.rules.box(box).label}"
    if has_bonus:
        entry += ", with its bonus"
    return game, f"{shown(name)} now has {entry}."


def cleared(game: Game, text: str) -> tuple[Game, str]:
    name, box = _split_player(game, text)
    if not box:
        raise InputError('Say which box, like "clear fours" or "clear Ann: fours".')
    box = game.rules.cell(box).name
    name = name or _holder(game, box, f"clear {{}}: {box}")
    return game.erase(name, box), f"{game.rules.box(box).label} is open again for {shown(name)}."


def moved(game: Game, text: str) -> tuple[Game, str]:
    """Apply what follows "move". With no box, it is the last entry that a person made."""
    giver, entry = _split_player(game, text)
    box, to, taker = f" {entry}".partition(" to ")
    entries = [turn for turn in game.turns if turn.player not in game.computers]
    entries = [turn for turn in entries if giver in ("", turn.player)]
    if not to or not (box.strip() or entries):
        raise InputError('Say who the score is for, like "move to Bo" or "move Ann: fours to Bo".')
    taker = game.find_player(taker)
    box = game.rules.cell(box).name if box.strip() else entries[-1].box
    holders = [turn.player for turn in entries if turn.box == box and turn.player != taker]
    giver = giver or (holders[-1] if holders else _holder(game, box, f"move {{}}: {entry}"))
    game = game.move_entry(giver, box, taker)
    entry = f"{game.card(taker).filled[box]} in {game.rules.box(box).label}"
    return game, f"{entry} is moved from {shown(giver)} to {shown(taker)}."


def renamed(game: Game, text: str) -> tuple[Game, str]:
    old, new = _split_player(game, text)
    new = new.removeprefix("to ")
    if not old or not new:
        raise InputError('Say the old name and the new, like "rename Bo to Bob".')
    return game.rename(old, new), f"{shown(old)} is now {shown(new)}."


def dated(game: Game, text: str) -> tuple[Game, str]:
    game = game.with_date(text)
    return game, f"The game is now dated {game.date}."


def _split_player(game: Game, text: str) -> tuple[str, str]:
    """The player that a text starts with, if any, and the rest."""
    for player in sorted(game.players, key=len, reverse=True):
        if text.casefold().startswith((f"{player.casefold()} ", f"{player.casefold()}:")):
            return player, text[len(player) :].lstrip(": ")
    name, _, rest = text.rpartition(": ")
    return name and game.find_player(name), rest


def _holder(game: Game, box: str, example: str) -> str:
    """The name may be left out if only one person filled the box."""
    people = [player for player in game.players if player not in game.computers]
    holders = [player for player in people if box in game.card(player).filled]
    if len(holders) > 1:
        command = example.replace("{}", holders[0], 1)
        raise InputError(f'Several players have filled {box}. Say who: "{command}".')
    return holders[0] if holders else game.player
